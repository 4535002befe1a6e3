"""What making or revising a trailer returns."""

from dataclasses import dataclass, field
from pathlib import Path

from beat_trailer.messages.cut import Cut
from beat_trailer.messages.run import Version


@dataclass(frozen=True)
class Result:
    run: str
    cut: Cut
    version: Version | None
    """None while the cut waits for review: nothing is written until `resume`. If the request made
    no version, it is the present one, with this request's `changes`, `replies` and `notes`."""
    video: Path
    is_new: bool = True
    """False after a question, a request that changed nothing, or a return to a stored version."""
    replies: list[str] = field(default_factory=list)
    """To an answer at a review."""

    @property
    def answer(self) -> list[str]:
        """All that BEAT says to the request, a sentence each."""
        return [*self.version.changes, *self.version.replies] if self.version else self.replies

    @property
    def timeline(self) -> Path:
        return self.video.with_suffix(".otio")

    @property
    def cut_file(self) -> Path:
        return self.video.with_suffix(".json")
