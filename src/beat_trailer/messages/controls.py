"""What the user asked for: one request as `Wishes`, and all of them added up as `Controls`."""

from typing import Literal

from pydantic import Field

from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.cut import ActName

Stance = Literal["more", "less", "none"]
DEFAULT_STYLE = "classic"
SPOILER_SHARE = {"default": 0.25, "paper": 0.15}


class Subject(Message):
    """Something to be seen, as a bare noun phrase: "dragon", "snowy mountains"."""

    phrase: str
    stance: Stance


class ClipEdit(Message):
    """A change to part of the present cut. Exactly one of `number`, `at_s` and `act` is set."""

    action: Literal["drop", "keep"]
    """A dropped clip is banned and another takes its slot; a kept one is pinned."""
    of: Literal["shot", "line"] = "shot"
    number: int | None = None
    """From 1, or from -1 for the last."""
    at_s: float | None = None
    """A time in the trailer."""
    act: ActName | None = None
    runner_up: int | None = None
    """With "drop": which of the clip's runners-up takes its place, from 1."""

    @property
    def noun(self) -> str:
        """To the user a trailer has clips, and a film has shots."""
        return "clip" if self.of == "shot" else self.of


class Wishes(Message):
    """One request. Whatever it does not mention is None or empty."""

    subjects: list[Subject] = []
    mood: str | None = None
    pace_steps: int = 0
    """1 for "faster", 2 for "much faster", and negative for slower."""
    length_s: float | None = None
    length_factor: float | None = None
    """For "shorter", "twice as long"."""
    title: str | None = None
    taglines: list[str] | None = None
    """The user's own card text. An empty list asks for no cards."""
    adds_cards: bool = False
    """Whether `taglines` follow the present cards, and do not replace them."""
    card_style: str | None = None
    keep_out: list[Span] = []
    """Times in the film."""
    spoiler_share: float | None = Field(None, ge=0, lt=1)
    """At least this share of the story, from its end, is to be hidden; 0 lifts the guard."""
    spoiler_limit: float | None = Field(None, ge=0, lt=1)
    """Exactly this share, even if more is hidden now."""
    only: Span | None = None
    """The part of the film to keep to."""
    gaps: list[Span] = []
    """If `only` spans several parts, what lies between them. A later `only` lifts these."""
    dialogue: bool | None = None
    edits: list[ClipEdit] = []
    pins_s: list[float] = []
    """Moments of the film that must be shown."""
    bans_s: list[float] = []
    """Moments of the film whose shots must not be."""
    not_understood: list[str] = []
    """The parts of the request, in its own words, that became no control."""


class Pin(Message):
    """Film frames that must be in the trailer."""

    source_frame: int
    frames: int
    place: float
    """Where it begins, as a share of the time before the title, to outlast a new length."""


class Controls(Message):
    """Every request so far. A later one overrides an earlier one on the same matter."""

    subjects: list[Subject] = []
    mood: str | None = None
    pace_steps: int = 0
    length_s: float | None = None
    title: str | None = None
    """Empty for no title card."""
    taglines: list[str] | None = None
    card_style: str | None = None
    keep_out: list[Span] = []
    """Neither seen nor heard."""
    only: Span | None = None
    gaps: list[Span] = []
    spoiler_share: float = SPOILER_SHARE["default"]
    dialogue: bool = True
    bans: list[Span] = []
    """Not seen."""
    pins: list[Pin] = []
    banned_lines: list[Span] = []
    pinned_lines: list[Span] = []
    seen: list[Span] = []
    """Footage and lines of other variants, which this one should use little of."""

    def kept_out(self, film_s: float) -> list[Span]:
        edges = [(0, self.only.start_s), (self.only.end_s, film_s)] if self.only else []
        return [*self.keep_out, *self.gaps] + [
            Span(start_s=start, end_s=end) for start, end in edges if start < end
        ]
