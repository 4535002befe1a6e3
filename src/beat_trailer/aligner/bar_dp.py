"""Bar-DP (Eq. 6 to 9): which candidate fills which span of steps. A step is a bar or a beat."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints
from beat_trailer.aligner.joins import Joins

NO_CANDIDATE = -1
FLAG_COSTS = np.array([0, np.inf], np.float32)


class Segment(NamedTuple):
    """Steps `start` up to `end`. A fixed one with `NO_CANDIDATE` is left empty, as for a card."""

    start: int
    end: int
    candidate: int


@dataclass(frozen=True)
class Problem:
    scores: Floats
    """Steps by candidates, with minus infinity where a candidate may not be shown."""
    weights: Floats
    """What each step counts for. A span earns the weighted sum, so cutting is not free score."""
    edges: Floats
    """Where each step begins and the last ends, in the unit of `capacity`."""
    capacity: Floats
    """The longest span that each candidate can fill (Eq. 8)."""
    span_bonus: Floats
    """`[j, k]` is paid for a span of `k + 1` steps from `j`; minus infinity forbids it."""
    similarity: Floats
    """Candidates by candidates."""
    too_similar: float
    """Above this, choosing one candidate rules out the other (Eq. 9)."""
    joining: Joins
    price: Floats | float = 0.0
    """What it costs to use each candidate, for any span."""
    sameness_weight: float = 0.0
    sameness_above: float = 1.0
    """Short of that, any two candidates in one alignment cost for similarity above this."""
    fixed: Sequence[Segment] = ()
    histories: int | None = None
    """How many states of a beam may end in the same segment. Where joins count for much, a few
    keep the beam from filling with one dead end."""

    def joined(self, step: int, last: Ints, following: Ints) -> Floats:
        """What `joining` gives, and nothing for a cut from an empty segment."""
        worth = self.joining(step, last, following)
        worth[last == NO_CANDIDATE] = 0
        return worth

    def sameness(self, alike: Floats) -> Floats:
        """What two candidates of this similarity cost for being in one alignment."""
        return self.sameness_weight * np.maximum(alike - self.sameness_above, 0)


class Solution(NamedTuple):
    score: float
    segments: list[Segment]


class _Beam(NamedTuple):
    """The best states that end at one step. Each knows its last segment and the state before."""

    score: Floats
    start: Ints
    parent: Ints
    last: Ints


def bar_dp(problem: Problem, width: int = 50, shortlist: int = 20) -> Solution | None:
    """The best alignment that a beam of `width` at each step finds, or None if it finds none.

    Each span tries the `shortlist` best candidates that fit it and are still available.
    """
    steps, count = len(problem.scores), min(shortlist, problem.scores.shape[1])
    fixed = {segment.start: segment for segment in problem.fixed}
    stops = sorted([*fixed, steps])
    earned = np.multiply(problem.scores, problem.weights[:, None], dtype=np.float32)
    nothing = np.array([NO_CANDIDATE])
    beams = {0: _Beam(np.zeros(1, np.float32), nothing, nothing, nothing)}
    longest = max([problem.span_bonus.shape[1], *(end - start for start, end, _ in problem.fixed)])
    costs, ways = _Costs(problem, width, longest + 1), _Ways(longest, width, count)

    for step in range(steps + 1):
        if step in ways.starts and len((best := ways.best(step, problem.histories)).score):
            beams[step] = best
            costs.carry(step, best)
        if step == steps or not (beam := beams.get(step)):
            continue
        if segment := fixed.get(step):
            pick = np.array([segment.candidate])
            joining = problem.joined(step, beam.last, pick) * (pick != NO_CANDIDATE)
            ways.add(step, segment.end, pick[None], beam.score[:, None] + joining)
            continue
        room = earned[step : stops[bisect_right(stops, step)]]
        ways.add(step, step + 1, *_expand(problem, room, beam, costs, step, count))

    return _trace_back(beams, steps) if steps in beams else None


class _Ways:
    """The ways to each of the next few steps: by where they start, by state and by pick."""

    def __init__(self, longest: int, width: int, count: int) -> None:
        self.longest, self.width = longest, width
        self.scores = np.empty((longest, longest, width, count), np.float32)
        self.picks = np.empty((longest, longest, count), int)
        self.starts: dict[int, list[int]] = defaultdict(list)

    def add(self, step: int, first_end: int, picks: Ints, total: Floats) -> None:
        """`picks` has a row for each end in turn, and `total` is the states by all those picks."""
        states, count = len(total), picks.shape[1]
        partly = (states, count) != self.scores.shape[2:]
        for row, end in enumerate(range(first_end, first_end + len(picks))):
            ring, way = end % self.longest, len(self.starts[end])
            self.starts[end].append(step)
            if partly:
                self.scores[ring, way] = -np.inf
            self.scores[ring, way, :states, :count] = total[:, row * count : (row + 1) * count]
            self.picks[ring, way] = picks[row]

    def best(self, step: int, histories: int | None) -> _Beam:
        starts = np.array(self.starts.pop(step))
        ways = self.scores[step % self.longest, : len(starts)]
        if histories and histories < self.width:
            least = np.partition(ways, -histories, axis=1)[:, -histories, None]
            ways = np.where(ways < least, -np.inf, ways)
        scores = ways.ravel()
        best = scores.argpartition(-self.width)[-self.width :]
        best = best[scores[best] > -np.inf]
        way, parent, column = np.unravel_index(best, ways.shape)
        return _Beam(
            scores[best], starts[way], parent, self.picks[step % self.longest, way, column]
        )


class _Costs:
    """What each candidate costs each state, given its picks: infinity if ruled out (Eq. 9).

    Only the last `reach` steps are kept. Where sameness is free, a flag holds all of that cost.
    """

    def __init__(self, problem: Problem, width: int, reach: int) -> None:
        self.problem, self.width, self.reach = problem, width, reach
        count, kind = len(problem.similarity), np.float32 if problem.sameness_weight else bool
        self.rows = np.zeros((reach * width, count), kind)
        self.views = list(self.rows)
        settled = [each.candidate for each in problem.fixed if each.candidate != NO_CANDIDATE]
        for pick in settled:
            self.rows[0] += self._burden(pick)
        self.burdens = dict.fromkeys([NO_CANDIDATE, *settled], np.zeros(count, kind))

    def least(self, step: int, beam: _Beam) -> Floats:
        """For each candidate, over the states."""
        return self._as_costs(self._at(step, beam).min(axis=0))

    def of(self, step: int, beam: _Beam, picks: Ints) -> Floats:
        """States by picks."""
        return self._as_costs(self._at(step, beam).take(picks, axis=1))

    def carry(self, step: int, beam: _Beam) -> None:
        parents = (beam.start % self.reach * self.width + beam.parent).tolist()
        picks, rows, burdens = beam.last.tolist(), self.views, self.burdens
        burdens.update({pick: self._burden(pick) for pick in set(picks).difference(burdens)})
        own = rows[step % self.reach * self.width :]
        for row, parent, pick in zip(own, parents, picks, strict=False):
            np.add(rows[parent], burdens[pick], row)

    def _at(self, step: int, beam: _Beam) -> np.ndarray:
        return self.rows[step % self.reach * self.width :][: len(beam.score)]

    def _as_costs(self, held: np.ndarray) -> Floats:
        return held if self.problem.sameness_weight else FLAG_COSTS.take(held)

    def _burden(self, pick: int) -> np.ndarray:
        problem, alike = self.problem, self.problem.similarity[pick].astype(np.float32, copy=False)
        ruled_out = alike > problem.too_similar
        ruled_out[pick] = True
        if not problem.sameness_weight:
            return ruled_out
        return problem.sameness(alike) + FLAG_COSTS.take(ruled_out)


def _expand(
    problem: Problem, earned: Floats, beam: _Beam, costs: _Costs, step: int, count: int
) -> tuple[Ints, Floats]:
    """The shortlist of each span, and every state's score with each of those picks (Eq. 6)."""
    bonus = problem.span_bonus[step, : len(earned), None].astype(np.float32)
    worth = earned[: len(bonus)].copy()
    worth[0] -= problem.price
    for span in range(1, len(bonus)):
        worth[span] += worth[span - 1]
    needed = problem.edges[step + 1 : step + 1 + len(bonus)] - problem.edges[step]
    np.putmask(worth, needed[:, None] > problem.capacity, -np.inf)

    picks = (costs.least(step, beam) - worth).argpartition(count - 1, axis=1)[:, :count]
    tried = picks.ravel()
    total = problem.joined(step, beam.last, tried)
    total -= costs.of(step, beam, tried)
    total += (worth[np.arange(len(bonus))[:, None], picks] + bonus).ravel()
    total += beam.score[:, None]
    return picks, total


def _trace_back(beams: dict[int, _Beam], end: int) -> Solution:
    state = int(beams[end].score.argmax())
    score, segments = float(beams[end].score[state]), []
    while end:
        beam = beams[end]
        segments.append(Segment(int(beam.start[state]), end, int(beam.last[state])))
        end, state = int(beam.start[state]), int(beam.parent[state])
    return Solution(score, segments[::-1])
