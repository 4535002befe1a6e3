"""Which stretch of the film is due at each step of a cut that has an outline."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.outline import Part
from beat_trailer.messages.story import Story
from beat_trailer.tools.editing.material import Facts
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.plan import Plan

LONGEST_ASIDE_S = 6.0
"""Two speakers' pictures that lie further apart than this are not one conversation."""


class Conversation(NamedTuple):
    during: Placed
    """The time between two pictures of lines that are spoken in one scene."""
    scene: Span


def conversations(facts: Facts, cut: Cut, story: Story) -> Iterator[Conversation]:
    """A part that was asked for keeps to its own scenes, even between two lines."""
    spoken = [clip for clip in cut.clips if any(cut.in_sync(clip, line) for line in cut.lines)]
    asked = [frames for part, frames in placed_parts(cut) if part.asked]
    for first, second in pairwise(spoken):
        frames = second.at_frame - first.end_frame
        if not 0 < cut.rate.seconds(frames) <= LONGEST_ASIDE_S:
            continue
        if any(first.end_frame + frames // 2 in each for each in asked):
            continue
        for scene in story.scenes:
            if scene.overlap(first.source_frames) and scene.overlap(second.source_frames):
                during = Placed(at_frame=first.end_frame, frames=frames)
                yield Conversation(during, facts.span(scene.first_frame, scene.end_frame))


def part_steps(plan: Plan) -> Iterator[tuple[Part, Flags]]:
    """Each part that has any steps. A slot belongs where its middle lies."""
    middles = plan.slot_middles
    for part, frames in placed_parts(plan.cut):
        if (steps := (frames.start <= middles) & (middles < frames.stop)).any():
            yield part, steps


def scenes_reached(plan: Plan, part: Part, steps: Flags) -> Floats:
    """For each of a part's steps, how many of its scenes have gone by: 1.5 is half-way through
    the second. Only the clips that BEAT chooses count."""
    lines = plan.under(*(clip for clip in plan.cut.clips if clip.reason != "chosen"))
    frames = np.array([step.frames for step in plan.steps])
    weights = (frames / np.sqrt(plan.wanted_s) * ~(lines | plan.blank))[steps] + 1e-6
    reached = (np.cumsum(weights) - weights / 2) / weights.sum()
    slot = np.unique(plan.slot_middles[steps], return_inverse=True)[1]
    return (np.bincount(slot, reached) / np.bincount(slot))[slot] * len(part.scenes)
