"""A request as tokens: quotations, times, numbers, and words with their kinds in the lexicon."""

import re
from calendar import month_name
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from num2words import num2words
from rapidfuzz.distance import OSA

from beat_trailer.tools.times import CLOCK, seconds

Tags = dict[str, str]

QUOTED = (
    r"\"[^\"\n]+\"|\u201c[^\u201d\n]+\u201d|\u00ab[^\u00bb\n]+\u00bb"
    r"|(?<!\w)['\u2018](?:[^'\u2019\n]|['\u2019](?=\w))+['\u2019](?!\w)"
)
MONTH = r"\b(?:{})\b".format("|".join(f"{name}|{name[:3]}" for name in month_name[1:]))
DAY = r"\b[0-9]{1,2}(?:st|nd|rd|th)?\b"
DATE = rf"(?:{MONTH} {DAY}(?![:.][0-9]| be\b)|{DAY} (?:of )?(?!may\b){MONTH})(?:,? 20[0-9][0-9])?"
PIECES = re.compile(
    rf"(?P<quote>{QUOTED})"
    r"|(?P<address>[#@][^\W\d]\w+|\b[\w-]+\.(?:com|org|net|io|film|tv)\b\S*(?<![.,!?]))"
    rf"|(?P<date>(?i:{DATE}))"
    rf"|(?P<time>(?:{CLOCK}|(?<!\w):[0-5][0-9])(?![0-9])s?)"
    r"|(?P<ordinal>[0-9]{1,4}(?:st|nd|rd|th)\b)"
    r"|(?P<word>(?i:character|scene) [0-9]{1,3}\b|b4\b|[^\W\d_]+(?:['\u2019][^\W\d_]+)*)"
    r"|(?P<number>[0-9]{1,6}(?:\.[0-9]{1,3})?|(?<![\w.])\.[0-9]{1,3})"
    r"|(?P<hyphen>(?<=\d)['\u2019]s\b|(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d]))"
    r"|(?P<mark><->|->|=>|\u2192|\.+|[,;:!?\n=()/\u2013\u2014-])|(?P<sign>[%+&])"
)
MARKS = {"=>": "->", "\u2192": "->", "\u2013": "-", "\u2014": "--", "\n": "."}
SPELLED = (*range(1, 20), *range(20, 100, 10))
COUNTS = {num2words(number): number for number in SPELLED}
ORDINALS = {num2words(number, to="ordinal"): number for number in SPELLED}
ORDINALS |= {"last": -1, "final": -1, "closing": -1, "penultimate": -2}
HALVED = ("a", "second", "beat", "bar")
"""Before these, the "half" of "by half" begins an amount."""
LONGEST_PHRASE = 7
CORRECTED = ("do", "want", "noun", "role", "mood")
"""The kinds of word in which a slip of the fingers is put right."""
SHORT = ("title", "music", "after")
"""Of short words only these, as most become another word: "angle" and "angel"."""


@dataclass(frozen=True)
class Token:
    text: str
    """In lower case and without apostrophes, but for a quotation, which is as typed."""
    start: int
    end: int
    tags: Tags = field(default_factory=dict)
    """The lexicon's kinds, or "quote", "time", "number", "ordinal" or "mark"."""
    value: float = 0.0

    def __contains__(self, kind: str) -> bool:
        return kind in self.tags

    def is_a(self, *kinds: str) -> bool:
        return any(kind in self.tags for kind in kinds)

    def has(self, kind: str, *values: str) -> bool:
        return self.tags.get(kind) in values

    @property
    def is_unknown(self) -> bool:
        """A word that the lexicon lacks, which most likely names something to be seen."""
        return not self.tags

    @property
    def is_plural(self) -> bool:
        return self.tags.get("noun", "").endswith("+")


END = Token("", 0, 0, {"mark": "."})


def any_of(tokens: Iterable[Token], *kinds: str) -> bool:
    return any(token.is_a(*kinds) for token in tokens)


def any_with(tokens: Iterable[Token], kind: str, *values: str) -> bool:
    return any(token.has(kind, *values) for token in tokens)


