from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beat_trailer.aligner.arrays import unit
from beat_trailer.aligner.bar_dp import NO_CANDIDATE, Problem, Segment, bar_dp
from beat_trailer.aligner.demand import prices
from beat_trailer.aligner.fusion import fuse, fusion_terms
from beat_trailer.aligner.joins import Joins
from beat_trailer.aligner.ledger import Ledger, Objective
from beat_trailer.aligner.rhythm import cut_bonus, pace_cost
from beat_trailer.tools.editing.presets import PAPER

seeds = st.integers(0, 10_000)


def random_problem(seed, steps, candidates, longest=3):
    rng = np.random.default_rng(seed)
    features = unit(rng.normal(size=(candidates, 4)))
    lengths = rng.uniform(0.5, 1.5, steps)
    slot = int(rng.integers(steps))
    return Problem(
        scores=np.where(
            rng.random(candidates) < 0.15, -np.inf, rng.normal(size=(steps, candidates))
        ),
        weights=lengths,
        edges=np.r_[0, lengths.cumsum()],
        capacity=rng.uniform(1, 4, candidates),
        span_bonus=cut_bonus(rng.random(steps), longest),
        similarity=features @ features.T,
        too_similar=0.8,
        price=rng.random(candidates),
        sameness_weight=0.7 * (seed % 3 > 0),
        sameness_above=0.1,
        joining=Joins(
            features @ features.T,
            smooth_above=0.2,
            stutter_weight=2,
            stutter_above=0.5,
            story_position=rng.random(candidates),
            order_weight=rng.random(steps),
            scene=rng.integers(3, size=candidates),
            scene_weight=0.4,
            reversal_weight=rng.random(steps),
        ),
        fixed=[Segment(slot, slot + 1, int(rng.integers(-1, 2)))][: seed % 2],
    )


def alignments(problem, step=0, chosen=()):
    """Every alignment that keeps the constraints, written without the search's arrays."""
    steps, candidates = problem.scores.shape
    fixed = {segment.start: segment for segment in problem.fixed}
    if step == steps:
        yield chosen
    elif step in fixed:
        yield from alignments(problem, fixed[step].end, (*chosen, fixed[step]))
    else:
        taken = [s.candidate for s in (*chosen, *problem.fixed) if s.candidate != NO_CANDIDATE]
        for end in range(step + 1, min(step + problem.span_bonus.shape[1], steps) + 1):
            for pick in range(candidates):
                if (
                    not any(step < start < end for start in fixed)
                    and problem.edges[end] - problem.edges[step] <= problem.capacity[pick]
                    and np.isfinite(problem.scores[step:end, pick]).all()
                    and all(problem.similarity[pick, other] <= 0.8 for other in taken)
                ):
                    yield from alignments(problem, end, (*chosen, Segment(step, end, pick)))


def objective(problem, segments):
    total, joins = 0.0, problem.joining
    for start, end, pick in set(segments) - set(problem.fixed):
        total += problem.weights[start:end] @ problem.scores[start:end, pick]
        total += problem.span_bonus[start, end - start - 1] - problem.price[pick]
    picks = [each.candidate for each in segments if each.candidate != NO_CANDIDATE]
    sameness = sum(max(problem.similarity[a, b] - 0.1, 0) for a, b in combinations(picks, 2))
    total -= problem.sameness_weight * sameness
    for (_, _, before), (start, _, after) in pairwise(segments):
        if NO_CANDIDATE not in (before, after):
            total -= 0.3 * max(0.2 - problem.similarity[before, after], 0)
            total -= 2 * max(problem.similarity[before, after] - 0.5, 0)
            back = max(joins.story_position[before] - joins.story_position[after], 0)
            apart = abs(joins.scene[before] - joins.scene[after])
            total -= joins.order_weight[start] * back**0.5
            total -= joins.reversal_weight[start] * (apart <= 1 and back > 0)
            total -= 0.4 * (apart > 0)
    return total


@given(seeds, st.integers(1, 4), st.integers(2, 6))
def test_a_wide_beam_equals_brute_force(seed, steps, candidates):
    problem = random_problem(seed, steps, candidates)
    best = max((objective(problem, each) for each in alignments(problem)), default=None)
    solution = bar_dp(problem, width=2000, shortlist=candidates)
    if best is None:
        assert solution is None
    else:
        assert solution.score == pytest.approx(best, abs=1e-5)
        assert objective(problem, solution.segments) == pytest.approx(best, abs=1e-5)


