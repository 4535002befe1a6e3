"""A request as tokens: quotations, times, numbers, and words with what the lexicon knows of them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from rapidfuzz.distance import OSA

from beat_trailer.tools.times import CLOCK, seconds

Tags = dict[str, str]

QUOTED = (
    r"\"[^\"\n]+\"|\u201c[^\u201d\n]+\u201d|\u00ab[^\u00bb\n]+\u00bb"
    r"|(?<!\w)['\u2018](?:[^'\u2019\n]|['\u2019](?=\w))+['\u2019](?!\w)"
)
PIECES = re.compile(
    rf"(?P<quote>{QUOTED})|(?P<address>[#@][^\W\d]\w+|\b[\w-]+\.(?:com|org|net|io|film|tv)\b\S*(?<![.,!?]))"
    rf"|(?P<time>(?:{CLOCK}|(?<!\w):[0-5][0-9])(?![0-9])s?)|(?P<ordinal>[0-9]{{1,4}}(?:st|nd|rd|th)\b)"
    r"|(?P<word>b4\b|[^\W\d_]+(?:['\u2019][^\W\d_]+)*)"
    r"|(?P<number>[0-9]{1,6}(?:\.[0-9]{1,3})?|(?<![\w.])\.[0-9]{1,3})"
    r"|(?P<hyphen>(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d]))"
    r"|(?P<mark>->|=>|\u2192|\.+|[,;:!?\n=()/\u2013\u2014-])|(?P<sign>[%+&])"
)
SMALL = [
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
PLACES = [
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth"),
    *("seventeenth", "eighteenth", "nineteenth", "twentieth"),
]
COUNTS = {word: n for n, word in enumerate(SMALL, 1)} | {w: 10 * n for n, w in enumerate(TENS, 2)}
ORDINALS = {word: n for n, word in enumerate(PLACES, 1)} | {"thirtieth": 30, "penultimate": -2}
ORDINALS |= {"last": -1, "final": -1, "closing": -1}
LONGEST_PHRASE = 7
CORRECTED = ("do", "want", "noun", "role", "mood")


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

    def has(self, kind: str, *values: str) -> bool:
        return self.tags.get(kind) in values


END = Token("", 0, 0, {"mark": "."})


def tokenize(text: str) -> list[Token]:
    pieces = [token for match in PIECES.finditer(text) if (token := _piece(match))]
    tokens: list[Token] = []
    index = 0
    while index < len(pieces):
        length, token = _longest(pieces[index : index + LONGEST_PHRASE], text)
        index += length
        last = tokens[-1] if tokens else END
        if last.text in TENS and 0 < token.value < 10 and token.text.isalpha():
            tags = {kind: "" for kind in ("number", "ordinal") if kind in token}
            if token.text != "second":
                tokens[-1] = Token(
                    f"{last.text} {token.text}",
                    last.start,
                    token.end,
                    tags,
                    last.value + token.value,
                )
                continue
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
    if kind in ("quote", "address"):
        return Token(text[1:-1].strip() if kind == "quote" else text, *place, {"quote": kind})
    if kind == "time":
        return Token(
            text, *place, {kind: ""}, seconds(("0" * text.startswith(":") + text).rstrip("s"))
        )
    if kind in ("number", "ordinal"):
        return Token(text, *place, {kind: ""}, float(text.rstrip("stndrh")))
    if kind == "mark":
        mark = {"=>": "->", "\u2192": "->", "\u2013": "-", "\u2014": "--", "\n": "."}.get(
            text, text
        )
        return Token(text, *place, {kind: "." if mark[0] == "." else mark})
    return None if kind == "hyphen" else Token(re.sub("['\u2019]", "", text.lower()), *place)


def _longest(pieces: list[Token], text: str) -> tuple[int, Token]:
    first = pieces[0]
    for length in range(len(pieces), 1, -1):
        run = pieces[:length]
        phrase = " ".join(each.text for each in run)
        if phrase in lexicon() and not any("quote" in each for each in run):
            return length, _tagged(phrase, first.start, run[-1].end, text)
    if first.tags:
        return 1, first
    word = first.text
    if word not in lexicon():
        owner = text[first.start : first.end].lower()[-2:] in ("'s", "\u2019s")
        word = word[:-1] if owner and word[:-1] in lexicon() else _corrected(word)
    return 1, _tagged(word, first.start, first.end, text)


def _tagged(phrase: str, start: int, end: int, text: str) -> Token:
    tags = dict(lexicon().get(phrase, {}))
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
            exchanged = len(known) >= 5 and sorted(word) == sorted(known)
            slipped = (
                len(known) >= 7
                and set(word) <= set(known)
                and word[-1] == known[-1]
                and len(word) != len(known)
            )
            if (exchanged or slipped) and OSA.distance(word, known) == 1:
                return known
    return word
