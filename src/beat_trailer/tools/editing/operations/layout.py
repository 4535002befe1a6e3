"""The cheapest way to lay a row of slots end to end on the beats, by dynamic programming."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints


class Slot(Protocol):
    """Its methods take arrays of first frames and end frames, and give arrays of that shape."""

    @property
    def longest(self) -> int: ...

    @property
    def drop_cost(self) -> float:
        """What leaving it out costs."""

    def cost(self, first: Ints, end: Ints) -> Floats:
        """Infinite where it cannot lie."""

    def words(self, first: Ints, end: Ints) -> tuple[Ints, Ints] | None:
        """The frames in which no other slot's words may be heard or read, if there are any."""


def lay_out(
    slots: Sequence[Slot], edges: Ints, overhangs: Sequence[int]
) -> list[range | None] | None:
    """The frames of each slot, or None for one left out, so that they cover first edge to last.

    None if they cannot. The cheapest way to an edge may have words that run on and block the next
    slot's. So for each of `overhangs`, the cheapest way whose words end at most that many frames
    after the edge is kept too.
    """
    limits = [np.inf, *overhangs]
    index = np.arange(len(edges))
    cost = np.full((len(edges), len(limits)), np.inf)
    cost[0] = 0
    busy_until = np.zeros(cost.shape, int)
    trail = []
    for slot in slots:
        starts, total, busy = _ways(slot, edges, cost, busy_until)
        total, busy = total.reshape(len(edges), -1), busy.reshape(len(edges), -1)
        overhang = busy - edges[:, None]
        within = [np.where(overhang <= limit, total, np.inf) for limit in limits]
        best = np.stack([each.argmin(axis=1) for each in within], axis=1)
        cost, busy_until = total[index[:, None], best], busy[index[:, None], best]
        length, way = np.divmod(best, len(limits))
        trail.append((starts[index[:, None], length], way))
    if not np.isfinite(cost[-1, 0]):
        return None

    placed: list[range | None] = []
    end, kept = len(edges) - 1, 0
    for came_from, way in reversed(trail):
        start, kept = int(came_from[end, kept]), int(way[end, kept])
        placed.append(range(edges[start], edges[end]) if start < end else None)
        end = start
    return placed[::-1]


def _ways(slot: Slot, edges: Ints, cost: Floats, busy_until: Ints) -> tuple[Ints, Floats, Ints]:
    """Every way to end this slot on each edge: its first edge, its cost, and when its words end.

    The axes are the end edge, the length in edges, which is 0 for leaving it out, and the kept way
    that it follows.
    """
    index = np.arange(len(edges))
    reach = (np.searchsorted(edges, edges + slot.longest, "right") - 1 - index).max()
    starts = index[:, None] - np.arange(reach + 1)
    too_early, starts = starts < 0, starts.clip(0)
    first, end = np.broadcast_arrays(edges[starts], edges[:, None])
    own = np.where(too_early, np.inf, slot.cost(first, end))
    own[:, 0] = slot.drop_cost
    total, busy = cost[starts] + own[..., None], busy_until[starts]
    if words := slot.words(first, end):
        begins, ends = (each[:, 1:, None] for each in words)
        total[:, 1:][(begins < busy[:, 1:]) | (ends > edges[-1])] = np.inf
        busy[:, 1:] = ends
    return starts, total, busy
