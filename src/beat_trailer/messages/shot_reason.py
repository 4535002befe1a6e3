"""The answer to "why not this shot?"."""

from typing import Literal

from beat_trailer.messages.base import Span

Verdict = Literal[
    "in the cut",
    "outscored",
    "outside the outline",
    "too like a clip",
    "as good or better",
    "too short",
    "speech",
    "not weighed",
    "kept out",
]


class ShotReason(Span):
    """Why a shot of the film is in a cut, or is not."""

    shot: int
    kind: Verdict
    text: str
    """The whole answer, in sentences."""
    clip: int | None = None
    """The number, from 1, of the clip that shows it, or whose place it comes closest to."""
    terms: dict[str, float] = {}
    """What each term of the search's objective would gain with the shot in that place."""
