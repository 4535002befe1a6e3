"""What the page can ask for, and each request in the words that the chat shows."""

from typing import Annotated, Literal

from pydantic import Field

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Message, clock
from beat_trailer.messages.controls import ClipEdit, Wishes
from beat_trailer.messages.run import Draft

Text = Annotated[str, Field(max_length=4000)]


class Make(Message):
    kind: Literal["make"]
    film: Text
    music: Text
    subtitles: Text | None = None
    length_s: float | None = None
    title: Text | None = None
    instruction: Text = ""
    draft: bool = False


class Resume(Message):
    kind: Literal["resume"]
    run: str


class AboutVersion(Message):
    run: str
    version: int
    """The one that the page shows."""


class Export(AboutVersion):
    kind: Literal["export"]
    format: str


class Change(AboutVersion):
    branch: bool = False
    """Build on the version shown, not on the present one as it is when this job's turn comes."""

    def request(self, draft: Draft) -> tuple[str, Wishes]:
        """The instruction and the wishes that make this change to `draft`."""
        raise NotImplementedError


class Say(Change):
    kind: Literal["say"]
    text: Annotated[Text, Field(pattern=r"\S")]

    def request(self, draft: Draft) -> tuple[str, Wishes]:
        return self.text.strip(), Wishes()


class EditClip(Change):
    """A clip is named by its footage, since jobs ahead in the queue may change its number."""

    kind: Literal["clip"]
    action: Literal["keep", "drop"]
    source_frame: int
    rival_frame: int | None = None

    def request(self, draft: Draft) -> tuple[str, Wishes]:
        choices = draft.selection.choices
        sources = [choice.source_frame for choice in choices]
        if self.source_frame not in sources:
            raise InputError("That clip is no longer in the cut; choose one of the new version.")
        index, runner_up = sources.index(self.source_frame), None
        if self.rival_frame is not None:
            rivals = [rival.source_frame for rival in choices[index].runners_up]
            if self.rival_frame not in rivals:
                raise InputError("That clip's runners-up have changed; choose among the new ones.")
            runner_up = rivals.index(self.rival_frame) + 1
        edit = ClipEdit(action=self.action, number=index + 1, runner_up=runner_up)
        return "", Wishes(edits=[edit])


class EditShot(Change):
    kind: Literal["shot"]
    action: Literal["pin", "ban"]
    at_s: Annotated[float, Field(ge=0, le=1e6)]

    def request(self, draft: Draft) -> tuple[str, Wishes]:
        moments = [self.at_s]
        return "", Wishes(pins_s=moments) if self.action == "pin" else Wishes(bans_s=moments)


class EditCards(Change):
    kind: Literal["cards"]
    title: Text | None = None
    taglines: Annotated[list[Text], Field(max_length=20)] | None = None
    card_style: Text | None = None

    def request(self, draft: Draft) -> tuple[str, Wishes]:
        return "", Wishes(title=self.title, taglines=self.taglines, card_style=self.card_style)


Ask = Annotated[
    Make | Resume | Export | Say | EditClip | EditShot | EditCards, Field(discriminator="kind")
]


def in_words(instruction: str, wishes: Wishes) -> str:
    parts = [
        *map(_edit_in_words, wishes.edits),
        *(f"Pin the shot at {clock(at_s)} of the film" for at_s in wishes.pins_s),
        *(f"Ban the shot at {clock(at_s)} of the film" for at_s in wishes.bans_s),
    ]
    if wishes.length_s:
        parts.append(f"{wishes.length_s:g} seconds")
    if wishes.title is not None:
        parts.append(f"Title: {wishes.title}" if wishes.title else "No title")
    if wishes.taglines is not None:
        parts.append(f"Cards: {' / '.join(wishes.taglines) or 'none'}")
    if wishes.card_style:
        parts.append(f"Card style: {wishes.card_style}")
    return "\n".join(filter(None, [*parts, instruction]))


def _edit_in_words(edit: ClipEdit) -> str:
    which = f"{edit.noun} {edit.number}" if edit.number else f"a {edit.noun}"
    if edit.runner_up:
        return f"Swap {which} for runner-up {edit.runner_up}"
    return f"{'Pin' if edit.action == 'keep' else 'Ban'} {which}"
