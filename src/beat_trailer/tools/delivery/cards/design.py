"""What a card is drawn from."""

from dataclasses import dataclass
from typing import Literal

from beat_trailer.messages.cut import Case, Role

Size = tuple[int, int]


@dataclass(frozen=True)
class Design:
    """Everything but the frame's size that decides a card's pixels."""

    text: str
    role: Role | Literal["caption"]
    style: str
    font: str | None = None
    logo: str | None = None
    image: str | None = None
    under_title: bool = False
    case: Case = "style"
    size: float = 1.0
    lift: int = 0
    """How many pixels above its usual place the text is."""
