"""Shaping, breaking and inking text. HarfBuzz does it, so every platform sets the same pixels."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

SMALLEST_BEFORE_BREAK = 0.78
"""Text shrinks this far to stay on fewer lines, and breaks rather than shrink further."""
MAX_LINES = 8

_WIDE = "\u3040-\u30ff\u3400-\u9fff"
_CLOSING = "\u3001\u3002\u300d\u300f\u30fc\uff01\uff09\uff0c\uff1f"
_PIECE = re.compile(rf"(?:[{_WIDE}][{_CLOSING}]*|[^ {_WIDE}]+)(?: [?!:;»]+)? ?")
"""What never breaks: a word, or one Chinese or Japanese character, with its punctuation."""


@dataclass(frozen=True)
class Shaped:
    """One line. Lengths are in ems, from the left end of its baseline."""

    glyphs: list[tuple[int, float, float]]
    width: float


@dataclass(frozen=True)
class Block:
    """Centred lines, with lengths in pixels."""

    font: hb.Font
    lines: list[Shaped]
    em: float
    line_height: float

    @property
    def cap_height(self) -> float:
        height = self.font.get_metric_position_with_fallback(hb.OTMetricsTag.CAP_HEIGHT)
        return float(self.em * height / self.font.face.upem)

    @property
    def width(self) -> float:
        return self.em * max(line.width for line in self.lines)

    @property
    def height(self) -> float:
        """From the top of the first line's capitals to the last baseline."""
        return self.cap_height + (len(self.lines) - 1) * self.line_height

    def ink(self, size: tuple[int, int], top: float) -> NDArray[np.float32]:
        """Coverage from 0 to 1 of a frame of this size."""
        width, height = size
        raster = hb.RasterDraw()
        raster.extents = hb.RasterExtents(0, 0, width, height, width)
        scale = self.em / self.font.face.upem
        for number, line in enumerate(self.lines):
            left = (width - line.width * self.em) / 2
            baseline = round(top + self.cap_height + number * self.line_height)
            for glyph, x, y in line.glyphs:
                raster.transform = (scale, 0, 0, -scale, left + x * self.em, baseline - y * self.em)
                raster.draw_glyph(self.font, glyph)
        coverage = np.frombuffer(raster.render().buffer, np.uint8).reshape(height, width)
        return np.divide(coverage, 255, dtype=np.float32)


def fit(
    text: str,
    font: hb.Font,
    em: float,
    tracking: float,
    leading: float,
    room: tuple[float, float],
    smallest: float = SMALLEST_BEFORE_BREAK,
) -> Block:
    """The text in even lines, as near to `em` as fits a room of this width and height."""
    paragraphs = [_PIECE.findall(line) for line in text.split("\n")]
    if not _takes_tracking(text):
        tracking, leading = 0.0, max(leading, 1.45)

    @cache
    def width_of(piece: str) -> float:
        return shape(piece, font, tracking).width + tracking

    widest = max(sum(map(width_of, pieces)) for pieces in paragraphs)
    blocks: list[Block] = []
    for step in range(MAX_LINES * 8):
        measure = widest * 0.96**step
        lines = [
            line
            for pieces in paragraphs
            for line in _break(pieces, [width_of(piece) for piece in pieces], measure)
        ]
        if blocks and len(lines) > len(blocks[-1].lines) and blocks[-1].em >= smallest * em:
            return blocks[-1]
        shaped = [shape(line, font, tracking, is_right_to_left(text)) for line in lines]
        across = room[0] / max(1e-6, *(line.width for line in shaped))
        size = min(em, across, room[1] / (1 + (len(lines) - 1) * leading))
        blocks.append(Block(font, shaped, size, size * leading))
    # Of those that are equally large, the last has the most even lines.
    return max(reversed(blocks), key=lambda block: block.em)


def shape(text: str, font: hb.Font, tracking: float, right_to_left: bool = False) -> Shaped:
    glyphs: list[tuple[int, float, float]] = []
    x, upem = 0.0, font.face.upem
    for run, backwards in _runs(text, right_to_left):
        buffer = hb.Buffer()
        buffer.add_str(run)
        buffer.direction = "rtl" if backwards else "ltr"
        buffer.guess_segment_properties()
        hb.shape(font, buffer, {"liga": tracking < 0.03, "lnum": True})
        cluster = None
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if glyphs and info.cluster != cluster:
                x += tracking
            glyphs.append((info.codepoint, x + place.x_offset / upem, place.y_offset / upem))
            x, cluster = x + place.x_advance / upem, info.cluster
    return Shaped(glyphs, x)


def is_right_to_left(text: str) -> bool:
    return next((side for side in map(_side, text) if side in "LR"), "L") == "R"


def _side(letter: str) -> str:
    """Left-to-right letter, Right-to-left letter, Digit or Neutral."""
    sides = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D"}
    return sides.get(unicodedata.bidirectional(letter), "N")


def _runs(text: str, right_to_left: bool) -> list[tuple[str, bool]]:
    """The line's runs of one direction, from left to right. Numbers read rightwards in either."""
    against = r"L(?:[LDN]*[LD])?|D+(?:ND+)*" if right_to_left else r"R(?:[RN]*R)?"
    runs, done = [], 0
    for match in re.finditer(against, "".join(map(_side, text))):
        runs.append((text[done : match.start()], right_to_left))
        runs.append((text[match.start() : match.end()], not right_to_left))
        done = match.end()
    runs = [run for run in (*runs, (text[done:], right_to_left)) if run[0]]
    return runs[::-1] if right_to_left else runs


def _takes_tracking(text: str) -> bool:
    """Spacing tears apart the scripts from Hebrew to Khmer, most of which join or stack."""
    return not any("\u0590" <= letter <= "\u17ff" for letter in text)


def _break(pieces: list[str], widths: list[float], measure: float) -> list[str]:
    lines, used = [""], 0.0
    for piece, width in zip(pieces, widths, strict=True):
        if lines[-1] and used + width > measure + 1e-6:
            lines.append("")
            used = 0.0
        lines[-1] += piece
        used += width
    return [line.strip() for line in lines]
