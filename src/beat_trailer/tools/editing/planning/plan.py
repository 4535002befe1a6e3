"""A cut with gaps, as the search sees it."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints, runs
from beat_trailer.messages.cut import ActName, Cut, Placed
from beat_trailer.messages.music import Step
from beat_trailer.messages.rules import Scoped
from beat_trailer.tools.editing.grid import BREATH_S, edges_of, step_at, wanted_lengths


class Limits(NamedTuple):
    """For each step, the shortest and the longest clip that its footage suits."""

    least_s: Floats
    most_s: Floats


@dataclass(frozen=True)
class Plan:
    """The arrays have a value for each step."""

    cut: Cut
    steps: list[Step]
    """The cut's own, split wherever a clip or gap begins or ends, and on to the last of those."""
    acts: list[ActName]
    wanted_s: Floats
    """How long a clip should last here."""
    open: Flags
    """Whether the step lies in a gap."""
    slots: list[tuple[int, int]] = field(default_factory=list)
    """The first and end step of each clip that the phrasing asks for, if there is one."""
    other_slots: list[tuple[int, int]] = field(default_factory=list)
    """Those that would do as well."""
    limits: Limits | None = None
    """How far the search may bend the slots, in a cut that has an outline."""

    @property
    def placed_slots(self) -> list[Placed]:
        edges = edges_of(self.steps)
        return [Placed(at_frame=edges[a], frames=edges[b] - edges[a]) for a, b in self.slots]

    @property
    def slot_middles(self) -> Floats:
        """For each step, the middle frame of its slot or clip, or else its own."""
        middles = np.array([step.at_frame + step.frames / 2 for step in self.steps])
        for slot in (*self.placed_slots, *self.cut.clips):
            middles[self.under(slot)] = slot.at_frame + slot.frames / 2
        return middles

    @property
    def blank(self) -> Flags:
        """Whether the step has neither a clip nor a gap."""
        return ~self.open & ~self.under(*self.cut.clips)

    @property
    def black(self) -> list[Placed]:
        """The stretches with neither a clip nor a gap."""
        edges = edges_of(self.steps)
        return [Placed(at_frame=edges[a], frames=edges[b] - edges[a]) for a, b in runs(self.blank)]

    @property
    def last_image(self) -> Flags:
        """The steps of the held image before the title, and of any under it."""
        held_from = self.cut.hit_frame - self.cut.rate.frame(BREATH_S * 0.75)
        held = [slot for slot in self.placed_slots if slot.end_frame == self.cut.hit_frame]
        return np.array([step.end_frame > held_from for step in self.steps]) | self.under(*held)

    @cached_property
    def _edges(self) -> Ints:
        return np.array(edges_of(self.steps))

    def under(self, *items: Placed) -> Flags:
        edges, flags = self._edges, np.zeros(len(self.steps), bool)
        for item in items:
            flags |= (edges[:-1] < item.end_frame) & (item.at_frame < edges[1:])
        return flags

    def within(self, rule: Scoped) -> Flags:
        shares = (
            np.array([step.at_frame + step.frames / 2 for step in self.steps]) / self.cut.frames
        )
        return (rule.start <= shares) & (shares < rule.end)


def make_plan(cut: Cut) -> Plan:
    slots = [*cut.clips, *cut.gaps]
    edges = {edge for slot in slots for edge in (slot.at_frame, slot.end_frame)}
    steps = [_step(cut, *ends) for ends in pairwise(sorted(edges | set(edges_of(cut.steps))))]
    wanted_s, is_open = wanted_lengths(cut, steps), np.zeros(len(steps), bool)
    for index, step in enumerate(steps):
        gap = next((gap for gap in cut.gaps if gap.at_frame <= step.at_frame < gap.end_frame), None)
        is_open[index] = gap is not None
        if step.at_frame >= cut.hit_frame:
            wanted_s[index] = cut.rate.seconds(step.frames)
        elif gap and gap.one_clip:
            wanted_s[index] = cut.rate.seconds(gap.frames)
    return Plan(cut, steps, [cut.act_at(step.at_frame) for step in steps], wanted_s, is_open)


def _step(cut: Cut, at_frame: int, end_frame: int) -> Step:
    """Under the music's decay, a step is calm."""
    whole = step_at(cut, at_frame)
    update: dict[str, object] = {"at_frame": at_frame, "frames": end_frame - at_frame}
    if at_frame >= cut.hit_frame:
        update |= {"stress": "downbeat", "energy": 0.0}
    elif at_frame != whole.at_frame:
        update |= {"stress": "beat", "accent": 0.0}
    return whole.model_copy(update=update)
