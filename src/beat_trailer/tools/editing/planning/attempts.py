"""What a search of a plan is given: its takes and its objective, more and less strictly."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from beat_trailer.aligner.arrays import Flags, runs
from beat_trailer.aligner.ledger import Objective
from beat_trailer.messages.cut import Cut
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.guard import story_samples
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.holds import paced
from beat_trailer.tools.editing.planning.plan import Plan, make_plan
from beat_trailer.tools.editing.planning.problem import build_problem
from beat_trailer.tools.editing.planning.scoring import requested
from beat_trailer.tools.editing.planning.takes import Takes, make_takes
from beat_trailer.tools.editing.planning.traits import read_traits

TAKE_S = 4.5
HELD_S = 2.0
TALKING = "The film has little footage without speech, so some clips show it muted."
ALIKE = "There is little footage to choose from, so shots that look alike were allowed."


@dataclass(frozen=True)
class Attempt:
    """How strictly to search. Bans and the spoiler zone are never among what is given up."""

    usable: Flags
    take_frames: int
    allow_alike: bool = False
    notes: tuple[str, ...] = ()


class Candidates:
    """The film's samples as a plan sees them. The rules must leave at least one."""

    def __init__(self, material: Material, plan: Plan) -> None:
        self.material, self.plan = material, plan
        self.samples = story_samples(material, plan.cut.rules)
        self._traits = read_traits(material.services, self.samples)
        self._asked = requested(material, plan, self.samples)
        self.appeal = self._traits.striking + self._asked[plan.open].mean(axis=0)

    def takes(self, attempt: Attempt) -> Takes:
        facts, cut, slots = self.material.facts, self.plan.cut, self.plan.placed_slots
        held = [slot.frames for slot in slots if slot.frames >= cut.rate.frame(HELD_S)]
        return make_takes(
            facts, attempt.usable, attempt.take_frames, self.samples, self.appeal, cut.clips, held
        )

    def objective(self, takes: Takes, attempt: Attempt) -> Objective:
        seen = self.samples, self._traits, self._asked
        return build_problem(self.material, self.plan, takes, *seen, attempt.allow_alike)


def plan_for(material: Material, cut: Cut) -> Plan:
    """With the preset's phrasing, if it has one."""
    return paced(material, make_plan(cut))


def attempts(material: Material, plan: Plan, usable: Flags) -> Iterator[Attempt]:
    """From the strictest search to the loosest."""
    rate, silent = plan.cut.rate, usable & ~material.facts.speech
    frames = np.array([step.frames for step in plan.steps])
    lengths = np.diff(runs(silent)).ravel()
    enough = lengths[lengths > 1.5 * rate.fps].sum() > 1.5 * frames[plan.open].sum()
    talking = () if (silent == usable).all() else (TALKING,)
    # Where footage is scarce, shorter takes waste less of it.
    clips = (frames / rate.fps / plan.wanted_s).sum()
    take_frames = int(np.clip(usable.sum() / clips / 2, rate.fps, TAKE_S * rate.fps))
    shortest = max(shortest_clip(rate), int(frames[plan.open].max()))
    take_frames = max(take_frames, shortest, *(g.frames for g in plan.cut.gaps if g.one_clip))

    strict = Attempt(silent, take_frames) if enough else Attempt(usable, take_frames, notes=talking)
    yield strict
    yield replace(strict, allow_alike=True, notes=(*strict.notes, ALIKE))
    for shorter in (max(take_frames // 2, shortest), shortest):
        yield Attempt(silent, shorter, allow_alike=True, notes=(ALIKE,))
        yield Attempt(usable, shorter, allow_alike=True, notes=(*talking, ALIKE))
