"""What the Analyzer finds in a track, and the edit of it that a trailer plays."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from beat_trailer.messages.base import Message, Span


class Bar(Span):
    beats: int
    energy: float
    """From 0 in the track's quietest bars to 1 in its loudest."""
    section: int


class MusicFacts(Message):
    """The part of a track's analysis that is not an array. Times are in the track."""

    duration_s: float
    bpm: float | None
    """None where the music has no pulse and onsets serve as its beats."""
    beats_s: list[float]
    downbeats_s: list[float]
    bars: list[Bar]
    sections: list[Span]


class MusicPart(Message):
    """An unbroken stretch of the track. Parts follow one another with no gap."""

    at_sample: NonNegativeInt
    source_sample: NonNegativeInt
    samples: PositiveInt
    rings_out: bool = True
    """False on a last part whose music plays on after the last hit: the mix lets it die away."""


class Beat(Message):
    """A moment of the trailer where a cut may fall. It lasts until the next one."""

    at_s: float
    bar: int
    """The bar of the trailer, from 0."""
    in_bar: int
    """0 on a downbeat."""
    source_bar: int
    """Index into `MusicFacts.bars`."""
    energy: float
    """Its bar's, from 0 to 1."""
    accent: float
    """How hard the music hits here, from 0 to 1."""
    section: int = 0
    """The section of the edited music, from 0. It rises on the downbeat where one begins."""
    phrase_start: bool = False


class MusicEdit(Message):
    """The music as the trailer plays it. Times are in the trailer."""

    parts: list[MusicPart]
    beats: list[Beat]
    """From time zero up to, and without, the last hit."""
    last_hit_s: float
    """The title lands here. From here to the end the music rings out."""


class Step(Message):
    """A beat of the edited music in whole frames. Clips begin and end only between steps."""

    at_frame: NonNegativeInt
    frames: PositiveInt
    bar: int
    source_bar: int
    stress: Literal["downbeat", "half bar", "beat"]
    energy: float
    accent: float

    @property
    def end_frame(self) -> int:
        return self.at_frame + self.frames
