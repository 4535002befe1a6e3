"""Choosing exchanges that together tell who wants what, and what stands in the way."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product, zip_longest
from statistics import median
from typing import NamedTuple

from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.payoffs import (
    Exchange,
    awaits,
    find_payoffs,
    grouped,
    with_payoff,
)
from beat_trailer.tools.analysis.dialogue.sentences import saying_s, words
from beat_trailer.tools.analysis.dialogue.worth import (
    SCENE_S,
    TELLING,
    recurring,
    strength,
    told,
    topics,
    worth,
)

LEAST_CLARITY_DB = 6.0
WHOLE_ANSWER_S = 1.5
"""A payoff that takes less to say means nothing alone."""
PARTS, OFFERS_A_PART, BEAM = 3, 20, 12
"""The search weighs the best offers from each third of the film's talk."""
MUCH_TALK, STANDS_OUT = 40, 0.2
NEW_PART, ON_TOPIC, BY_THE_LEAD, LATENESS = 0.25, 0.15, 0.1, 0.2
"""What an offer gains or loses, in the units of `worth`."""
SCENE_SHARE, DWELLING = 0.65, 0.6
"""One scene may take this share of the time for speech, and each further second costs this."""
LEAST_SCENE_S = 8.0


class Offer(NamedTuple):
    lines: Exchange
    worth: float
    told: frozenset[str]
    part: int


def choose_lines(
    script: Sequence[SpokenLine],
    count: int,
    budget_s: float,
    *,
    by_exchange: bool = False,
    usable: Collection[SpokenLine] | None = None,
    leads: Collection[SpokenLine] = (),
) -> list[SpokenLine]:
    """Up to `count` lines, or exchanges, of at most `budget_s` in all, in film order.

    No line comes without its payoff, and a poor one is left out. Only `usable` lines are taken.
    `leads` are the main character's own, which are preferred.
    """
    offers = _offers(script, set(script if usable is None else usable), set(leads))
    clash = {
        pair
        for pair in combinations(range(len(offers)), 2)
        if _repeats(*(offers[each].lines for each in pair))
    }

    def fits(choice: tuple[int, ...]) -> bool:
        lines = [line for each in choice for line in offers[each].lines]
        return (
            len(choice if by_exchange else lines) <= count
            and speaking_s(lines) <= budget_s
            and clash.isdisjoint(combinations(choice, 2))
        )

    def value(choice: tuple[int, ...]) -> float:
        taken = [offers[each] for each in choice]
        over_s = _longest_scene_s(taken) - max(SCENE_SHARE * budget_s, LEAST_SCENE_S)
        return _value(taken) - DWELLING * max(over_s, 0)

    best: tuple[int, ...] = ()
    beam = [best]
    while beam:
        grown = {tuple(sorted((*x, n))) for x in beam for n in range(len(offers)) if n not in x}
        beam = sorted(filter(fits, sorted(grown)), key=value, reverse=True)[:BEAM]
        best = max([best, *beam[:1]], key=value)
    return sorted((x for each in best for x in offers[each].lines), key=lambda x: x.start_s)


def without_weakest(lines: Sequence[SpokenLine]) -> list[SpokenLine]:
    """The lines less a whole exchange, so that no question loses its answer."""
    weakest = min(reversed(grouped(lines)), key=strength)
    return [line for line in lines if line not in weakest]


def speaking_s(lines: Sequence[SpokenLine]) -> float:
    return sum(line.length_s for line in lines)


def _offers(
    script: Sequence[SpokenLine], usable: set[SpokenLine], leads: set[SpokenLine]
) -> list[Offer]:
    if not script:
        return []
    last_s, about = max(script[-1].end_s, 2 * SCENE_S), recurring(script)
    clear = {line for line in usable if line.clarity_db >= LEAST_CLARITY_DB}
    worths = {lines: worth(lines) for lines in _exchanges(script) if clear.issuperset(lines)}
    offers, bar = [], _bar(list(worths.values()))
    for lines, own in worths.items():
        if own > bar:
            own += ON_TOPIC * any(topics(line.text) & about for line in lines)
            own += BY_THE_LEAD * (not leads.isdisjoint(lines))
            place = lines[0].start_s / last_s
            offers.append(Offer(lines, own - LATENESS * place, told(lines), int(PARTS * place)))
    offers.sort(key=lambda offer: _value([offer]), reverse=True)
    return [
        offer for n in range(PARTS) for offer in [x for x in offers if x.part == n][:OFFERS_A_PART]
    ]


def _bar(worths: list[float]) -> float:
    """The worth that an offer must beat. Where there is much talk, it must stand out from it."""
    good = [each for each in worths if each > 0]
    bar = median(good) + STANDS_OUT if len(good) > MUCH_TALK else 0
    return bar if any(each > bar for each in good) else 0


def _exchanges(script: Sequence[SpokenLine]) -> Iterator[Exchange]:
    """Each line that could open one, with its payoff, and with the line that follows it."""
    payoffs = find_payoffs(script)
    paying = set(payoffs.values())
    for line, after in zip_longest(script, script[1:]):
        if line.question_s is not None and told((line,)) <= {"who"}:
            continue
        if line in paying and saying_s(line.text) < WHOLE_ANSWER_S:
            continue
        yield with_payoff(line, payoffs)
        if after and not awaits(line.text):
            longer = (line, *with_payoff(after, payoffs))
            if len(grouped(longer)) == 1:
                yield longer


def _value(offers: list[Offer]) -> float:
    """Each part of the premise and of the film counts once."""
    return (
        sum(offer.worth for offer in offers)
        + sum(gain for part, gain in TELLING.items() if any(part in x.told for x in offers))
        + NEW_PART * len({offer.part for offer in offers})
    )


def _longest_scene_s(offers: list[Offer]) -> float:
    """The most speech that these take from any one minute of the film."""
    lines = [line for offer in offers for line in offer.lines]
    scenes = ([x for x in lines if 0 <= x.start_s - first.start_s < SCENE_S] for first in lines)
    return max(map(speaking_s, scenes), default=0)


def _repeats(one: Exchange, other: Exchange) -> bool:
    """Whether they share words, or one would come between a line of the other and its payoff."""
    if one[0].start_s < other[-1].end_s and other[0].start_s < one[-1].end_s:
        return True
    for ours, theirs in product(*([set(words(x.text)) for x in each] for each in (one, other))):
        if len(ours & theirs) > 0.6 * len(ours | theirs):
            return True
    return False
