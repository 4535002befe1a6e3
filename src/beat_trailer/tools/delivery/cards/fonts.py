"""Choosing a font that has every glyph of a text."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import uharfbuzz as hb

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Card
from beat_trailer.progress import note
from beat_trailer.tools.delivery.cards.styles import (
    OTHER_SCRIPTS,
    Face,
    Lettering,
    in_case,
    style_named,
)

MAX_CHARACTERS = 300


def check_text(texts: Iterable[str], style: str, font: str | Path | None = None) -> None:
    """Raise InputError unless each text can be set in this style, or in the user's font."""
    chosen = style_named(style)
    if font:
        _load(Path(font), chosen.title.weight)
    for text in texts:
        for lettering in (chosen.title, chosen.tagline, chosen.slate):
            _first_with_glyphs(text, lettering, chosen.spare, font)


def check_cards(cards: Iterable[Card], style: str, font: str | None = None) -> None:
    """Raise InputError unless each card can be set in its own role and case."""
    chosen = style_named(style)
    for card in cards:
        _first_with_glyphs(card.text, chosen.lettering(card.role, card.case), chosen.spare, font)


def font_for(
    text: str, lettering: Lettering, spare: Face, own: str | None = None, ours_first: bool = False
) -> hb.Font:
    """The user's own font if there is one, else the first of ours that can set the whole text.

    Captions take `ours_first`, since a font that was chosen for a title seldom suits them.
    """
    if own and ours_first:
        with suppress(InputError):
            return font_for(text, lettering, spare)
    name, font = _first_with_glyphs(text, lettering, spare, own)
    if not own and name != lettering.face.name:
        note(f"{text!r} is set in {name}, because {lettering.face.name} lacks some of its glyphs.")
    return font


def as_set(text: str, lettering: Lettering) -> str:
    """The text in the lettering's case, with single spaces and no empty lines."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    tidy = "\n".join(filter(None, lines))
    return unicodedata.normalize("NFC", in_case(tidy, lettering.case))


def _first_with_glyphs(
    text: str, lettering: Lettering, spare: Face, own: str | Path | None
) -> tuple[str, hb.Font]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{text[:30]!r}... is too long to show; keep to {MAX_CHARACTERS} letters.")
    faces = (lettering.face, spare, *OTHER_SCRIPTS)
    choices = [(str(own), Path(own))] if own else ((face.name, face.path) for face in faces)
    shortfalls = []
    for name, path in choices:
        font = _load(path, lettering.weight)
        missing = _missing(as_set(text, lettering).replace("\n", " "), font)
        if not missing:
            return name, font
        shortfalls.append(missing)
    glyphs = ", ".join(
        f"{letter!r} (U+{ord(letter):04X} {unicodedata.name(letter, 'unnamed')})"
        for letter in min(shortfalls, key=len)[:8]
    )
    lacks = f"{own} lacks" if own else "the nearest built-in font lacks"
    raise InputError(f"To set {text!r}, give a font that has all its glyphs: {lacks} {glyphs}.")


def _load(path: Path, weight: int) -> hb.Font:
    if not path.is_file():
        raise InputError(f"There is no font at {path}.")
    face = hb.Face(hb.Blob.from_file_path(path))
    if not face.glyph_count:
        raise InputError(f"{path} cannot be read as a font; give a TrueType or OpenType file.")
    font = hb.Font(face)
    font.set_variations({"wght": weight})
    return font


def _missing(text: str, font: hb.Font) -> list[str]:
    """A letter that could be built from its accents counts as missing, as they often land askew."""
    visible = {c for c in text if unicodedata.category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f"}
    return sorted(letter for letter in visible if not font.get_nominal_glyph(ord(letter)))
