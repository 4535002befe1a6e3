"""From timed scraps of text to whole sentences, in any script."""

import re
import unicodedata
from dataclasses import dataclass, replace

CLOSERS = "\"'”’»」』"  # noqa: RUF001
STOPS = ".!?…؟۔।։።"  # noqa: RUF001
WIDE_STOPS = "。！？"  # noqa: RUF001
"""These need no space after them."""
TITLES = ("Mr", "Mrs", "Ms", "Dr", "St", "Prof", "Sr", "Sra", "Mme", "Lt", "Sgt", "Capt", "Col")

LETTERS_A_SECOND = 13.0
RUN_ON_S = 2.0
"""The longest wait between two cues of one sentence, when nothing else shows that it goes on."""

_END = re.compile(rf"[{STOPS}]+[{CLOSERS}]*(?=\s|$)|[{WIDE_STOPS}]+[{CLOSERS}]*")
_ABBREVIATION = re.compile(rf"(?:\b(?:{'|'.join(TITLES)})|(?<![\w'])[A-HJ-Z])\.$")
_GRUNT = re.compile(r"[aeiou]*h+[aeiou]*h*|h*m+h*m*|u+m+|[aeu]+r*g+h+|s+h+|gr+|o+[wf]+|(h[aeo])+")


@dataclass(frozen=True)
class Cue:
    """Text, and roughly when it is said."""

    start_s: float
    end_s: float
    text: str
    confidence: float = 1.0
    starts_late: bool = False
    """Other words come first in the span, so its start says little of when these begin."""
    last_cue_s: float = 0.0
    """For a sentence that runs over several cues, when the last of them starts."""
    words: tuple[tuple[float, str], ...] = ()
    """In a cue from Whisper, each word with its time."""


def sentences(cues: list[Cue]) -> list[Cue]:
    """Split cues at their full stops, and join those that a sentence runs over."""
    parts = [part for cue in cues for part in _split(cue)]
    # Chinese, Japanese and Thai subtitles often have no stops, and give each sentence a cue.
    punctuated = sum(is_finished(part.text) for part in parts) >= len(parts) / 4
    whole: list[Cue] = []
    for part in parts:
        if whole and _runs_on(whole[-1], part, punctuated):
            first = whole.pop()
            text = re.sub(r"(\.\.\.|…) (\.\.\.|…) ?", " ", f"{first.text} {part.text}")
            confidence = min(first.confidence, part.confidence)
            part = Cue(first.start_s, part.end_s, text, confidence, first.starts_late, part.start_s)
        whole.append(part)
    return whole


def is_finished(text: str) -> bool:
    return text.rstrip(CLOSERS).endswith((*STOPS, *WIDE_STOPS)) and not _ABBREVIATION.search(text)


def is_question(text: str) -> bool:
    return re.search(rf"[?？؟][!！{CLOSERS} ]*$", text) is not None  # noqa: RUF001


def is_grunt(text: str) -> bool:
    """Whether the text has no words but the likes of "Ugh" and "Hmm"."""
    return all(_GRUNT.fullmatch(word) for word in words(text))


def words(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", text.casefold().replace("’", "'"))  # noqa: RUF001


def plain(text: str) -> str:
    """Its words in small letters, with single spaces and no punctuation."""
    return " ".join(words(text))


def letters(text: str) -> str:
    """What is compared of two texts: no case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def saying_s(text: str) -> float:
    """About how long the text takes to say. A digit or a wide character is a syllable or more."""
    letters = sum(
        2.5 if char.isdigit() or unicodedata.east_asian_width(char) == "W" else 1
        for char in text
        if unicodedata.category(char)[0] in "LMN"
    )
    return 0.2 + letters / LETTERS_A_SECOND


def _split(cue: Cue) -> list[Cue]:
    ends = [match.end() for match in _END.finditer(cue.text)]
    texts = [cue.text[a:b].strip() for a, b in zip([0, *ends], [*ends, None], strict=True)]
    return [
        replace(cue, text=text, starts_late=cue.starts_late or index > 0)
        for index, text in enumerate(filter(words, texts))
    ]


def _runs_on(first: Cue, second: Cue, punctuated: bool) -> bool:
    near = second.start_s - first.end_s < RUN_ON_S
    if not punctuated:
        return near and first.text.endswith((",", "，", "、"))  # noqa: RUF001
    resumes = second.text[0].islower() or second.text.startswith(("...", "…"))
    if is_finished(first.text):
        return near and resumes
    return resumes or (near and not first.text.endswith(("-", "—")))
