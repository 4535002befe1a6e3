"""The outline: what a trailer tells, part by part. The Aligner writes it, and Bar-DP fills it."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from beat_trailer.messages.base import Message, Span

PartName = Literal["hook", "who", "want", "obstacle", "escalation", "climax", "last image"]


class Part(Message):
    """A stretch of the trailer with one job in the story. It lasts until the next part begins."""

    name: PartName
    start: float = Field(ge=0, le=1)
    """As a share of the time before the music's last hit, so that it outlasts a new length."""
    scenes: list[Span] = []
    """The film time that it draws on, in the order of showing: a scene each, or a passage of a
    long one. They share its time evenly. With none, it may draw on the whole film."""
    shots: list[Span] = []
    """Moments that wait for a slot, in order. They take theirs before the search does."""
    characters: list[NonNegativeInt] = []
    """Who it stays with, by their ids in the film's index."""
    lines: list[str] = []
    """What is heard in it. This follows the cut's lines, so changing it changes nothing."""
    asked: bool = False
    """Whether the user or a model set it. The Aligner never writes such a part anew."""


class Outline(Message):
    parts: list[Part] = Field(min_length=1)
    """In the trailer's order. A short trailer or a short film does not have every part."""