@given(seeds, st.integers(1, 4), st.integers(2, 6))
def test_the_ledger_sums_to_the_score_and_knows_what_any_exchange_gains(seed, steps, candidates):
    problem = random_problem(seed, steps, candidates)
    if not (solution := bar_dp(problem)):
        return
    terms = {"all": np.nan_to_num(problem.scores, neginf=0)}
    ledger = Ledger(Objective(problem, terms, {"span": problem.span_bonus}), solution.segments)
    totals = [
        ledger.weight(each) * ledger.picture(each)["all"] + sum(ledger.context(each).values())
        for each in ledger.chosen
    ]
    assert ledger.settled + sum(totals) == pytest.approx(solution.score, abs=1e-5)
    possible = set(alignments(problem))
    for segment in ledger.chosen:
        for pick, gain in enumerate(ledger.rivals(segment).gain):
            other = tuple(
                x._replace(candidate=pick) if x == segment else x for x in solution.segments
            )
            worth = objective(problem, other) if other in possible else -np.inf
            assert solution.score + gain == pytest.approx(worth, abs=1e-5)


@given(seeds)
def test_a_narrow_beam_keeps_every_constraint(seed):
    problem = replace(random_problem(seed, 16, 200, longest=5), too_similar=0.9)
    segments = bar_dp(problem, width=4, shortlist=3).segments
    assert [s.start for s in segments] == [0, *(s.end for s in segments[:-1])]
    assert segments[-1].end == 16
    assert set(problem.fixed) <= set(segments)
    for start, end, pick in set(segments) - set(problem.fixed):
        assert problem.edges[end] - problem.edges[start] <= problem.capacity[pick]
        assert np.isfinite(problem.scores[start:end, pick]).all()
    picks = [s.candidate for s in segments if s.candidate != NO_CANDIDATE]
    assert all(problem.similarity[a, b] <= 0.9 for a, b in combinations(picks, 2))
    assert bar_dp(problem, width=4, shortlist=3).segments == segments


def test_few_histories_keep_a_narrow_beam_out_of_a_dead_end():
    scores = np.zeros((3, 8))
    scores[0, :4], scores[1, 4], scores[1, 5], scores[2, 6] = 1, 3, 2, 1
    joins = np.zeros((8, 8))
    joins[4] = -9
    problem = Problem(
        scores=scores,
        weights=np.ones(3),
        edges=np.arange(4.0),
        capacity=np.ones(8),
        span_bonus=np.zeros((3, 1)),
        similarity=np.eye(8),
        too_similar=0.8,
        joining=lambda step, last, following: joins[last[:, None], following],
    )
    scores[0, :4] += np.arange(4) / 100
    assert bar_dp(problem, width=3).segments[1].candidate == 4
    assert bar_dp(replace(problem, histories=1), width=3).segments[1].candidate == 5


def test_clip_lengths_follow_the_wanted_pace():
    lengths = np.full(24, 0.5)
    problem = Problem(
        scores=np.zeros((24, 30)),
        weights=lengths,
        edges=np.r_[0, lengths.cumsum()],
        capacity=np.full(30, 9.0),
        span_bonus=-pace_cost(lengths, np.repeat([4.0, 1.0], [16, 8]), 10),
        similarity=np.eye(30),
        too_similar=0.8,
        joining=Joins(np.eye(30), smooth_above=0),
    )
    assert [s.end - s.start for s in bar_dp(problem).segments] == [8, 8, 2, 2, 2, 2]


def test_prices_save_a_candidate_for_the_step_that_needs_it_most():
    worth = np.array([[2.0, 1.5, 0.0], [3.0, 0.0, 0.0]])
    assert (worth - prices(worth, np.ones(2))).argmax(axis=1).tolist() == [1, 0]


def test_the_cut_bonus_has_the_papers_two_values():
    assert cut_bonus(np.array([1.0, 0.0]), 1)[:, 0] == pytest.approx([0.85, -0.15])


def test_quiet_bars_prefer_still_shots_and_the_mask_is_absolute():
    weights = PAPER.weights.energy, PAPER.weights.importance
    energy, dynamics = np.array([0.0, 1.0]), np.arange(3.0)
    terms = fusion_terms(np.zeros((2, 3)), energy, dynamics, np.zeros(3), *weights)
    assert fuse(terms, np.array([True, True, True])).argmax(axis=1).tolist() == [0, 2]
    assert np.isneginf(fuse(terms, np.array([False, True, True]))[:, 0]).all()
