"""Choosing where a crop lies, and how it moves."""

from collections.abc import Sequence

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.render import parabola
from beat_trailer.tools.delivery.framing.heads import Head
from beat_trailer.tools.delivery.framing.interest import Maps

PLACES = np.linspace(0, 1, 49)
"""Where a crop may lie, from one end of its travel to the other."""
PLAIN_HEAD = (0.1, 0.33)
"""Between these weights a head goes from a likely mistake, which is ignored, to a sure one."""
RIVAL_POWER = 2
"""A head counts by this power of its weight beside the weightiest, so that one is chosen."""
HALVING = 1.2
"""What it costs to cut through a face, against the gain of centring it."""
MOVING, TRAVEL, BENDING, TURNING = 0.04, 0.015, 0.025, 0.07
"""What a move costs at all, for each width of the crop that it covers, for each that it leaves a
steady pace by, and for each that it goes back by. A well-framed subject gains about 1."""
SHORTFALL, FAINT = 0.5, 0.15
"""What a place costs for each point that it scores under a moment's best, and the score of a
subject so faint that to lose it matters little."""
FASTEST = 1.5
"""In widths of the crop a second."""


def framing_of(profile: Maps, share: float) -> Maps:
    """For each of `PLACES`, how much of the mass along the picture is well inside the crop."""
    along = (np.arange(profile.shape[-1]) + 0.5) / profile.shape[-1]
    return np.asarray(profile @ _centred((along - _centres(share)[:, None]) / share, 0.75).T)


def framing_of_heads(heads: Sequence[Head], share: float, axis: int) -> Maps:
    """For each of `PLACES`, what the heads gain by being inside, less the cost of halved faces."""
    scores, centres = np.zeros(len(PLACES)), _centres(share)
    most = max((head.weight for head in heads), default=0)
    for head in heads:
        low, high = head.low[axis], head.high[axis]
        inside = np.minimum(high, centres + share / 2) - np.maximum(low, centres - share / 2)
        inside = np.clip(inside / min(high - low, share), 0, 1)
        # A face at the picture's edge can come no nearer to the crop's centre.
        off_centre = (np.clip(head.centre[axis], centres[0], centres[-1]) - centres) / share
        held = 0.5 * inside + 0.5 * _centred(off_centre, 0.6)
        halved = head.facing * 4 * inside * (1 - inside)
        rank = head.weight / most
        scores += np.interp(most, PLAIN_HEAD, [0, 1]) * (
            rank**RIVAL_POWER * held - HALVING * rank * halved / 2
        )
    return scores


def best_path(scores: Maps, moments: Maps, say: Maps, share: float, seconds: float) -> Floats:
    """Which of `PLACES` a crop is at, at its clip's start, middle and end.

    `scores` has a row for each moment, and a column for each place, and `say` a weight for each
    moment. The crop holds still or makes one smooth move, as an operator's would: a crop that
    hunts is worse than one a little off.
    """
    knots = np.indices((len(PLACES),) * 3).reshape(3, -1)
    paths = np.rint(np.array([parabola(each) for each in moments]) @ knots).astype(int)
    # To lose the subject at one moment is worse than to frame it a little less well at all.
    missed = scores.max(1, keepdims=True) - scores
    lost = missed / (scores.max(1, keepdims=True).clip(0) + FAINT)
    costs = SHORTFALL * missed + lost.clip(0, 1.5) ** 2
    merit = -say / say.sum() @ np.take_along_axis(costs, paths.clip(0, len(PLACES) - 1), axis=1)
    start, middle, end = widths = PLACES[knots] * (1 - share) / share
    bend, travel = np.abs(middle - (start + end) / 2), np.abs(end - start)
    # A parabola that bends by more than a quarter of its travel goes back on itself.
    merit -= TURNING * np.maximum(bend - travel / 4, 0) + BENDING * bend + TRAVEL * travel
    merit -= MOVING * (np.ptp(widths, axis=0) > 0) + 1e-6 * np.abs(PLACES[knots[1]] - 0.5)
    merit[travel + 2 * bend > FASTEST * seconds] = -np.inf
    return np.asarray(PLACES[knots[:, merit.argmax()]])


def _centres(share: float) -> Maps:
    return share / 2 + PLACES * (1 - share)


def _centred(off_centre: Maps, reach: float) -> Maps:
    """From 1 at the crop's centre to 0 at `reach` widths from it."""
    return np.asarray(np.cos(np.clip(off_centre / reach, -1, 1) * np.pi / 2) ** 2)
