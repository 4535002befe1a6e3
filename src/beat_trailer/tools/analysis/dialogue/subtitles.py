"""Subtitles as the words that are spoken, without tags, labels, lyrics or descriptions."""

import html
import re
import unicodedata
from collections import Counter
from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.tools.analysis.dialogue.sentences import Cue, is_finished, words
from beat_trailer.tools.text_files import read_text

MOST_BYTES = 20_000_000
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"

_WORD_TIME = re.compile(r"<[\d:.]{9,13}>")
"""WebVTT's times inside a cue, which pysubs2 takes for the start of another."""
_NOT_DIALOGUE_STYLE = re.compile(r"\bsigns?\b|song|lyric|karaoke|^(op|ed)(?![a-z])", re.IGNORECASE)
_SUNG = re.compile(r"[♪♫♬♩]|^\W*# |\{[^{}]*\\[kK][fo]?\d")
_DESCRIPTION = re.compile(r"\[[^][]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|^\*[^*]*\*$")  # noqa: RUF001
_TURN = re.compile(r"^(?:[-–—]|>>)+\s*")  # noqa: RUF001
_LABEL = re.compile(r"^([^\W\d][\w .'#-]{0,24})?(?::(?:\s+|$)|：)")  # noqa: RUF001


def read_subtitles(path: str | Path) -> list[Cue]:
    """The spoken cues of an SRT, WebVTT or ASS file, in order of time."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"There is no subtitles file at {path}.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over {MOST_BYTES // 10**6} MB, too large to be subtitles.")
    text = read_text(path)
    try:
        cues = spoken_cues(text)
    except Exception as error:  # pysubs2 lets through whatever its many parsers raise.
        raise InputError(f"{path} cannot be read as SRT, WebVTT or ASS subtitles.") from error
    if not cues:
        raise InputError(f"{path} has no spoken lines; give other subtitles, or none.")
    return cues


def spoken_cues(subtitles: str) -> list[Cue]:
    import pysubs2

    events = [
        event
        for event in sorted(pysubs2.SSAFile.from_string(_WORD_TIME.sub("", subtitles)))
        if event.is_text
        and not _NOT_DIALOGUE_STYLE.search(event.style)
        and not _SUNG.search(event.text)
    ]
    rows = [_rows(event.plaintext) for event in events]
    every_row = [row for some in rows for row in some]
    labels = Counter(match[1] for row in every_row if (match := _LABEL.match(row)))
    # Among lower case, a row of capitals is a sign or a sound. Some captions are all capitals.
    capitals_speak = sum(row.isupper() for row in every_row) > len(every_row) / 2
    cues = []
    for event, some in zip(events, rows, strict=True):
        said = [_unlabelled(row, labels) for row in some]
        said = [row for row in said if row]
        text = " ".join(said if capitals_speak else _without_signs(said))
        if words(text):
            cues.append(Cue(event.start / 1000, event.end / 1000, text))
    # ASS draws outlines and shadows by repeating an event on several layers.
    return list(dict.fromkeys(cues))


def without_descriptions(text: str) -> str:
    return _DESCRIPTION.sub("", text)


def _rows(text: str) -> list[str]:
    # What follows a blank row is a WebVTT note or the next cue's name.
    text = without_descriptions(html.unescape(text.strip().split("\n\n")[0]))
    rows = (" ".join(row.split()) for row in text.splitlines())
    return [_TURN.sub("", "".join(filter(_is_written, row))) for row in rows]


def _is_written(char: str) -> bool:
    """Joiners are part of the spelling in Persian and Indic scripts; other controls are not."""
    return char in JOINERS or unicodedata.category(char) not in ("Cc", "Cf")


def _unlabelled(row: str, labels: Counter[str]) -> str:
    """ "Anna:" is a label if it comes again, whereas "Remember:" is said."""
    match = _LABEL.match(row)
    if match and (not match[1] or match[1].isupper() or labels[match[1]] > 1):
        return row[match.end() :]
    return row


def _without_signs(rows: list[str]) -> list[str]:
    """A row of capitals is kept where it is part of a sentence, as in "He works for the / FBI"."""
    return [
        row
        for before, row, after in zip(["", *rows], rows, [*rows[1:], ""], strict=False)
        if not _is_sign(row)
        or (before and not _is_sign(before) and not is_finished(before))
        or after[:1].islower()
    ]


def _is_sign(row: str) -> bool:
    return row.isupper() and row[-1].isalpha() and sum(map(str.isupper, row)) > len(row) / 2 > 1
