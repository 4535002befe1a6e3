"""Which image each card of a cut shows, and how it comes and goes."""

from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Card, Cut
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.cards.design import Design, Size
from beat_trailer.tools.delivery.cards.draw import draw_card
from beat_trailer.tools.delivery.cards.styles import CAPTION, style_named

VERSION = 5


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
