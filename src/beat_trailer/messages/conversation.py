"""What a request was taken to mean, and what is remembered of it for the next."""

from typing import Literal

from beat_trailer.messages.base import Message
from beat_trailer.messages.cut import Card, Clip, Line
from beat_trailer.messages.operations import Operation

GoTo = Literal["undo", "redo", "base", "first"] | int | None
"""A stored version to go to. "base" is the one before the last change and its corrections."""


class Talk(Message):
    """An earlier request and its outcome, for a model to read."""

    request: str
    operations: list[Operation] = []
    answer: str


class Memory(Message):
    """What "it", "a bit less" and "the other one" refer to."""

    format: Literal[2] = 2
    operations: list[Operation] = []
    """The last change."""
    alternatives: list[list[Operation]] = []
    """What else the last request could have meant, the likeliest first."""
    focus: list[str] = []
    """The ids of the items that were last spoken of."""
    shots_s: list[float] = []
    """The moments of the film that the last answer listed, if it listed any."""
    gone_clips: list[Clip] = []
    """Those that requests took out, the latest first, as are the lines and cards."""
    gone_lines: list[Line] = []
    gone_cards: list[Card] = []
    talk: list[Talk] = []
    """The latest last."""
    proposed: list[Operation] = []
    """What a model was refused in the last request, and a "yes" would allow."""


class Reading(Message):
    """The Parser's message."""

    operations: list[Operation] = []
    corrects_last: bool = False
    """Whether the operations replace the last change, and so apply to the cut before it."""
    go_to: GoTo = None
    alternatives: list[list[Operation]] = []
    focus: list[str] = []
    shots_s: list[float] = []
    replies: list[str] = []
    """To questions, and what is offered for a clause that was not acted on."""
    unread: list[str] = []
    """The clauses that were not understood, in the request's own words."""
    request: str = ""
    model: str = ""
    """The backend that read it, if the built-in reader did not."""
    proposed: list[Operation] = []
