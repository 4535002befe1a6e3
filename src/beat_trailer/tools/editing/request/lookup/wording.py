"""Finding a line or a card by words that a user quotes or half remembers."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from beat_trailer.tools.analysis.dialogue.sentences import letters, words

CLOSE = 85
SPEAKING = re.compile(r"\b(?:says?|said|saying|asks?|asking|tells?|calls?|warning about)\b")
SMALL_WORDS = frozenset(
    words(
        "a an the of to in on at for with and or is are was be it its it's that this he she his "
        "her him they you your i my me we our about says say said saying one bit line card where "
        "when who what there has have had as so do does not no man woman girl guy thing"
    )
)


def by_quote(quote: str, texts: Sequence[str]) -> list[int]:
    """The texts that hold the quotation or nearly, the closest first."""
    wanted, scored = " ".join(words(quote)), []
    for index, text in enumerate(texts):
        own = " ".join(words(text))
        whole = fuzz.ratio(wanted, own)
        inside = fuzz.partial_ratio(f" {wanted} ", f" {own} ") * (len(own) >= 0.7 * len(wanted))
        if wanted and max(inside, whole) >= CLOSE:
            scored.append((-whole, -fuzz.ratio(quote, text), index))
    return [index for *_, index in sorted(scored)]


def by_keywords(said: str, texts: Sequence[str], least: float = 0.5) -> list[int]:
    """The texts that have the most of these words, if that is at least this share of them."""
    keys = _stems(said)
    shares = [len(keys & _stems(text)) / len(keys) if keys else 0 for text in texts]
    best = max(shares, default=0)
    return [index for index, share in enumerate(shares) if share == best >= least]


def is_within(said: str, text: str) -> bool:
    """Whether several words are part of the text, in their order."""
    return len(_stems(said)) > 1 and letters(said) in letters(text)


def _stems(text: str) -> set[str]:
    stems = (word.removesuffix("'s") for word in words(text) if word not in SMALL_WORDS)
    return {stem.removesuffix("ing").removesuffix("s")[:6] for stem in stems}


def what_is_said(description: str) -> str:
    """The rest of such as "the bit where he calls her a fool", or nothing if no one speaks."""
    return "".join(SPEAKING.split(description.lower())[1:][-1:])
