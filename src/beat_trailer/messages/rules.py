"""The standing rules of a cut: what every later change and every new clip must respect."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from beat_trailer.messages.base import Message, Span

Stance = Literal["more", "less", "none"]
SoundPart = Literal["shape", "hits", "swells", "effects"]
"""The music's low start, drop and stop; low hits; swells; and the film's own sounds."""
SOUND_PARTS: tuple[SoundPart, ...] = get_args(SoundPart)
MOST_SOUND = 3


class Scoped(Message):
    """A rule for part of the trailer, in shares of its length so that it outlasts a new one."""

    start: float = Field(0.0, ge=0, le=1)
    end: float = Field(1.0, ge=0, le=1)

    @property
    def everywhere(self) -> bool:
        return (self.start, self.end) == (0, 1)

    def covers(self, other: "Scoped") -> bool:
        return self.start <= other.start and other.end <= self.end


class Subject(Scoped):
    """Something to be seen more, less or not at all, as a bare noun phrase: "snowy mountains"."""

    phrase: str
    stance: Stance


class Mood(Scoped):
    word: str


class Pace(Scoped):
    steps: float
    """1 for "faster", and negative for slower. The paces that cover a moment add up."""


class Exclusion(Span):
    """Film time that may not be shown."""

    reason: str


class Rules(Message):
    """All spans are film time, except `music_range`."""

    spoiler_share: float = Field(0.25, ge=0, lt=1)
    """The share of the story, from its end, that is neither seen nor heard."""
    keep_out: list[Span] = []
    """Neither seen nor heard."""
    only: list[Span] = []
    """If there are any, nothing else is seen or heard."""
    bans: list[Exclusion] = []
    """Never chosen by BEAT. Asking for a banned moment lifts its ban."""
    banned_lines: list[Span] = []
    subjects: list[Subject] = []
    moods: list[Mood] = []
    paces: list[Pace] = []
    dialogue: bool = True
    """Whether BEAT may add lines of its own choosing."""
    taglines: bool = True
    """Whether BEAT may add cards of its own writing."""
    sound: dict[SoundPart, Annotated[float, Field(gt=0, le=MOST_SOUND)]] = {}
    """What BEAT adds to the sound by itself, and how much of each: 1 is the usual amount."""
    cards_over_picture: bool = False
    music_range: Span | None = None
    """The part of the track that the music is edited from."""
    seen: list[Span] = []
    """What other variants show and say, which this one should use little of."""
