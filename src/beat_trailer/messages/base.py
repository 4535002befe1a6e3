"""The base of every message, and the units of time."""

from fractions import Fraction

from pydantic import BaseModel, ConfigDict, PositiveInt

SAMPLE_RATE = 48_000
"""Sound time in a cut is whole samples at this rate."""


class Message(BaseModel):
    """Immutable, and strict about unknown fields so that a typing error is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Rate(Message):
    """A rational frame rate. Convert absolute positions with it, never lengths."""

    num: PositiveInt
    den: PositiveInt = 1

    @property
    def fraction(self) -> Fraction:
        return Fraction(self.num, self.den)

    @property
    def fps(self) -> float:
        return self.num / self.den

    def frame(self, seconds: float) -> int:
        return round(seconds * self.fps)

    def seconds(self, frame: float) -> float:
        return frame * self.den / self.num

    def sample(self, frame: int) -> int:
        return round(frame * SAMPLE_RATE / self.fraction)

    def __str__(self) -> str:
        return f"{self.num}/{self.den}"


class Span(Message):
    """A stretch of time, in seconds from the first frame of its medium."""

    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def overlaps(self, other: "Span") -> bool:
        return self.start_s < other.end_s and other.start_s < self.end_s


def clock(seconds: float) -> str:
    """A time as people read it: 1:05.2."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
