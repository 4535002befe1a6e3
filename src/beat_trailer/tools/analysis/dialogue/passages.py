"""Which stretches of speech are worth listening to, judged without reading any sound."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from beat_trailer.messages.base import Rate, Span

Run = list[Span]
"""Stretches of speech that follow one another."""

SCENE_GAP_S = 6.0
LONGEST_PASSAGE_S = 40.0
SHORTEST_SPEECH_S = 0.5
CLEAR_DB = 20.0
"""Clearer speech than this is no better to use."""
LATENESS_DB = 10.0
"""Speech at the spoiler limit must be this much clearer than at the start, where the premise is."""
THIRDS = (0.5, 0.3, 0.2)
"""The share of the listening that is kept for each third of the story."""
PROMISE_DB = 8.0
"""The clarity that one unit of promise is worth."""


def pick_passages(
    speech: list[Span],
    loudness_db: NDArray[np.floating],
    rate: Rate,
    until_s: float,
    most_s: float,
    promise: Callable[[Span], float] = lambda span: 0,
) -> list[Run]:
    """Conversations from all through the story, with up to `most_s` of speech, in film order.

    The clearest and earliest of each third come first, and those whose words have `promise`.
    """

    def worth(passage: Run) -> float:
        first = max(rate.frame(passage[0].start_s - 1), 0)
        levels = loudness_db[first : rate.frame(passage[-1].end_s + 1)]
        behind, spoken = np.percentile(levels, [10, 85]) if len(levels) else (0, 0)
        late_db = LATENESS_DB * passage[0].start_s / until_s
        return min(spoken - behind, CLEAR_DB) - late_db + PROMISE_DB * promise(extent(passage))

    passages = runs([s for s in speech if s.end_s <= until_s], SCENE_GAP_S, LONGEST_PASSAGE_S)
    passages = [x for x in passages if max(span.length_s for span in x) >= SHORTEST_SPEECH_S]
    passages.sort(key=worth, reverse=True)
    picked: list[Run] = []

    def take(offered: list[Run], left_s: float) -> float:
        """The seconds of speech that are taken."""
        taken_s = 0.0
        for passage in offered:
            speech_s = sum(span.length_s for span in passage)
            if taken_s + speech_s <= left_s and passage not in picked:
                picked.append(passage)
                taken_s += speech_s
        return taken_s

    spent_s = sum(
        take([x for x in passages if int(3 * x[0].start_s / until_s) == third], share * most_s)
        for third, share in enumerate(THIRDS)
    )
    take(passages, most_s - spent_s)
    return sorted(picked, key=lambda passage: passage[0].start_s)


def runs(spans: list[Span], gap_s: float, longest_s: float) -> list[Run]:
    """Part spans at each gap over `gap_s`, and then at the widest until no run is too long."""
    parted, waiting = [], [spans] if spans else []
    while waiting:
        run = waiting.pop()
        gaps = np.array([after.start_s - before.end_s for before, after in pairwise(run)])
        cuts = (np.flatnonzero(gaps > gap_s) + 1).tolist()
        if not cuts and len(gaps) and extent(run).length_s > longest_s:
            cuts = [int(gaps.argmax()) + 1]
        if cuts:
            waiting += [run[a:b] for a, b in pairwise([0, *cuts, len(run)])][::-1]
        else:
            parted.append(run)
    return parted


def extent(run: Run) -> Span:
    return Span(start_s=run[0].start_s, end_s=run[-1].end_s)
