"""Which image each card of a cut shows, and how it comes and goes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Card, Cut
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.cards.design import Design, Size
from beat_trailer.tools.delivery.cards.draw import draw_card, read_image
from beat_trailer.tools.delivery.cards.styles import CAPTION, style_named

VERSION = 6
CLEARANCE = 0.025
"""Between a caption and a card, as a share of the frame's height."""
HIGHEST = 0.14
"""A caption stays below this share of the frame, where phone apps have their headings."""


def design_of(card: Card, cut: Cut) -> Design:
    slate = card.role == "slate"
    return Design(
        card.text,
        card.role,
        cut.card_style,
        cut.font,
        logo=cut.logo if slate else None,
        image=card.image,
        under_title=slate and any(x.role != "slate" and x.overlaps(card) for x in cut.cards),
        case=card.case,
        size=card.size,
    )


def fades_of(card: Card, cut: Cut) -> tuple[int, int]:
    """Frames of fade in and out. A title or a tagline that lands on the last hit cuts in."""
    fade = min(cut.rate.frame(style_named(cut.card_style).fade_s), card.frames // 5)
    lands = card.role != "slate" and card.at_frame == cut.hit_frame
    lands |= card.role == "title" and cut.title_sample is None
    closes_trailer = card.end_frame == cut.frames
    fade_out = min(cut.rate.frame(0.5), card.frames // 5) if closes_trailer else fade
    return (0 if lands else fade), fade_out


def card_file(design: Design, size: Size, cache: Cache) -> Path:
    """The design as a PNG, drawn once."""
    files = [path for path in (design.font, design.logo, design.image) if path]
    for path in files:
        if not Path(path).is_file():
            raise InputError(f"There is no file at {path}, which a card needs.")

    def build(folder: Path) -> None:
        draw_card(design, size).save(folder / "card.png", compress_level=1)

    key = (VERSION, design, size, style_named(design.style), CAPTION, list(map(identity, files)))
    return cache.entry("card", key, build) / "card.png"


def caption_file(design: Design, size: Size, cards: list[Path], cache: Cache) -> Path:
    """The caption's image, raised as little as clears these images of cards.

    It stays where it was if they leave no room, as a picture that fills the frame does not.
    """
    usual = card_file(design, size, cache)
    if not cards or not (rows := np.flatnonzero(_inked_rows(usual))).size:
        return usual
    taken, gap = np.any([*map(_inked_rows, cards)], axis=0), round(CLEARANCE * size[1])
    for lift in range(rows[0] - round(HIGHEST * size[1])):
        if not taken[max(rows[0] - lift - gap, 0) : rows[-1] - lift + gap + 1].any():
            return card_file(replace(design, lift=lift), size, cache)
    return usual


def _inked_rows(image: Path) -> NDArray[np.bool_]:
    """Those with letters or a logo. Shadows are fainter."""
    return np.asarray((np.asarray(read_image(image).getchannel("A")) > 220).any(axis=1))
