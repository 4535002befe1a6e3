"""How much an exchange would tell a stranger about the film, judged without a language model.

The word lists hold English grammar, small talk and the stakes that all stories share. In other
languages they match little, which leaves clarity, length, punctuation and recurring words.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from beat_trailer.messages.base import Span
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.payoffs import (
    TRAILS_OFF,
    Exchange,
    awaits,
    is_open,
    leans_back,
)
from beat_trailer.tools.analysis.dialogue.sentences import Cue, plain, saying_s, words

CLEAR_DB = 24.0
FULL_THOUGHT_S = 2.0
"""About six words."""
SURE = 0.3
SCENE_S = 60.0
UNPAID = 0.9
"""What an exchange loses by leaving the listener waiting."""

_ADVERB = r"( (just|only|really|still|always|all))?"
TELLS = {
    "want": re.compile(
        rf"\b(i|we)('m|'re|'ve| am| are| have)?( been)?{_ADVERB} (want|need|must|have to|got to"
        r"|gotta|came( here| back)? (to|for)|here (to|for)|looking for|searching|trying to|swore"
        r"|promised|dream(ed)? of|(going to|gonna|will) (find|get|win|save|stop|make|bring|prove)"
        r"|(have|got) a (plan|job|mission)"
        r"|bringing|going after|coming for|not leaving)\b|(?<!who )\b(wants|needs|must|dreams of)\b"
        r"|\b((what|why) do you (want|need)|what brings|(teach|help|train) me"
        r"|why (are you here|did you come|have you come))\b"
    ),
    "obstacle": re.compile(
        r"\b(danger\w*|deadly|impossible|forbidden|trapped|unless|or else|can't|cannot"
        r"|(will|'ll|can) never|no one|nobody|no way|one problem|last chance|surviv\w+|kill\w*"
        r"|die|dies|death|destroy\w*|enem(y|ies)|war|lose|threat\w*|in trouble"
        r"|too (late|old|young|slow|weak|strong|many)|not possible|one more \w+ (could|will|and)"
        r"|(closes|ends|runs out|expires) (in|on|at|tomorrow|tonight)|have \w+ (hours|days|weeks)"
        r"|how (long|much time) (do|have) we)\b"
    ),
    "who": re.compile(
        r"\b(my name is|(i'm|i am|i was|you're|you are) (a|an|the)|i used to|all my life"
        r"|i('ve| have) (always|never|been)|i ever|who are you"
        r"|my (wife|husband|son|daughter|child|mother|father|brother|sister|family))\b"
    ),
}
"""What a premise is made of, and the words that give each part away."""
TELLING = {"want": 1.0, "obstacle": 0.7, "who": 0.4}
"""What the first line to tell each part adds to a trailer."""

_REPLIES = re.compile(r"(yes|yeah|yep|no(?! one)|nope|ok|okay|sure|oh|hey|well|anyway|me too)\b")
_EVADES = re.compile(r"(i don't (know|care|think so)|nothing|never mind|maybe)\b(?! \w+ \w)")
_SMALL_TALK = re.compile(
    r"\b(thanks?|hello|hi|bye|goodbye|sorry|excuse me|please|come on|how are you|see you"
    r"|good (morning|afternoon|evening|night)|coffee|tea|breakfast|lunch|bathroom)\b"
)
_OF_THE_MOMENT = re.compile(
    r"^(put|grab|hand|pass|sit|wait|hold|look|get|go|come|give|move|(can|could|did) you)\b"
    r"|\b(over (here|there)|a (second|minute|bit)|almost (done|there|ready))\b"
)
_SWEEPING = re.compile(
    r"\b(never|ever|always|(the|my|our) only|only one|last|every\w*|nothing|whole|if|until|years)\b"
)
_PERSONAL = re.compile(r"\b(i|my|we|our)\b")
"""People state their own situation; what they say to others is mostly about the moment."""
_COMMON = """
    about after again almost always anything because before being could doing every everything
    going gonna little maybe never nothing other people really right should someone something
    still thank thanks their there these thing things think those today under until where which
    while would
