"""Giving slots to the shots that an outline names, before the search fills the rest."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from beat_trailer.aligner.arrays import Flags, runs
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Clip, Cut, Gap, Placed
from beat_trailer.messages.outline import Outline
from beat_trailer.progress import note
from beat_trailer.tools.editing.changes import listed
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.guard import usable_frames
from beat_trailer.tools.editing.items import added
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.parts import placed_parts
from beat_trailer.tools.editing.planning.phrasing import phrased, variety
from beat_trailer.tools.editing.planning.plan import make_plan
from beat_trailer.tools.editing.presets import Phrasing

OFF_LENGTH, OFF_PLACE, LATER = 0.2, 0.4, 0.01
"""Against the worth of 1 that a named shot has in any slot: the cost of each octave by which the
slot outlasts it, of lying a whole part from its place, and of each shot named before it."""
REACH_S, SHORTEST_HALF_S = 6.0, 0.8


def with_named_shots(material: Material, cut: Cut) -> Cut:
    """A cut that is mostly gaps, with as many of each part's `shots` as fit its slots in order.

    They are named once: new shots for the same outline are the search's to choose.
    """
    phrasing = material.preset.phrasing
    if not (phrasing and cut.mostly_gaps and any(part.shots for part, _ in placed_parts(cut))):
        return cut
    facts, slots = material.facts, phrased(make_plan(cut), phrasing).placed_slots
    free = usable_frames(material, cut.rules) & ~facts.speech
    for clip in cut.clips:
        free[slice(*facts.in_shot(clip.source_frame, clip.source_end, REACH_S))] = False
    clips: list[Clip] = []
    for part, frames in placed_parts(cut):
        if part.name != "last image":
            slots = _divided(cut, slots, frames, len(part.shots), phrasing)
        elif part.shots:
            slots = _ending_within(cut, slots, len(_room(facts, free, part.shots[-1])), phrasing)
        own, left = _within(slots, frames), list(part.shots)
        for shot, slot in _matched(facts, free, part.shots, own):
            if len(room := _room(facts, free, shot)) >= slot.frames:
                middle = facts.rate.frame((shot.start_s + shot.end_s) / 2)
                first = int(np.clip(middle - slot.frames // 2, room.start, room.stop - slot.frames))
                clips.append(Clip(**slot.model_dump(), source_frame=first, reason="chosen"))
                free[clips[-1].source_frames] = False
                left.remove(shot)
        shown = [clip.source(cut.rate) for clip in (*cut.clips, *clips)]
        if times := [f"{x.start_s:.1f}" for x in left if not any(map(x.overlaps, shown))]:
            lengths = ", ".join(f"{cut.rate.seconds(slot.frames):.1f}" for slot in own) or "0"
            note(
                f'The part "{part.name}" has slots of {lengths} s, and none for the film at '
                f"{listed(times)} s."
            )
    taken = {clip.at_frame for clip in clips}
    gaps = [Gap(**x.model_dump(), one_clip=True) for x in slots if x.at_frame not in taken]
    outline = Outline(parts=[x.model_copy(update={"shots": []}) for x, _ in placed_parts(cut)])
    return added(cut.model_copy(update={"gaps": gaps, "outline": outline}), *clips)


def _within(slots: list[Placed], frames: range) -> list[Placed]:
    return [slot for slot in slots if slot.at_frame + slot.frames // 2 in frames]


def _divided(
    cut: Cut, slots: list[Placed], frames: range, wanted: int, phrasing: Phrasing
) -> list[Placed]:
    """The slots, with the longest in these frames cut in two until there are as many as wanted.

    The trailer's first stays whole, and the rhythm stays varied.
    """
    while len(own := _within(slots, frames)) < wanted:
        splits = [
            (min(beat - slot.at_frame, slot.end_frame - beat), slots.index(slot), beat)
            for slot in own
            for beat in edges_of(cut.steps)
            if slot.at_frame
        ]
        half, index, beat = max(splits, default=(0, 0, 0))
        if cut.rate.seconds(half) < SHORTEST_HALF_S:
            break
        edges = slots[index].at_frame, beat, slots[index].end_frame
        divided = [*slots[:index], *_between(edges), *slots[index + 1 :]]
        lengths_s = [cut.rate.seconds(each.frames) for each in (*divided, *cut.clips)]
        if variety(lengths_s).shortfall(phrasing, phrasing.leeway):
            break
        slots = divided
    return slots


def _ending_within(cut: Cut, slots: list[Placed], room: int, phrasing: Phrasing) -> list[Placed]:
    """The slots, with the last image begun later if it would outlast its shot's frames."""
    for index, (before, last) in enumerate(pairwise(slots)):
        if before.end_frame == last.at_frame and last.end_frame == cut.hit_frame:
            least = cut.rate.frame(phrasing.shortest_last_image_s)
            fitting = [x for x in edges_of(cut.steps) if least <= cut.hit_frame - x <= room]
            if fitting and fitting[0] > last.at_frame:
                edges = before.at_frame, fitting[0], cut.hit_frame
                return [*slots[:index], *_between(edges), *slots[index + 2 :]]
    return slots


def _between(edges: Sequence[int]) -> list[Placed]:
    return [Placed(at_frame=first, frames=end - first) for first, end in pairwise(edges)]


def _room(facts: Facts, free: Flags, shot: Span) -> range:
    """The free frames of one shot that hold the most of the passage."""
    named = facts.frames(shot)
    first, end = facts.in_shot(named.start, named.stop + 1, REACH_S)
    found = [range(a, b) for a, b in (first + runs(free[first:end])).tolist()]
    shared = {x: min(x.stop, named.stop + 1) - max(x.start, named.start) for x in found}
    return max((x for x in found if shared[x] > 0), key=shared.__getitem__, default=range(0))


def _matched(
    facts: Facts, free: Flags, shots: list[Span], slots: list[Placed]
) -> list[tuple[Span, Placed]]:
    """The worthiest pairs that keep the order of both."""
    best: list[list[tuple[float, list[tuple[Span, Placed]]]]]
    best = [[(0.0, [])] * (len(slots) + 1) for _ in range(len(shots) + 1)]
    for i, shot in enumerate(shots):
        room = len(_room(facts, free, shot))
        for j, slot in enumerate(slots):
            choices = [best[i][j + 1], best[i + 1][j]]
            if room >= slot.frames:
                longer = np.log2(facts.rate.seconds(slot.frames) / max(shot.length_s, 1))
                away = abs((i + 0.5) / len(shots) - (j + 0.5) / len(slots))
                worth = 1 - OFF_LENGTH * abs(longer) - OFF_PLACE * away - LATER * i
                choices.append((best[i][j][0] + worth, [*best[i][j][1], (shot, slot)]))
            best[i + 1][j + 1] = max(choices, key=lambda choice: choice[0])
    return best[-1][-1][1]