def tokenize(text: str) -> list[Token]:
    """Each phrase of the lexicon is one token, and so is a number such as "twenty five"."""
    pieces = [token for match in PIECES.finditer(text) if (token := _piece(match))]
    tokens: list[Token] = []
    index = 0
    while index < len(pieces):
        length, token = _longest(pieces[index : index + LONGEST_PHRASE], text)
        index += length
        last = tokens[-1] if tokens else END
        units = 0 < token.value < 10 and token.text.isalpha() and token.text != "second"
        if units and COUNTS.get(last.text, 0) >= 20:
            tags = {kind: "" for kind in ("number", "ordinal") if kind in token}
            words, value = f"{last.text} {token.text}", last.value + token.value
            tokens[-1] = Token(words, last.start, token.end, tags, value)
        else:
            tokens.append(token)
    return tokens


@cache
def lexicon() -> dict[str, Tags]:
    """Each phrase's kinds. Of two values of one kind, the first in the file counts."""
    text = files(__package__).joinpath("lexicon.txt").read_text(encoding="utf-8")
    found: dict[str, Tags] = defaultdict(dict)
    for kind, value, phrases in re.findall(r"^(\w+)=(\S*): (.*(?:\n  .*)*)", text, re.MULTILINE):
        for phrase in phrases.split(","):
            found[" ".join(phrase.split())].setdefault(kind, value)
    return dict(found)


def _piece(match: re.Match[str]) -> Token | None:
    kind, text, place = match.lastgroup or "", match[0], match.span()
    if kind in ("quote", "address", "date"):
        return Token(text[1:-1].strip() if kind == "quote" else text, *place, {"quote": kind})
    if kind == "time":
        clock = "0" * text.startswith(":") + text.rstrip("s")
        return Token(text, *place, {kind: ""}, seconds(clock))
    if kind in ("number", "ordinal"):
        return Token(text, *place, {kind: ""}, float(text.rstrip("stndrh")))
    if text == "<->":
        return Token("swap", *place, {"do": "swap"})
    if kind == "mark":
        return Token(text, *place, {kind: "." if text[0] == "." else MARKS.get(text, text)})
    return None if kind == "hyphen" else Token(re.sub("['\u2019]", "", text.lower()), *place)


def _longest(pieces: list[Token], text: str) -> tuple[int, Token]:
    """The token that the pieces begin with, and how many of them it takes."""
    first = pieces[0]
    for length in range(len(pieces), 1, -1):
        run = pieces[:length]
        phrase = " ".join(each.text for each in run)
        halves = phrase.endswith("half") and any(t.text in HALVED for t in pieces[length:][:1])
        if phrase in lexicon() and not (halves or any_of(run, "quote")):
            length -= run[-1].text == "the"  # It tells the phrase apart, and belongs to the noun.
            return length, _tagged(phrase, first.start, pieces[length - 1].end, text)
    if first.tags:
        return 1, first
    word, owner = first.text, text[first.start : first.end].lower()[-2:] in ("'s", "\u2019s")
    if owner and lexicon().get(word[:-1], {}).get("noun", "it") not in ("it", "there"):
        word = word[:-1]
    elif not any(word in known for known in (lexicon(), COUNTS, ORDINALS)):
        word = word[:-1] if owner and word[:-1] in lexicon() else _corrected(word)
    return 1, _tagged(word, first.start, first.end, text)


def _tagged(phrase: str, start: int, end: int, text: str) -> Token:
    tags = dict(lexicon().get(phrase, {}))
    if "pictured" in tags:
        return Token(phrase, start, end)
    if "quote" in tags:
        return Token(text[start:end], start, end, tags)
    for kind, values in (("number", COUNTS), ("ordinal", ORDINALS)):
        if phrase in values:
            return Token(phrase, start, end, tags | {kind: ""}, values[phrase])
    return Token(phrase, start, end, tags)


@cache
def _corrected(word: str) -> str:
    """A slip of the fingers: two letters exchanged, or in a long word one left out or doubled."""
    for known, tags in lexicon().items():
        if word[0] == known[0] and " " not in known and any(kind in tags for kind in CORRECTED):
            exchanged = (len(known) >= 6 or known in SHORT) and sorted(word) == sorted(known)
            same_letters = set(word) <= set(known) and word[-1] == known[-1]
            slipped = len(known) >= 7 and same_letters and len(word) != len(known)
            if (exchanged or slipped) and OSA.distance(word, known) == 1:
                return known
    return word
