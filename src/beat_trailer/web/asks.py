"""What the page can ask for."""

from typing import Annotated, Literal

from pydantic import Field

from beat_trailer.api.conversation import MOST_OPERATIONS
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Message
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation
from beat_trailer.messages.operations import Text as CardText

Text = Annotated[str, Field(max_length=4000)]


class Make(Message):
    kind: Literal["make"]
    film: Text
    music: Text
    subtitles: Text | None = None
    dialogue_stem: Text | None = None
    logo: Text | None = None
    font: Text | None = None
    music_range: Text | None = None
    """As it was typed, such as 0:30-2:00."""
    length_s: float | None = None
    title: CardText | None = None
    slate: CardText | None = None
    instruction: Text = ""
    draft: bool = False

    def files(self) -> dict[str, str]:
        """Those that were named, by their roles."""
        roles = {"film", "music", "subtitles", "dialogue_stem", "logo", "font"}
        return self.model_dump(include=roles, exclude_none=True)


class Resume(Message):
    kind: Literal["resume"]
    run: str


class AboutVersion(Message):
    run: str
    version: int
    """The one that the page shows."""


class Export(AboutVersion):
    """An option that the format has no use for is passed over."""

    kind: Literal["export"]
    format: str
    length_s: float | None = None
    """Of a cut-down, in place of the version itself."""
    captions: bool = False
    draft: bool = False
    from_one_hour: bool = False
    """Whether a timeline starts at 01:00:00:00."""
    footage: bool = True
    """Whether a package holds the used footage, with handles."""


class Change(AboutVersion):
    branch: bool = False
    """Build on the version shown, not on the present one as it is when this job's turn comes."""
    newest: int | None = None
    """The run's newest version that the page knew of. A branch goes on from any that were made
    of the version shown since then, so that quick changes to an earlier version add up."""

    def request(self, cut: Cut) -> tuple[str, list[Operation]]:
        """The instruction and the operations that make this change to `cut`."""
        raise NotImplementedError


class Say(Change):
    kind: Literal["say"]
    text: Annotated[Text, Field(pattern=r"\S")]

    def request(self, cut: Cut) -> tuple[str, list[Operation]]:
        return self.text.strip(), []


class Edit(Change):
    """Items are named by id, so a click means the same item after the jobs ahead of it."""

    kind: Literal["edit"]
    operations: Annotated[list[Operation], Field(min_length=1, max_length=MOST_OPERATIONS)]

    def request(self, cut: Cut) -> tuple[str, list[Operation]]:
        """Raises `InputError` if an operation is on an item that `cut` does not have."""
        named = {getattr(op, "id", None) for op in self.operations} - {None}
        if named - {item.id for item in cut.items()}:
            raise InputError("That is no longer in the cut; choose again in the new version.")
        return "", self.operations


Ask = Annotated[Make | Resume | Export | Say | Edit, Field(discriminator="kind")]
