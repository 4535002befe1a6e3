"""Fitting the rhythm to the footage: a slot is no shorter than its scene takes to read, and no
longer than its shots can fill."""

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, runs
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.guard import story_end, usable_frames
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.planning.murk import clarity, time_to_read_s
from beat_trailer.tools.editing.planning.passages import conversations, part_steps, scenes_reached
from beat_trailer.tools.editing.planning.phrasing import phrased
from beat_trailer.tools.editing.planning.plan import Limits, Plan

SLOWEST_READ_S = 1.0
"""A scene that takes longer than this to read must offer its clearest shots."""
CLEARER = 0.4
"""The quantile of a scene's clarity that stands for it, so that most of it can be chosen."""


def paced(material: Material, plan: Plan) -> Plan:
    """The plan as the preset phrases it, within what its outline's scenes allow.

    There are no such limits under a pace that the user asked for, or where footage is scarce.
    """
    cut, phrasing = plan.cut, material.preset.phrasing
    if not phrasing:
        return plan
    facts, telling, count = material.facts, material.preset.telling, len(plan.steps)
    if not (cut.outline and telling) or cut.rules.paces:
        return phrased(plan, phrasing)
    silent, clear = usable_frames(material, cut.rules) & ~facts.speech, clarity(facts.survey)
    if silent.sum() < telling.plenty * cut.hit_frame:
        return phrased(plan, phrasing)
    least_s, most_s = np.zeros(count), np.full(count, np.inf)
    starts, ends = np.array([(step.at_frame, step.end_frame) for step in plan.steps]).T
    for part, steps in part_steps(plan):
        if not part.scenes:
            continue
        due = scenes_reached(plan, part, steps).astype(int)
        least_s[steps] = np.array([_to_read_s(facts, clear, silent, x) for x in part.scenes])[due]
        if part.name in ("obstacle", "climax"):
            most_s[steps] = np.array([_lasting_s(facts, silent, x) for x in part.scenes])[due]
        if part.name == "climax":
            most_s[steps] = most_s[steps].clip(max=phrasing.longest_climax_s)
        if part.name in ("want", "obstacle"):
            least_s[steps] = least_s[steps].clip(phrasing.shortest_told_s)
        if part.name == "obstacle":
            left_s = (ends[steps].max() - starts) / cut.rate.fps
            reaction_s = min(phrasing.longest_told_s, 0.55 * left_s[steps].max())
            most_s[steps & (left_s <= reaction_s)] = np.inf
    story = material.services.story(story_end(material, cut.rules))
    for during, scene in conversations(facts, cut, story):
        steps = plan.under(during)
        least_s[steps], most_s[steps] = phrasing.shortest_told_s, _lasting_s(facts, silent, scene)
    return phrased(plan, phrasing, Limits(least_s, most_s))


def _to_read_s(facts: Facts, clear: Floats, usable: Flags, scene: Span) -> float:
    frames = facts.frames(scene)
    if not len(shown := clear[frames][usable[frames]]):
        return 0
    return min(float(np.quantile(time_to_read_s(shown), 1 - CLEARER)), SLOWEST_READ_S)


def _lasting_s(facts: Facts, usable: Flags, scene: Span) -> float:
    """How long the longer half of the scene's shots can last."""
    lengths = np.sort(np.diff(runs(usable[facts.frames(scene)])).ravel())
    return facts.rate.seconds(int(lengths[len(lengths) // 2])) if len(lengths) else np.inf
