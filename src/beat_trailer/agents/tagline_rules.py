"""What may stand on a card. Dates, awards and addresses come only from the film or the user."""

import re
from collections.abc import Sequence
from itertools import pairwise

from beat_trailer.tools.analysis.dialogue.payoffs import awaits
from beat_trailer.tools.analysis.dialogue.sentences import words

CLAIMS = (
    r"awards?|oscars?|winn\w+|nominat\w+|festival|acclaim\w*|critics?|best-?sell\w+|masterpiece"
    r"|true (?:story|events?)|(?:based|inspired) (?:on|by)|direct(?:or|ed)|produc(?:er|ed)s?"
    r"|starring|creators?|presents?|studios?|sequel|coming soon|cinemas?|theat(?:er|re)s?|streaming"
    r"|premieres?|(?:this|next) (?:spring|summer|autumn|fall|winter|year|christmas|\w+day)"
)
INVENTIONS = {
    "a claim": rf"(?<!\w)(?:{CLAIMS})(?!\w)",
    "a number": r"\d+",
    "an address": r"[\w-]+(?:[.@/]+[\w-]{2,})+",
}

_COMMON = """
    the you your and is it its of to that what this have has had for are not with be at into from we
    he she they my our know don't can't i'm it's you're here there been were would can get just how
"""
ENGLISH = frozenset(_COMMON.split())
_SLIGHT = frozenset({"one", "out", "all", "who", "her", "his", "him", "was", "will", "but", "then"})


def invention(text: str, known: str) -> str | None:
    """The kind of fact that a card states and the known words do not, if there is any."""
    for kind, pattern in INVENTIONS.items():
        given, stated = (set(re.findall(pattern, each.casefold())) for each in (known, text))
        if stated - given:
            return kind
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
