"""Bar-DP's objective by name: what each segment adds, and what another candidate would."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints
from beat_trailer.aligner.bar_dp import NO_CANDIDATE, Problem, Segment


def summed(terms: Mapping[str, Floats]) -> Floats:
    return np.asarray(sum(terms.values()))


@dataclass(frozen=True)
class Objective:
    """A problem, and the named terms that its two tables are the sums of. They broadcast."""

    problem: Problem
    terms: dict[str, Floats]
    """Of `scores`, wherever a candidate is allowed."""
    spans: dict[str, Floats]
    """Of `span_bonus`."""

    def with_spans(self, spans: dict[str, Floats]) -> "Objective":
        return Objective(replace(self.problem, span_bonus=summed(spans)), self.terms, spans)


class Rivals(NamedTuple):
    """Every candidate in one segment's place, with the rest of the alignment as it is."""

    gains: dict[str, Floats]
    """By how much each term of the whole objective would rise."""
    long_enough: Flags
    allowed: Flags
    twin: Ints
    """The candidate of another segment that each is, or is too similar to, or `NO_CANDIDATE`."""

    @property
    def gain(self) -> Floats:
        """By how much the objective would rise, or minus infinity if it cannot take the place."""
        possible = self.long_enough & self.allowed & (self.twin == NO_CANDIDATE)
        return np.where(possible, summed(self.gains), -np.inf)

    def of(self, candidate: int) -> dict[str, float]:
        return {name: float(gains[candidate]) for name, gains in self.gains.items()}


class Ledger:
    """The accounts of one alignment.

    Its score is `settled`, plus each chosen segment's `context` and `weight` times its `picture`.
    """

    def __init__(self, objective: Objective, segments: Sequence[Segment]) -> None:
        self.objective, self.problem = objective, objective.problem
        self._shown = [each for each in segments if each.candidate != NO_CANDIDATE]
        self._cuts = [(a, b) for a, b in pairwise(self._shown) if a.end == b.start]
        self._fixed = set(self.problem.fixed)
        self.chosen = [each for each in self._shown if each not in self._fixed]

    @property
    def settled(self) -> float:
        """The worth of the cuts between fixed segments, which no choice changes."""
        return sum(
            self.problem.joining(b.start, np.array([a.candidate]), np.array([b.candidate])).item()
            for a, b in self._cuts
            if {a, b} <= self._fixed
        )

    def weight(self, segment: Segment) -> float:
        return float(self.problem.weights[segment.start : segment.end].sum())

    def picture(self, segment: Segment) -> dict[str, float]:
        """The terms of its candidate's score, as weighted means over its steps."""
        weight, earned = self.weight(segment), self._earned(segment).items()
        return {name: float(each[segment.candidate]) / weight for name, each in earned}

    def context(self, segment: Segment) -> dict[str, float]:
        """Its other terms. It has half of what it costs together with another chosen segment."""
        span, shape = (
            (segment.start, segment.end - segment.start - 1),
            self.problem.span_bonus.shape,
        )
        spans = self.objective.spans.items()
        return {name: float(np.broadcast_to(term, shape)[span]) for name, term in spans} | {
            name: -float(each[segment.candidate])
            for name, each in self._costs(segment, shared=0.5).items()
        }

    def rivals(self, segment: Segment) -> Rivals:
        problem, own = self.problem, segment.candidate
        gains = {name: each - each[own] for name, each in self._earned(segment).items()}
        for name, each in self._costs(segment, shared=1).items():
            gains[name] = gains.get(name, 0) + each[own] - each
        twin = np.full(len(problem.similarity), NO_CANDIDATE)
        if len(others := np.array([each.candidate for each in self._shown if each != segment])):
            alike = problem.similarity[others]
            too_alike = alike.max(axis=0) > problem.too_similar
            twin[too_alike] = others[alike.argmax(axis=0)[too_alike]]
            twin[others] = others
        return Rivals(
            gains,
            problem.capacity >= problem.edges[segment.end] - problem.edges[segment.start],
            np.isfinite(problem.scores[segment.start : segment.end].min(axis=0)),
            twin,
        )

    def _earned(self, segment: Segment) -> dict[str, Floats]:
        """By term, what each candidate's picture would earn there."""
        problem, steps = self.problem, slice(segment.start, segment.end)
        return {
            name: problem.weights[steps] @ np.broadcast_to(term, problem.scores.shape)[steps]
            for name, term in self.objective.terms.items()
        }

    def _costs(self, segment: Segment, shared: float) -> dict[str, Floats]:
        """By term, what each candidate would cost there, alone and with the other segments.

        `shared` is how much counts of a cost that it has with a chosen one.
        """
        problem, everyone = self.problem, np.arange(len(self.problem.similarity))
        costs: dict[str, Floats] = defaultdict(lambda: np.zeros(len(everyone)))
        costs["price"] += problem.price
        others = [each for each in self._shown if each != segment]
        shares = {each: 1 if each in self._fixed else shared for each in others}
        alike = problem.similarity[[each.candidate for each in others]]
        costs["sameness"] += np.array(list(shares.values())) @ problem.sameness(alike)
        for before, after in (each for each in self._cuts if segment in each):
            other = after if segment == before else before
            sides = (everyone, np.array([other.candidate]))[:: 1 if segment == before else -1]
            for name, cost in problem.joining.costs(after.start, *sides):
                costs[name] += shares[other] * np.ravel(cost)
        return costs
