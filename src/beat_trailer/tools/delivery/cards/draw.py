"""A card as a transparent image the size of the frame."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from beat_trailer.errors import InputError
from beat_trailer.progress import note
from beat_trailer.tools.delivery.cards.design import Design, Size
from beat_trailer.tools.delivery.cards.fonts import as_set, font_for
from beat_trailer.tools.delivery.cards.styles import CAPTION, Colour, Lettering, style_named
from beat_trailer.tools.delivery.cards.typeset import Block, fit

MEASURE = 0.82
"""Lines stop short of the safe area, which their flourishes and rules may then use."""
UPRIGHT_CAPTION_MEASURE, UPRIGHT_CAPTION_SIZE = 0.74, 1.18
"""An upright picture is seen small, and phone apps put their buttons down its side."""
ENLARGED_ROOM = (1.05, 1.19)
"""How much more width and height a card gets that is larger than its style."""
SCRIM = 0.45
BLACK: Colour = (0, 0, 0)


def draw_card(design: Design, size: Size) -> Image.Image:
    canvas = Image.new("RGBA", size)
    width, height = size
    if design.image:
        box = (math.ceil(width * min(design.size, 1)), math.ceil(height * min(design.size, 1)))
        picture = ImageOps.contain(read_image(design.image), box, Image.Resampling.LANCZOS)
        canvas.paste(picture, ((width - picture.width) // 2, (height - picture.height) // 2))
        return canvas

    style, unit = style_named(design.style), math.sqrt(width * height)
    lettering = CAPTION if design.role == "caption" else style.lettering(design.role, design.case)
    room = _depth(size) * (0.21 if design.under_title or design.role == "caption" else 0.37)
    logo, gap = None, 0.0
    if design.logo:
        logo_height = min(unit * 0.14 * design.size, room * (0.45 if design.text.strip() else 0.8))
        box = (math.ceil(width * 0.4), math.ceil(logo_height))
        logo = ImageOps.contain(read_image(design.logo), box, Image.Resampling.LANCZOS)
        gap = min(unit * 0.03, room * 0.14) if design.text.strip() else 0.0
    logo_room = logo.height + gap if logo else 0.0

    block = None
    if as_set(design.text, lettering):
        upright_caption = design.role == "caption" and height > width
        measure = width * (UPRIGHT_CAPTION_MEASURE if upright_caption else MEASURE)
        em = lettering.size * unit * (UPRIGHT_CAPTION_SIZE if upright_caption else 1)
        block = _set(design, lettering, em, (measure, room - logo_room))
    text_height = block.height if block else 0.0
    top = _top(design, size, text_height + logo_room) - design.lift
    if block:
        if design.role != "caption" and not design.under_title:
            _lay(canvas, BLACK, _scrim(size, block))
        _letter(canvas, block, lettering, top, design)
    if logo:
        canvas.alpha_composite(logo, ((width - logo.width) // 2, round(top + text_height + gap)))
    return canvas


def read_image(path: str | Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            return ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as an image; give a PNG or JPEG file.") from error


def _set(design: Design, lettering: Lettering, em: float, room: tuple[float, float]) -> Block:
    """The card's size counts from what fits at the style's own, so that a long text changes too."""
    text, spare = as_set(design.text, lettering), style_named(design.style).spare
    font = font_for(design.text, lettering, spare, design.font, design.role == "caption")
    spacing = lettering.tracking, lettering.leading
    plain = fit(text, font, em, *spacing, room)
    if design.size <= 1:
        return replace(
            plain, em=plain.em * design.size, line_height=plain.line_height * design.size
        )
    wider, taller = ENLARGED_ROOM
    room = (room[0] * wider, room[1] * (1 if design.under_title else taller))
    block = fit(text, font, plain.em * design.size, *spacing, room, smallest=0.95)
    if (reached := block.em / plain.em) < 0.9 * design.size:
        note(f"{design.text!r} fills its room at {reached:.1f} times its size, and is no larger.")
    return block


def _depth(size: Size) -> float:
    """The height that a layout is spread over. In an upright frame it keeps to the middle."""
    return min(size[1], 1.3 * size[0])


def _top(design: Design, size: Size, block_height: float) -> float:
    width, height = size
    if design.role == "caption":
        # Phone apps cover the foot of an upright picture with their own controls.
        return height * (0.78 if height > width else 0.91) - block_height
    if design.under_title:
        return min(height / 2 + 0.26 * _depth(size), height * 0.935 - block_height)
    return (height - block_height) / 2


def _letter(
    canvas: Image.Image, block: Block, lettering: Lettering, top: float, design: Design
) -> None:
    """Shadow, glow and ink, drawn only in the band of rows that they reach."""
    first = max(0, round(top - 2.5 * block.em))
    rows = min(canvas.height, round(top + block.height + 2.5 * block.em) + 1) - first
    top -= first
    ink = block.ink((canvas.width, rows), top)
    if lettering.rule:
        # Under an enlarged title it stays as close, to keep clear of the slate.
        _rule(ink, block, top + block.height + 0.36 * block.em / max(design.size, 1))

    edge = 2.0 if design.role == "caption" else 0.8
    band = Image.new("RGBA", (canvas.width, rows))
    # A soft shadow lifts the letters off the picture, and a tight one holds their edges.
    _lay(band, BLACK, np.minimum(1.6 * _blur(ink, 0.35 * block.em), 0.45))
    _lay(band, BLACK, np.minimum(edge * _blur(ink, max(1.0, 0.06 * block.em)), edge / 2))
    if lettering.glow:
        _lay(band, lettering.glow, np.minimum(1.3 * _blur(ink, 0.16 * block.em), 0.55))
    down = np.arange(rows) - top + (block.line_height - block.cap_height) / 4
    shade = np.clip(down % block.line_height / block.cap_height - 0.2, 0, 1)
    shade[down < 0], shade[down > block.height] = 0, 1
    head, foot = np.array(lettering.colour), np.array(lettering.foot_colour or lettering.colour)
    _lay(band, head + shade[:, None, None] * (foot - head), ink)
    canvas.alpha_composite(band, (0, first))


def _scrim(size: Size, block: Block) -> NDArray[np.float32]:
    """A pool of shade with no edge to see, so that fine letters can be read against snow."""
    width, height = size
    across = (np.arange(width) - width / 2) / (0.62 * block.width + 0.16 * width)
    down = (np.arange(height) - height / 2) / (0.8 * block.height + 0.17 * min(size))
    return np.outer(SCRIM * np.exp(-(down**2)), np.exp(-(across**4))).astype(np.float32)


def _rule(ink: NDArray[np.float32], block: Block, at: float) -> None:
    from_centre = np.abs(np.arange(ink.shape[1]) - ink.shape[1] / 2)
    row, thickness = round(at), max(1, round(block.em / 70))
    line = np.clip(1.6 * (1 - from_centre / max(block.width / 2, 1)), 0, 0.9)
    ink[row : row + thickness] = np.maximum(ink[row : row + thickness], line)


def _blur(ink: NDArray[np.float32], radius: float) -> NDArray[np.float32]:
    image = Image.fromarray((ink * 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(radius))
    return np.divide(np.asarray(image), 255, dtype=np.float32)


def _lay(band: Image.Image, colour: Colour | NDArray, opacity: NDArray[np.float32]) -> None:
    layer = np.empty((*opacity.shape, 4), np.uint8)
    layer[..., :3], layer[..., 3] = colour, np.rint(opacity * 255)
    band.alpha_composite(Image.fromarray(layer))
