"""Finishing what BEAT has just chosen: transitions by energy, cues, and the film's own sounds."""

from beat_trailer.aligner.arrays import Flags
from beat_trailer.messages.cut import Clip, Cut, Transition
from beat_trailer.tools.editing.exchanges import key_line
from beat_trailer.tools.editing.grid import step_at
from beat_trailer.tools.editing.guard import usable_frames
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.transitions import (
    DISSOLVE_S,
    FADE_S,
    FLASH_S,
    can_dissolve,
    longest_for,
)
from beat_trailer.tools.editing.sound.design import DROP, RETURN, with_design
from beat_trailer.tools.editing.sound.effects import suited_effects, with_effects

QUIET, LOUD, BIG_HIT = 0.3, 0.6, 0.5


def assemble(material: Material, cut: Cut, earlier: Cut | None) -> Cut:
    """Only clips that `earlier` lacks are touched, so no clip that the user has seen changes."""
    old = {clip.id for clip in earlier.clips} if earlier else set()
    if material.preset.transitions:
        usable = usable_frames(material, cut.rules)
        clips = [c if c.id in old else _with_transitions(cut, c, old, usable) for c in cut.clips]
        cut = cut.model_copy(update={"clips": clips})
    cut = _with_cues(material, cut, earlier)
    new = [clip for clip in cut.clips if clip.id not in old and clip.reason != "request"]
    return with_effects(cut, material, new, suited_effects(cut) - len(cut.effects))


def _with_cues(material: Material, cut: Cut, earlier: Cut | None) -> Cut:
    """A first cut gets all of its cues. A later one gets a drop if it has none, and BEAT has just
    chosen its key line."""
    if not cut.designed:
        return with_design(cut, material.facts.music)
    line, old = key_line(cut), {each.id for each in earlier.lines} if earlier else set()
    if line and line.reason == "chosen" and line.id not in old and DROP not in cut.designed:
        missing = {DROP, RETURN} - set(cut.designed)
        return with_design(cut, material.facts.music, missing.__contains__)
    return cut


def _with_transitions(cut: Cut, clip: Clip, old: set[str], usable: Flags) -> Clip:
    """A fade at either end of the trailer, a flash into a loud climax, a dissolve in a lull."""

    def frames(seconds: float) -> int:
        return min(cut.rate.frame(seconds), longest_for(clip))

    if clip.end_frame == cut.frames:
        clip = clip.model_copy(update={"fade_out_frames": frames(FADE_S)})
    step, before = step_at(cut, clip.at_frame), cut.clip_before(clip)
    dissolve = cut.rate.frame(DISSOLVE_S)
    opens_climax = any((act.name, act.at_frame) == ("climax", clip.at_frame) for act in cut.acts)
    opening: tuple[Transition, int]
    if clip.opens_with != "cut":
        return clip
    if not clip.at_frame:
        opening = "fade", frames(FADE_S)
    elif before is None:
        return clip
    elif opens_climax and step.energy > LOUD and step.accent > BIG_HIT:
        opening = "flash", frames(FLASH_S)
    elif (
        step.energy < QUIET
        and before.id not in old
        and before.reason == clip.reason == "chosen"
        and min(before.frames, clip.frames) >= 4 * dissolve
        and can_dissolve(before, clip, dissolve, usable)
    ):
        opening = "dissolve", dissolve
    else:
        return clip
    return clip.model_copy(update={"opens_with": opening[0], "transition_frames": opening[1]})
