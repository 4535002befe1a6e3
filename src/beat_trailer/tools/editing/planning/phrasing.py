"""The rhythm of the cutting, laid out before any shot is chosen.

A phrase opens on a held shot, goes on in a run, and ends in a burst that leads into the next hit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, runs
from beat_trailer.aligner.rhythm import pace_cost, span_sums
from beat_trailer.messages.cut import Cut
from beat_trailer.tools.editing.grid import edges_of, shortest_clip, wanted_lengths
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.plan import Limits, Plan
from beat_trailer.tools.editing.presets import Phrasing

SAME_LENGTH_S = 0.06
FEWEST_SLOTS = 6
"""With fewer, no rhythm is a metronome."""
HELD_BEATS, LONGEST_BEATS, SLOWEST_BEAT_S = 5.1, 6.2, 1.2
"""On slow music a held shot must be longer, to stand out from clips of one beat. It has more
than `HELD_BEATS` only where variety needs that."""
MISFIT_COST = 100.0
TOO_SHORT_COST = 20.0
"""For a slot under its footage's limit. Variety pays this last of all, and never `MISFIT_COST`."""

Slots = list[tuple[int, int]]
"""The first and end step of each."""


class Variety(NamedTuple):
    """How far a cut is from a metronome."""

    spread: float
    """The deviation of its clips' lengths, over their mean."""
    commonest: float
    """The share of its clips that have the commonest length."""

    def shortfall(self, phrasing: Phrasing, leeway: float = 0.0) -> float:
        """0 if it is varied enough."""
        flat, even = phrasing.least_spread - self.spread, self.commonest - phrasing.most_alike
        return max(flat - leeway, 0) + max(even - leeway, 0)


def variety(lengths_s: Sequence[float]) -> Variety:
    lengths = np.sort(lengths_s)
    low, high = np.searchsorted(lengths, [lengths - SAME_LENGTH_S, lengths + SAME_LENGTH_S])
    return Variety(float(lengths.std() / lengths.mean()), float((high - low).max() / len(lengths)))


def phrased(plan: Plan, phrasing: Phrasing, limits: Limits | None = None) -> Plan:
    """The plan with its gaps divided into slots, each step wanting the length of its own.

    In a cut that is mostly gaps, they are varied enough unless the user has asked for a pace.
    """
    cut, cost = plan.cut, _span_costs(plan, phrasing, limits)
    edges_s = np.array([cut.rate.seconds(edge) for edge in edges_of(plan.steps)])
    whole, free = _undivided(plan, phrasing)
    slots = [slot for first, end in runs(free).tolist() for slot in _division(cost, first, end)]
    settled_s = [cut.rate.seconds(clip.frames) for clip in cut.clips]
    settled_s += [edges_s[end] - edges_s[start] for start, end in whole]

    def shortfall(slots: Slots) -> float:
        lengths_s = (edges_s[end] - edges_s[start] for start, end in slots)
        return variety([*settled_s, *lengths_s]).shortfall(
            phrasing, 0 if limits else -phrasing.margin
        )

    if cut.mostly_gaps and not cut.rules.paces and len(slots) >= FEWEST_SLOTS:
        slots = _varied(slots, cost, shortfall)
    slots, wanted_s = sorted([*whole, *slots]), plan.wanted_s.copy()
    for start, end in slots:
        wanted_s[start:end] = edges_s[end] - edges_s[start]
    other_slots = [*_later_ends(plan, slots, phrasing), *_exchanged(plan, slots, edges_s)]
    if limits:
        limits = Limits(
            np.minimum(limits.least_s, wanted_s) - SAME_LENGTH_S,
            np.maximum(phrasing.longest_s, wanted_s) + SAME_LENGTH_S,
        )
    return replace(plan, wanted_s=wanted_s, slots=slots, other_slots=other_slots, limits=limits)


def _exchanged(plan: Plan, slots: Slots, edges_s: Floats) -> Iterator[tuple[int, int]]:
    """Neighbours of one part with their lengths exchanged, so that a held shot can be either."""
    parts = {frames.start for _, frames in placed_parts(plan.cut)}
    for (start, edge), (first, end) in pairwise(slots[1:]):
        brisk = min(edges_s[edge] - edges_s[start], edges_s[end] - edges_s[first]) < 1
        if parts and edge == first and not brisk and plan.steps[edge].at_frame not in parts:
            yield from pairwise((start, start + end - first, end))


def _later_ends(plan: Plan, slots: Slots, phrasing: Phrasing) -> Iterator[tuple[int, int]]:
    """Shorter slots for the last image, and those that take up the steps it leaves."""
    cut = plan.cut
    for (before, edge), (first, end) in pairwise(slots):
        if edge == first and plan.steps[end - 1].end_frame == cut.hit_frame:
            for start in range(first + 1, end):
                held_s = cut.rate.seconds(cut.hit_frame - plan.steps[start].at_frame)
                if held_s >= phrasing.shortest_last_image_s:
                    yield from ((before, start), (start, end))