"""
COMMON = frozenset(_COMMON.split())


def told(exchange: Exchange) -> frozenset[str]:
    """The parts of a premise that these lines tell. Small talk tells none."""
    said = [text for line in exchange if not _is_chatter(text := plain(line.text))]
    return frozenset(part for part, cue in TELLS.items() if any(map(cue.search, said)))


def worth(exchange: Exchange) -> float:
    """Above 0 if the exchange is better heard than not."""
    opening, closing = exchange[0], exchange[-1]
    total = _line_worth(opening)
    for last, line in pairwise(exchange):
        total += _payoff_worth(line, last) if awaits(last.text) else _line_worth(line) - 0.45
    total -= 0.8 * bool(leans_back(opening.text) or _REPLIES.match(plain(opening.text)))
    total -= 1.0 * (len(exchange) > 1 and _is_chatter(plain(opening.text)))
    total -= 0.5 * (opening.question_s is not None)
    total -= UNPAID * awaits(closing.text)
    return total + 0.3 * len(told(exchange))


def strength(exchange: Exchange) -> float:
    """Its worth to a trailer that has no other line."""
    return worth(exchange) + sum(TELLING[part] for part in told(exchange))


def promise(said: Sequence[Cue], span: Span) -> float:
    """The strength of the best sentence that subtitles put in this span, and 0 if none is good."""
    lines = (
        SpokenLine(start_s=x.start_s, end_s=x.start_s, text=x.text, clarity_db=CLEAR_DB)
        for x in said
        if x.start_s < span.end_s and span.start_s < x.end_s
    )
    # Its payoff is yet to be found, so a line that holds something back is taken on trust.
    return max([0, *(strength((x,)) + 2 * UNPAID * is_open(x.text) for x in lines)])


def topics(text: str) -> set[str]:
    """The stems of the words that could be what a line is about."""
    return {w[:6] for w in words(text) if len(w) >= 5 and "'" not in w and w not in COMMON}


def recurring(script: Sequence[SpokenLine]) -> set[str]:
    """The topics that come up in several scenes, but are not the small change of all of them."""
    scenes: dict[int, set[str]] = {}
    for line in script:
        scenes.setdefault(int(line.start_s // SCENE_S), set()).update(topics(line.text))
    counts = Counter(topic for scene in scenes.values() for topic in scene)
    return {topic for topic, count in counts.items() if 2 <= count <= max(len(scenes) / 4, 3)}


def _is_chatter(said: str) -> bool:
    return bool(_SMALL_TALK.search(said) or _OF_THE_MOMENT.search(said))


def _line_worth(line: SpokenLine) -> float:
    said = plain(line.text)
    fullness = 1.0 if is_open(line.text) else min(saying_s(line.text) / FULL_THOUGHT_S, 1)
    weight = 0.25 * bool(_SWEEPING.search(said)) + 0.15 * bool(_PERSONAL.search(said))
    return 1.6 * fullness - 1.0 + weight - _flaws(line)


def _payoff_worth(line: SpokenLine, waiting: SpokenLine) -> float:
    """It may be as short as it likes. What a statement held back is best, and an evasion worst."""
    if _REPLIES.match(said := plain(line.text)) or _EVADES.match(said):
        return min(_line_worth(line), 0) - 0.2
    held_back = is_open(waiting.text) and not waiting.text.endswith(TRAILS_OFF)
    return max((0.9 if held_back else 0.3) - _flaws(line), _line_worth(line))


def _flaws(line: SpokenLine) -> float:
    return (
        0.15 * max(line.length_s - 4, 0)
        + 0.8 * max(1 - line.clarity_db / CLEAR_DB, 0)
        + 3 * max(SURE - line.confidence, 0)
        + 0.6 * line.text.endswith(("...", "…", "-", "—", ","))
        + 0.9 * _is_chatter(plain(line.text))
    )
