"""What the Critic finds in a rendered cut."""

from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.operations import Operation


class Finding(Message):
    """A fault at one moment of the trailer."""

    rule: str
    at_s: float
    bar: int
    text: str
    forbidden: bool = False
    """Whether it shows something that the user or the guard ruled out."""
    source: Span | None = None
    """The film time at fault, if there is a fix."""
    fix: Operation | None = None
    """What the next round should do about it."""


class Measurement(Message):
    rule: str
    holds: bool
    figure: str


class Critique(Message):
    measurements: list[Measurement]
    findings: list[Finding]
    viewing: str = ""
    """Which model watched it, and whether its opinion counts."""
    ratings: dict[str, float] = {}
    """Only those that count."""
    operations: list[Operation] = []
    """A model's own changes to the cut. The next round makes them before the fixes."""

    @property
    def fixes(self) -> list[Operation]:
        """One for each clip at fault, however many faults it has."""
        by_source = {each.source: each.fix for each in reversed(self.findings) if each.fix}
        return list(by_source.values())[::-1]

    @property
    def merit(self) -> tuple[int, int, float]:
        """Nothing forbidden first, then fewer faults, then the higher ratings."""
        return (
            -sum(each.forbidden for each in self.findings),
            -len(self.findings),
            sum(self.ratings.values()),
        )