def last_image_frame(cut: Cut, phrasing: Phrasing, room_s: float = np.inf) -> int:
    """The beat on which the held image before the title begins. It is later where the outline
    says so, or where its best shot has `room_s` for no more."""
    held_s = min(phrasing.last_image_s, cut.rate.seconds(cut.hit_frame) / 8)
    for part, frames in placed_parts(cut):
        if part.name == "last image":
            room_s = min(room_s, cut.rate.seconds(cut.hit_frame - frames.start + 1))
    lasts_s = {x.at_frame: cut.rate.seconds(cut.hit_frame - x.at_frame) for x in cut.steps}
    fitting = [at for at, s in lasts_s.items() if phrasing.shortest_last_image_s <= s <= room_s]
    wanted = cut.hit_frame - cut.rate.frame(held_s)
    leeway = cut.rate.frame(held_s / 8)
    usual = min(
        cut.steps, key=lambda step: abs(step.at_frame - wanted) + leeway * (step.stress == "beat")
    ).at_frame
    return max(usual, min(fitting, default=usual))


def _hits(cut: Cut, phrasing: Phrasing) -> list[int]:
    """The frames between phrases: acts, and within a long act the downbeats that hit hardest."""
    last, length = last_image_frame(cut, phrasing), cut.rate.frame(phrasing.phrase_s)
    hits = sorted({0, last, *(act.at_frame for act in cut.acts if act.at_frame < last)})
    for first, end in list(pairwise(hits)):
        for wanted in np.linspace(first, end, max(round((end - first) / length), 1) + 1)[1:-1]:
            fits = {
                step.at_frame: step.accent
                + 2 * (step.energy - before.energy)
                + (step.stress == "downbeat")
                - 4 * abs(step.at_frame - wanted) / length
                for before, step in pairwise(cut.steps)
            }
            hits.append(max(fits, key=fits.__getitem__))
    return sorted(set(hits))


def _contour(plan: Plan, phrasing: Phrasing) -> Floats:
    """For each step, the octaves by which a clip there is longer than those of a run.

    A card on black ends a phrase as a hit does. No burst hurries the outline's set-up, or the
    reaction to its obstacle.
    """
    cut, octaves = plan.cut, np.zeros(len(plan.steps))
    middles = np.array([step.at_frame + step.frames / 2 for step in plan.steps])
    run = wanted_lengths(cut, plan.steps, phrasing.tempo) * cut.rate.fps
    beat = np.median([step.frames for step in cut.steps])
    cards = [edge for black in plan.black for edge in (black.at_frame, black.end_frame)]
    for first, end in pairwise(sorted({*_hits(cut, phrasing), *cards})):
        if first and cut.rate.seconds(end - first) < phrasing.shortest_phrase_s:
            continue
        inside, act = (first <= middles) & (middles < end), cut.act_at(first)
        burst = phrasing.burst_clips[act] * np.maximum(run * 2**phrasing.burst_octaves, beat)
        bursts = inside & (end - middles < np.minimum(burst, 0.4 * (end - first)))
        octaves[inside & (middles - first < run * 2**phrasing.held_octaves)] = phrasing.held_octaves
        octaves[bursts] = phrasing.burst_octaves
    for part, frames in placed_parts(cut):
        inside = (frames.start <= middles) & (middles < frames.stop) & ~plan.blank
        if part.name in ("who", "want"):
            octaves[inside] = octaves[inside].clip(0)
        elif part.name == "obstacle" and inside.any():
            held = cut.rate.frame(phrasing.reaction_s)
            reacts = inside & (middles > middles[inside].max() + beat / 2 - held)
            octaves[reacts] = np.maximum(octaves, np.log2(held / run))[reacts]
    return octaves


