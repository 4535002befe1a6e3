"""What must follow when clips and lines change: mouths, the film's sounds, and transitions."""

from collections.abc import Iterable, Iterator

import numpy as np

from beat_trailer.aligner.arrays import runs
from beat_trailer.messages.cut import Clip, Cut, FilmSound, Gap
from beat_trailer.tools.editing.guard import usable_frames
from beat_trailer.tools.editing.items import changed, with_ids, without
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.operations.transitions import with_possible_transitions

SHORTEST_EFFECT_S = 0.2
SILENCE_WITHIN_S = 20.0


def vacated(cut: Cut, clips: Iterable[Clip], one_each: bool = True) -> Cut:
    """The cut with a gap in place of each clip. A line that one was in sync with stays.

    With `one_each`, each gap will take a single clip, so that the rhythm stays.
    """
    clips = list(clips)
    gaps = [
        Gap(at_frame=c.at_frame, frames=c.frames, avoid=[c.source(cut.rate)], one_clip=one_each)
        for c in clips
    ]
    gaps = sorted([*cut.gaps, *gaps], key=lambda gap: gap.at_frame)
    return with_ids(without(cut, *clips).model_copy(update={"gaps": gaps}))


def mended(before: Cut, cut: Cut, material: Material) -> Cut:
    """`cut`, made whole after the change from `before`. What did not change is left alone."""
    cut = _with_lines_apart(before, without_mute_mouths(before, cut, material))
    cut = cut.model_copy(update={"effects": list(_following_effects(before, cut))})
    return with_ids(with_possible_transitions(before, with_ids(cut), material))


def without_mute_mouths(before: Cut, cut: Cut, material: Material) -> Cut:
    """A clip that has lost its line slips to a silent part of its shot, or gives up its slot.

    A locked one stays, unless other words would come out of its mouth.
    """
    was = {clip.id: clip for clip in before.clips}
    for clip in [c for c in cut.clips if c.id in was and talks(material.facts, c)]:
        had_line = any(before.in_sync(was[clip.id], line) for line in before.lines)
        over = [line for line in cut.lines if clip.overlaps(line.placed(cut.rate))]
        has_line = any(cut.in_sync(clip, line) for line in over)
        if not had_line or has_line or (clip.locked and not over):
            continue
        if (start := _silent_start(cut, clip, material)) is None:
            cut = vacated(cut, [clip])
        else:
            reason = "chosen" if clip.reason == "line" else clip.reason
            cut = changed(cut, clip, source_frame=start, reason=reason)
    return cut


def _with_lines_apart(before: Cut, cut: Cut) -> Cut:
    """Lines are laid out in whole frames, so two can share part of one. The line that came or
    moved gives up that much of the pause at its edge."""
    for index in range(1, len(cut.lines)):
        first, second = cut.lines[index - 1 : index + 1]
        shared = first.at_sample + first.samples - second.at_sample
        if not 0 < shared <= cut.rate.sample(1):
            continue
        if first in before.lines:
            later = {
                name: getattr(second, name) + shared for name in ("at_sample", "source_sample")
            }
            cut = changed(cut, second, samples=second.samples - shared, **later)
        else:
            cut = changed(cut, first, samples=first.samples - shared)
    return cut


def _silent_start(cut: Cut, clip: Clip, material: Material) -> int | None:
    """The nearest film frame from which the clip would show its shot with nobody speaking."""
    facts = material.facts
    free = usable_frames(material, cut.rules) & ~facts.speech
    for other in cut.clips:
        if other.id != clip.id:
            free[other.source_frames] = False
    first, end = facts.in_shot(clip.source_frame, clip.source_end, SILENCE_WITHIN_S)
    starts = [
        int(np.clip(clip.source_frame, start, stop - clip.frames))
        for start, stop in first + runs(free[first:end])
        if stop - start >= clip.frames
    ]
    return min(starts, key=lambda start: abs(start - clip.source_frame), default=None)


def _following_effects(before: Cut, cut: Cut) -> Iterator[FilmSound]:
    """An effect goes where its clip goes, and no further than the clip now shows."""
    rate, now = cut.rate, {clip.id: clip for clip in cut.clips}
    for effect in cut.effects:
        earlier = next((each for each in before.effects if each.id == effect.id), None)
        was = next((c for c in before.clips if earlier and before.in_sync(c, earlier)), None)
        if was is None:
            if effect.at_sample + effect.samples <= rate.sample(cut.frames + 1):
                yield effect
        elif (clip := now.get(was.id)) is None:
            continue
        elif (clip.at_frame, clip.source_frames) == (was.at_frame, was.source_frames):
            yield effect
        else:
            first = max(effect.source_sample, rate.sample(clip.source_frame))
            end = min(effect.source_sample + effect.samples, rate.sample(clip.source_end))
            at_sample = rate.sample(clip.at_frame) + first - rate.sample(clip.source_frame)
            if end - first >= rate.sample(rate.frame(SHORTEST_EFFECT_S)):
                place = {"at_sample": at_sample, "source_sample": first, "samples": end - first}
                yield effect.model_copy(update=place)
