"""A row's entries, and what may be added between them, as slots for the layout."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints
from beat_trailer.messages.cut import Card, Clip, Cut, Placed
from beat_trailer.tools.editing.grid import edges_of, shortest_clip
from beat_trailer.tools.editing.operations.entries import SCRAP_S, Entry

OFF_BEAT_COST = 8.0
FILLER_COST_A_SECOND = 0.3
DECAY_STEP_S = 0.1
MOST_GROWTH_S = 10.0
"""No clip is made longer than it wants to be by more than this."""


class Grid:
    """Where a slot may begin or end: the beats, and the edges that `kept` has between them.

    After the last hit there are no beats. With `in_decay`, there is an edge every `DECAY_STEP_S`.
    `by_stress` is what a cut costs on each kind of beat, where that is not nothing.
    """

    def __init__(
        self, cut: Cut, kept: Sequence[Entry], in_decay: bool, by_stress: Mapping[str, float]
    ) -> None:
        self.rate, self.hit_frame = cut.rate, cut.hit_frame
        beats = [*edges_of(cut.steps), cut.frames]
        decay = range(cut.hit_frame, cut.frames, max(cut.rate.frame(DECAY_STEP_S), 1))
        own = {min(edge, cut.frames) for entry in kept for edge in _edges(entry.item)}
        self.edges = np.array(sorted({*beats, *own, *(decay if in_decay else ())}))
        self._off_beat = np.full(cut.frames + 1, inf)
        self._off_beat[beats] = 0
        for step in cut.steps[1:]:
            # The pictures on both sides of a cut pay for it.
            self._off_beat[step.at_frame] = by_stress.get(step.stress, 0) / 2
        # Where only cards changed after the last hit, no picture may.
        self._cuts = {edge for edge in own if edge < cut.hit_frame}
        self._cuts |= {edge for entry in kept if entry.is_picture for edge in _edges(entry.item)}

    def cost(self, edge: Ints, allowed: Collection[int] | None = None, own: int = 0) -> Floats:
        """Of a picture that begins or ends on these edges.

        Its `own` edge is free, and a beat nearly so. Of the other edges that the cut had, those
        that are `allowed`, by default all, cost `OFF_BEAT_COST`.
        """
        costs = self._off_beat.copy()
        others = list(self._cuts if allowed is None else self._cuts.intersection(allowed))
        costs[others] = np.minimum(costs[others], OFF_BEAT_COST)
        if own in self._cuts:
            costs[own] = 0
        return costs[edge]


def _edges(item: Placed) -> tuple[int, int]:
    return item.at_frame, item.end_frame


class Filler(NamedTuple):
    """On what terms the layout may add time that no entry asked for."""

    price: float
    longest_s: float
    scrap: float = 0.0
    """Added to the price of one shorter than `SCRAP_S`."""


@dataclass(frozen=True)
class FillerSlot:
    """A gap for new clips, or black. Leaving it out is free."""

    filler: Filler
    is_gap: bool
    grid: Grid
    drop_cost = 0.0

    @property
    def longest(self) -> int:
        return self.grid.rate.frame(self.filler.longest_s)

    def cost(self, first: Ints, end: Ints) -> Floats:
        frames, rate = end - first, self.grid.rate
        cost = self.filler.price + FILLER_COST_A_SECOND * frames / rate.fps
        cost[frames < SCRAP_S * rate.fps] += self.filler.scrap
        cost[frames > self.longest] = inf
        if self.is_gap:
            cost += self.grid.cost(first) + self.grid.cost(end)
            cost[frames < shortest_clip(rate)] = inf
        return cost

    def words(self, first: Ints, end: Ints) -> None:
        return None


class Obstacle(NamedTuple):
    """Words that lie at a time of their own, and what it costs to disturb them."""

    id: str
    lies: Placed
    cost: float


@dataclass(frozen=True)
class EntrySlot:
    entry: Entry
    room: range
    """The film frames that a clip may show."""
    grid: Grid
    obstacles: Sequence[Obstacle]
    """One that is tied to this entry is disturbed by moving, and any other by its words."""
    beside: Sequence[int]
    """The edges that its neighbours had towards it: the only ones off the beat that it may take."""
    under_words: bool = False
    """Whether it is a card that was put under a line by hand, which no layout has to mend."""
    ends_freely: bool = False
    """Whether it is the last picture, and may end at any time after the last hit."""

    @property
    def longest(self) -> int:
        entry, item = self.entry, self.entry.item
        if not isinstance(item, Clip):
            return min(entry.most, int(self.grid.edges[-1]))
        available = max(int(len(self.room) / item.speed), item.frames)
        return min(entry.most, available, entry.frames + self.grid.rate.frame(MOST_GROWTH_S))

    @property
    def drop_cost(self) -> float:
        return self.entry.give.drop

    def cost(self, first: Ints, end: Ints) -> Floats:
        entry, rate = self.entry, self.grid.rate
        cost = entry.change_cost(first, end, rate)
        cost[end - first > self.longest] = inf
        if entry.is_picture:
            at_end = self.grid.cost(end, self.beside, entry.item.end_frame)
            if self.ends_freely:
                at_end[end > self.grid.hit_frame] = 0
            cost += self.grid.cost(first, self.beside, entry.item.at_frame) + at_end
        if words := self.words(first, end):
            ties = {tie.line.id: tie for tie in entry.ties}
            for id_, lies, price in self.obstacles:
                if id_ in ties:
                    moved = entry.line_start(ties[id_], first, end, self.room, rate)
                    cost[moved != lies.at_frame] += price
                else:
                    cost[(words[0] < lies.end_frame) & (lies.at_frame < words[1])] += price
        return cost

    def words(self, first: Ints, end: Ints) -> tuple[Ints, Ints] | None:
        entry, rate = self.entry, self.grid.rate
        if entry.ties:
            starts = [entry.line_start(tie, first, end, self.room, rate) for tie in entry.ties]
            lengths = [tie.line.placed(rate).frames for tie in entry.ties]
            ends = [start + length for start, length in zip(starts, lengths, strict=True)]
            return np.minimum.reduce(starts), np.maximum.reduce(ends)
        if entry.talks or (isinstance(entry.item, Card) and not self.under_words):
            return first, end
        return None
