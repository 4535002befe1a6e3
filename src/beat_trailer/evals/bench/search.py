"""Fusion and Bar-DP against the paper's Algorithm 1 in plain Python, at the paper's sizes."""

import timeit
from itertools import pairwise

import numpy as np

from beat_trailer.aligner.arrays import unit
from beat_trailer.aligner.bar_dp import Problem, Segment, Solution, bar_dp
from beat_trailer.aligner.fusion import fuse, fusion_terms
from beat_trailer.aligner.joins import Joins
from beat_trailer.aligner.rhythm import cut_bonus
from beat_trailer.evals.algorithm_one import ETA, algorithm_one
from beat_trailer.evals.bench.timing import Ratio
from beat_trailer.tools.editing.presets import PAPER

BARS, SHOTS, LONGEST = 60, 1500, 5


def race() -> Ratio:
    random = np.random.default_rng(0)
    alignment = random.normal(size=(BARS, SHOTS))
    dynamics, importance = random.random((2, SHOTS))
    energy, bar_s = np.linspace(0, 1, BARS), np.full(BARS, 2.0)
    shot_s = bar_s[0] + random.exponential(3, SHOTS)
    features = unit(random.normal(size=(SHOTS, 64))).astype(np.float32)
    similarity = features @ features.T

    weights = PAPER.weights.energy, PAPER.weights.importance

    def build_problem() -> Problem:
        return Problem(
            scores=fuse(
                fusion_terms(alignment, energy, dynamics, importance, *weights),
                np.ones(SHOTS, bool),
            ),
            weights=np.ones(BARS),
            edges=np.r_[0, bar_s.cumsum()],
            capacity=shot_s / ETA,
            span_bonus=cut_bonus(energy, LONGEST),
            similarity=similarity,
            too_similar=0.8,
            joining=Joins(similarity),
        )

    problem = build_problem()
    lists = [each.tolist() for each in (problem.scores, bar_s, shot_s, energy, similarity)]
    ours, printed = bar_dp(problem), algorithm_one(*lists)
    assert isinstance(ours, Solution)
    scores = [_objective(problem, each.segments) for each in (ours, printed)]
    return Ratio(
        work=f"Fusion and Bar-DP, {BARS} bars by {SHOTS} shots",
        seconds=min(timeit.repeat(lambda: bar_dp(build_problem()), number=1, repeat=25)),
        against="Algorithm 1 in plain Python, given its scores",
        against_seconds=min(timeit.repeat(lambda: algorithm_one(*lists), number=1, repeat=5)),
        remark=f"they score {scores[0]:.1f} and {scores[1]:.1f} on Bar-DP's objective",
    )


def _objective(problem: Problem, segments: list[Segment]) -> float:
    """Algorithm 1's spans can overlap, so each is taken to end where the next begins."""
    starts = [*(each.start for each in segments), BARS]
    total, last = 0.0, np.array([-1])
    for (start, end), segment in zip(pairwise(starts), segments, strict=True):
        shot = np.array([segment.candidate])
        total += problem.scores[start:end, shot].sum() + problem.span_bonus[start, end - start - 1]
        total, last = total + problem.joining(start, last, shot).item(), shot
    return total
