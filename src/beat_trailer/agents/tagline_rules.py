"""What may stand on a card. Names, dates, awards and quotes come only from the film or the user."""

import re
from collections.abc import Sequence
from itertools import pairwise

from beat_trailer.tools.analysis.dialogue.payoffs import awaits
from beat_trailer.tools.analysis.dialogue.sentences import words

MAX_WORDS = 7
MAX_CHARACTERS = 48

CLAIMS = (
    r"awards?|oscars?|winn\w+|nominat\w+|festival|acclaim\w*|critics?|best-?sell\w+|masterpiece"
    r"|true (?:story|events?)|(?:based|inspired) (?:on|by)|direct(?:or|ed)|produc(?:er|ed)s?"
    r"|starring|creators?|presents?|studios?|sequel|coming soon|cinemas?|theat(?:er|re)s?|streaming"
    r"|premieres?|(?:this|next) (?:spring|summer|autumn|fall|winter|year|christmas|\w+day)"
    r"|films?|movies?|trailers?|taglines?"
)
_OPENERS = """
    a all an and another any are as at be before behind beneath between beyond but can don't each
    even every everybody everyone everything far few first for from he her here his how i if in into
    it it's its just let love many more my never no nobody none not nothing now on once one only or
    our out over she so some somebody someone something sometimes somewhere still that the their
    there there's these they this those three through to together tomorrow tonight too two under
    until we what when where who why will with without yesterday yet you you're your
    ashes beauty blood courage danger darkness death destiny dreams duty evil family fate fear fire
    freedom friendship heroes history home honor honour hope humanity justice legends life light
    loss loyalty machines magic memories memory monsters night power revenge secrets shadows silence
    steel survival time trust truth vengeance war alone born bound broken driven forged found
    haunted hunted lost believe dare discover dream enter escape face fight find follow hold keep
    listen live look meet prepare remember rise run seek stand survive take watch welcome
"""
OPENERS = frozenset(_OPENERS.split())
"""A capital at the start of a sentence may hide a name, so the word must be known not to be one."""

_COMMON = """
    the you your and is it its of to that what this have has had for are not with be at into from we
    he she they my our know don't can't i'm it's you're here there been were would can get just how
"""
ENGLISH = frozenset(_COMMON.split())
_SLIGHT = frozenset({"one", "out", "all", "who", "her", "his", "him", "was", "will", "but", "then"})


def tidy(text: str) -> str:
    """As it would stand on a card: no quotation marks, and no full stop after a lone sentence."""
    text = " ".join(text.split()).strip('"\u201c\u201d* ')
    text = text if ". " in text else text.rstrip(".")
    return text[:1].upper() + text[1:]


def fault(text: str, lines: list[str], title: str | None) -> str | None:
    """Why a written tagline cannot be used, if it cannot."""
    own = words(text)
    if len(own) > MAX_WORDS or len(text) > MAX_CHARACTERS:
        return "too long"
    if len(own) < 2 or not re.fullmatch(r"[\w ,.?!'\u2019\u2026\u2014-]+", text) or "_" in text:
        return "not a plain phrase"
    if own == words(title or ""):
        return "only the title"
    if any(f" {' '.join(own)} " in f" {' '.join(words(line))} " for line in lines):
        return None
    known = set(words(" ".join([*lines, title or ""])))
    if mentions(CLAIMS, text) or any(w not in known and re.search(r"\d", w) for w in own):
        return "a claim that the film does not make"
    for sentence in re.split(r"[.?!\u2026]+ ", text):
        for place, word in enumerate(re.findall(r"\w+", sentence)):
            name = word.lower()
            plain = name == "i" or (place == 0 and words(sentence)[0] in OPENERS)
            if word != name and not plain and not {name, f"{name}'s"} & known:
                return "a name or title that is not in the film"
    return None


def echoes(text: str, heard: Sequence[str]) -> bool:
    """Whether a card would repeat a line of the trailer, or give away a payoff before it comes."""
    own = _telling(text)
    paying = [line for last, line in pairwise(heard) if awaits(last)]
    return any(own & _telling(line) for line in paying) or any(
        2 * len(own & _telling(line)) >= max(len(own), 1) for line in heard
    )


def _telling(text: str) -> set[str]:
    """Its words less those of grammar, each in the singular."""
    return {w.removesuffix("s") for w in words(text) if len(w) > 2 and w not in ENGLISH | _SLIGHT}


def in_english(lines: list[str]) -> bool:
    """True as well when there are too few words to tell."""
    spoken = words(" ".join(lines))
    if sum(not word.isascii() for word in spoken) > 0.2 * len(spoken):
        return False
    return len(spoken) < 8 or sum(word in ENGLISH for word in spoken) >= 0.12 * len(spoken)


def mentions(pattern: str, text: str) -> bool:
    """Whether the pattern matches whole words of the text, in any case and with any apostrophe."""
    pattern = re.sub(r"(?<=[a-z|])'", "['\u2019]?", pattern)
    return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text, re.IGNORECASE) is not None
