"""The cut's lines as cues that can be read in time."""

import math
import textwrap
from dataclasses import dataclass
from itertools import accumulate

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.tools.delivery.cards.design import Design, Size

ROW_LETTERS = 42
UPRIGHT_ROW_LETTERS = 24
"""In a frame that is taller than it is wide, so that the letters stay large enough for a phone."""
SHORTEST_S = 1.0


@dataclass(frozen=True)
class Cue:
    start_s: float
    end_s: float
    text: str
    """One row, or two."""


def burnt_in(cut: Cut, size: Size) -> list[tuple[Design, Placed]]:
    """Each caption of a frame of this size, and when it is up."""
    shown = []
    for cue in cues_of(cut, UPRIGHT_ROW_LETTERS if size[0] < size[1] else ROW_LETTERS):
        at_frame = cut.rate.frame(cue.start_s)
        placed = Placed(at_frame=at_frame, frames=max(cut.rate.frame(cue.end_s) - at_frame, 1))
        shown.append((Design(cue.text, "caption", cut.card_style, cut.font), placed))
    return shown


def cues_of(cut: Cut, row_letters: int = ROW_LETTERS) -> list[Cue]:
    """A long line becomes several cues, which share its time by their length."""
    lines, cues = sorted(cut.lines, key=lambda line: line.at_sample), []
    limits = [line.at_sample / SAMPLE_RATE for line in lines[1:]] + [math.inf]
    for line, next_s in zip(lines, limits, strict=False):
        start_s = line.at_sample / SAMPLE_RATE
        wanted_s = start_s + max(line.samples / SAMPLE_RATE, SHORTEST_S)
        length_s = min(wanted_s, next_s, cut.rate.seconds(cut.frames)) - start_s
        rows = _even_rows(" ".join(line.text.split()), row_letters)
        texts = ["\n".join(rows[n : n + 2]) for n in range(0, len(rows), 2)]
        for text, letters in zip(texts, accumulate(map(len, texts)), strict=True):
            pace = length_s / sum(map(len, texts))
            cues.append(Cue(start_s + (letters - len(text)) * pace, start_s + letters * pace, text))
    return [cue for cue in cues if cue.end_s > cue.start_s]


def _even_rows(text: str, letters: int) -> list[str]:
    """The fewest rows, at the narrowest measure that needs no more."""
    fewest = len(textwrap.wrap(text, letters))
    wraps = (textwrap.wrap(text, width) for width in range(letters // 2, letters + 1))
    return next(rows for rows in wraps if len(rows) <= fewest)
