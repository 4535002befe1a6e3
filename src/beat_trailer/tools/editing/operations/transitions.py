"""How clips open and close: setting it, and keeping it possible when the clips change."""

import math

from beat_trailer.aligner.arrays import Flags
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.tools.editing.guard import permitted_frames
from beat_trailer.tools.editing.items import changed, find_as, name
from beat_trailer.tools.editing.material import Material

FADE_S, DISSOLVE_S, FLASH_S = 0.6, 0.5, 0.2
PLAIN = {"opens_with": "cut", "transition_frames": 0}


def set_transition(cut: Cut, op: ops.SetTransition, material: Material) -> Cut:
    """A dissolve and a fade out at the same cut exclude each other, and the later one holds."""
    clip = find_as(cut, op.id, Clip)
    if op.kind == "cut":
        return changed(cut, clip, **PLAIN)
    if op.kind == "dissolve":
        return _dissolving(cut, clip, material)
    frames = min(cut.rate.frame(FLASH_S if op.kind == "flash" else FADE_S), longest_for(clip))
    if op.kind != "fade out":
        return changed(cut, clip, opens_with=op.kind, transition_frames=frames)
    if (after := cut.clip_after(clip)) and after.opens_with == "dissolve":
        cut = changed(cut, after, **PLAIN)
    return changed(cut, clip, fade_out_frames=frames)


def longest_for(clip: Clip) -> int:
    """The most frames that a fade or a flash may take of this clip."""
    return max(clip.frames // 3, 1)


def can_dissolve(before: Clip, after: Clip, frames: int, allowed: Flags) -> bool:
    """Whether both clips are long enough, and both shots have the frames to spare."""
    spare, out = frames // 2 + 1, before.source_end
    return (
        before.speed == after.speed == 1
        and not before.fade_out_frames
        and min(before.frames, after.frames) >= 2 * frames
        and allowed[out : out + spare].sum() == spare
        and allowed[max(after.source_frame - spare, 0) : after.source_frame].sum() == spare
    )


def with_possible_transitions(before: Cut, cut: Cut, material: Material) -> Cut:
    """`cut` after the change from `before`: the fades at the trailer's ends stay there, and a
    dissolve stays only between the same two clips, while they have the frames for it."""
    permitted, was = permitted_frames(material, cut.rules), {c.id: c for c in before.clips}
    hides_more = (permitted_frames(material, before.rules) & ~permitted).any()
    clips: list[Clip] = []
    for clip in cut.clips:
        old = was.get(clip.id, clip)
        if _footage(clip) != _footage(old) or clip.id not in was:
            clip = _fitted(_with_end_fades(before, cut, old, clip))
        if clip.opens_with == "dissolve":
            previous = clips[-1] if clips and clips[-1].end_frame == clip.at_frame else None
            pair, old_pair = (previous, clip), (before.clip_before(old), old)
            disturbed = hides_more or list(map(_footage, pair)) != list(map(_footage, old_pair))
            if disturbed and not _still_dissolves(old_pair[0], previous, clip, permitted):
                clip = clip.model_copy(update=PLAIN)
        clips.append(clip)
    return cut.model_copy(update={"clips": clips})


def _dissolving(cut: Cut, clip: Clip, material: Material) -> Cut:
    """The longest dissolve that both clips allow, down to a third of the usual."""
    if not (before := cut.clip_before(clip)):
        raise InputError(f"Black comes before {name(cut, clip)}, so give it a fade instead.")
    before = before.model_copy(update={"fade_out_frames": 0})
    permitted, longest = permitted_frames(material, cut.rules), cut.rate.frame(DISSOLVE_S)
    for frames in range(longest, max(math.ceil(longest / 3), 2) - 1, -1):
        if can_dissolve(before, clip, frames, permitted):
            return changed(
                changed(cut, before), clip, opens_with="dissolve", transition_frames=frames
            )
    raise InputError(
        f"A dissolve into {name(cut, clip)} needs spare frames in its shot and in the one before; "
        "trim them at that cut first, or try a fade."
    )


def _with_end_fades(before: Cut, cut: Cut, old: Clip, clip: Clip) -> Clip:
    """The fade in goes to the clip that now opens the trailer, and the fade out to its last."""
    if not before.clips:
        return clip
    first, last, update = before.clips[0], before.clips[-1], dict[str, object]()
    if first.at_frame == 0 and first.opens_with == "fade":
        if clip.at_frame == 0:
            update |= {"opens_with": "fade", "transition_frames": first.transition_frames}
        elif old is first:
            update |= PLAIN
    if last.end_frame == before.frames and last.fade_out_frames:
        if clip.end_frame == cut.frames:
            update["fade_out_frames"] = last.fade_out_frames
        elif old is last and cut.clip_after(clip):
            update["fade_out_frames"] = 0
    return clip.model_copy(update=update)


def _fitted(clip: Clip) -> Clip:
    update = {"fade_out_frames": min(clip.fade_out_frames, longest_for(clip))}
    if clip.opens_with != "dissolve":
        update["transition_frames"] = min(clip.transition_frames, longest_for(clip))
    return clip.model_copy(update=update)


def _still_dissolves(was: Clip | None, previous: Clip | None, clip: Clip, allowed: Flags) -> bool:
    if not (was and previous and was.id == previous.id):
        return False
    return can_dissolve(previous, clip, clip.transition_frames, allowed)


def _footage(clip: Clip | None) -> tuple[int, int, int] | None:
    return (clip.at_frame, clip.frames, clip.source_frame) if clip else None