def _span_costs(plan: Plan, phrasing: Phrasing, limits: Limits | None) -> Floats:
    """`[j, k]` is the cost of a slot of `k + 1` steps from `j`: for its distance from the wanted
    length, for starting on a weak beat, for running across a hit or into another part, and for
    breaking the limits."""
    cut, steps = plan.cut, plan.steps
    wanted_s = wanted_lengths(cut, steps, phrasing.tempo) * 2 ** _contour(plan, phrasing)
    if limits:
        wanted_s = np.maximum(np.minimum(wanted_s, limits.most_s), limits.least_s)
    lengths_s = np.array([cut.rate.seconds(step.frames) for step in steps])
    beat_s = min(float(np.median(lengths_s)), SLOWEST_BEAT_S)
    longest_s = max(phrasing.longest_s, wanted_s.max(), LONGEST_BEATS * beat_s)
    longest = int(longest_s / np.median(lengths_s)) + 2
    span_s = span_sums(lengths_s, longest)
    # Weighted by time, or one long clip would always be cheaper than several.
    cost = pace_cost(lengths_s, wanted_s, longest) * (1 + span_sums(lengths_s / wanted_s, longest))
    weak = np.array([phrasing.weak_beat[step.stress] - 0.1 * step.accent for step in steps])
    cost += (weak * np.minimum(wanted_s, 1.5))[:, None]
    shortest_s = cut.rate.seconds(shortest_clip(cut.rate) - 0.5)
    cost += MISFIT_COST * ((span_s < shortest_s) | (span_s > longest_s))
    held_s = np.maximum(max(phrasing.longest_s, HELD_BEATS * beat_s), wanted_s)
    cost += phrasing.stall * (span_s > held_s[:, None] + SAME_LENGTH_S)
    for part, frames in placed_parts(cut):
        if part.name in ("want", "obstacle"):
            inside = np.array([step.at_frame in frames for step in steps])
            too_long = span_s > max(phrasing.longest_told_s, wanted_s[inside].min(initial=np.inf))
            cost += 0.9 * MISFIT_COST * (inside[:, None] & too_long)
    if limits:
        most_s = np.max([limits.most_s, limits.least_s + beat_s, 1.6 * limits.least_s], 0)[:, None]
        cost += TOO_SHORT_COST * (span_s < limits.least_s[:, None] - SAME_LENGTH_S)
        cost += 0.9 * MISFIT_COST * (span_s > most_s)
    breaks = [*_hits(cut, phrasing), *(frames.start for _, frames in placed_parts(cut))]
    hits = np.isin([step.at_frame for step in steps], breaks).astype(float)
    cost += phrasing.across_hit * (span_sums(hits, longest) > hits[:, None])
    return np.nan_to_num(cost, nan=np.inf, posinf=np.inf)


def _undivided(plan: Plan, phrasing: Phrasing) -> tuple[Slots, Flags]:
    """The slots that are one clip whatever the pace, and the open steps that they leave."""
    cut, free, whole = plan.cut, plan.open.copy(), []
    starts = np.array([step.at_frame for step in plan.steps])
    decay, last = starts >= cut.hit_frame, starts >= last_image_frame(cut, phrasing)
    held = last & ~decay
    stretches = [*(plan.under(gap) for gap in cut.gaps if gap.one_clip), decay]
    for stretch in [*stretches, *([held] if free[held].all() else [])]:
        whole += [(first, end) for first, end in runs(free & stretch).tolist()]
        free &= ~stretch
    return whole, free


def _division(cost: Floats, first: int, end: int) -> Slots:
    """The cheapest spans that tile these steps."""
    best, before = np.zeros(end + 1), np.zeros(end + 1, int)
    for stop in range(first + 1, end + 1):
        starts = np.arange(max(first, stop - cost.shape[1]), stop)
        totals = best[starts] + cost[starts, stop - starts - 1]
        best[stop], before[stop] = totals.min(), starts[totals.argmin()]
    edges = [end]
    while edges[-1] > first:
        edges.append(int(before[edges[-1]]))
    return list(pairwise(edges[::-1]))


def _varied(slots: Slots, cost: Floats, shortfall: Callable[[Slots], float]) -> Slots:
    """The slots after as few and as cheap changes as leave no shortfall, or none that helps."""

    def price(slots: Slots) -> float:
        fit = all(end - start <= cost.shape[1] for start, end in slots)
        return sum(cost[start, end - start - 1] for start, end in slots) if fit else np.inf

    while missing := shortfall(slots):
        best, most = None, 0.0
        for old, new in _changes(slots):
            if (paid := price(new) - price(slots[old])) < MISFIT_COST / 2:
                changed = [*slots[: old.start], *new, *slots[old.stop :]]
                if (gain := (missing - shortfall(changed)) / (max(paid, 0) + 0.3)) > most + 1e-9:
                    best, most = changed, gain
        if best is None:
            break
        slots = best
    return slots


def _changes(slots: Slots) -> Iterator[tuple[slice, Slots]]:
    """Some slots, and others for the same steps: a step split off, a cut moved or one dropped."""
    for index, (start, end) in enumerate(slots):
        if end - start > 1:
            yield slice(index, index + 1), [(start, end - 1), (end - 1, end)]
        if index + 1 < len(slots) and slots[index + 1][0] == end:
            pair, stop = slice(index, index + 2), slots[index + 1][1]
            yield pair, [(start, stop)]
            for edge in (end - 1, end + 1):
                if start < edge < stop:
                    yield pair, [(start, edge), (edge, stop)]
