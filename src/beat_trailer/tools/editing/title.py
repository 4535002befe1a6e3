"""A title for a film whose maker gave none."""

import re
from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.tools.delivery.cards.fonts import check_text

TECHNICAL = re.compile(
    r"\b(\d{3,4}p|[248]k|[hx] ?26[45]|hevc|prores|dnx\w*|u?hd|hdr|v\d+)\b.*", re.IGNORECASE
)
WORKING = {"final", "master", "export"}
"""These end many file names, and some titles."""


def title_from_name(film: str, style: str, font: str | None) -> str:
    """The file's name up to its first technical word, or nothing if that cannot be set in type."""
    words = TECHNICAL.sub("", re.sub(r"[_.]+", " ", Path(film).stem)).strip(" -([").split()
    while len(words) > 1 and words[-1].lower() in WORKING and words[-2].lower() not in ("the", "a"):
        words.pop()
    title = " ".join(word.capitalize() if word.islower() else word for word in words)
    try:
        check_text([title], style, font)
    except InputError:
        return ""
    return title
