"""Which spans of steps a clip may cover, and what each is worth."""

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.aligner.rhythm import cut_bonus, pace_cost, span_sums
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.planning.plan import Plan
from beat_trailer.tools.editing.presets import Weights

LONGEST_BARS = 5
LONGEST_S = 9.0
NEEDLESS_CUT_COST = 100.0
"""More than any choice of takes can make up for."""


def span_terms(plan: Plan, weights: Weights) -> dict[str, Floats]:
    """By name, what is paid at `[j, k]` for a clip of `k + 1` steps from step `j`, or at `[j, 0]`
    for any clip from there."""
    steps, cut = plan.steps, plan.cut
    lengths_s = np.array([cut.rate.seconds(step.frames) for step in steps])
    bars = np.array([step.bar for step in steps])
    longest = min(LONGEST_BARS * np.bincount(bars).max(), int(LONGEST_S / np.median(lengths_s)) + 1)
    energy, accent = np.array([(step.energy, step.accent) for step in steps]).T
    # A clip of a beat or two has to start off the downbeat, so there it costs less.
    off_downbeat = np.array([weights.off_downbeat[step.stress] for step in steps])
    cut_here = weights.accent * accent - off_downbeat * np.minimum(plan.wanted_s, 1.5)
    starts, needless = np.array([step.at_frame for step in steps]), np.zeros(len(steps))
    for gap in (gap for gap in cut.gaps if gap.one_clip):
        needless += (gap.at_frame < starts) & (starts < gap.end_frame)
    frames = span_sums(np.array([step.frames for step in steps], float), longest)
    act_starts = {act.at_frame for act in cut.acts}
    opens_act = np.array([step.at_frame in act_starts for step in steps], float)
    least_s, most_s = plan.limits or (np.zeros(len(steps)), np.full(len(steps), np.inf))
    return {
        "cutting": cut_bonus(energy, longest),
        "beat": cut_here[:, None],
        "pace": -weights.pace * pace_cost(lengths_s, plan.wanted_s, longest),
        "phrasing": weights.phrase * in_phrase(plan, longest),
        "scrap": -NEEDLESS_CUT_COST * (needless[:, None] + (frames < shortest_clip(cut.rate))),
        "flash": -weights.flash * (frames < least_s[:, None] * cut.rate.fps),
        "stall": -weights.stall * (frames > most_s[:, None] * cut.rate.fps),
        "across acts": -weights.across_acts * (span_sums(opens_act, longest) > opens_act[:, None]),
    }


def in_phrase(plan: Plan, longest: int) -> Floats:
    """`[j, k]` is 1 where the phrasing has a slot of `k + 1` steps from step `j`."""
    exact = np.zeros((len(plan.steps), longest))
    for start, end in (*plan.slots, *plan.other_slots):
        exact[start, end - start - 1 : end - start] = 1
    return exact


def one_a_bar(plan: Plan) -> Floats:
    """The rigid mapping that Bar-DP replaces: no span crosses a downbeat, and none stops short."""
    downbeat = np.array([step.stress == "downbeat" for step in plan.steps], float)
    longest = np.bincount([step.bar for step in plan.steps]).max()
    inside = span_sums(downbeat, longest) == downbeat[:, None]
    return np.where(inside, -NEEDLESS_CUT_COST, -np.inf)
