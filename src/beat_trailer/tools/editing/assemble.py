"""Finishing the clips that BEAT has just chosen: transitions by energy, and effects on big hits."""

from beat_trailer.aligner.arrays import Flags
from beat_trailer.messages.cut import Clip, Cut, Transition
from beat_trailer.tools.analysis.dialogue.effects import find_effects
from beat_trailer.tools.editing.grid import step_at
from beat_trailer.tools.editing.guard import usable_frames
from beat_trailer.tools.editing.items import added
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.transitions import (
    DISSOLVE_S,
    FADE_S,
    FLASH_S,
    can_dissolve,
    longest_for,
)

QUIET, LOUD, BIG_HIT = 0.3, 0.6, 0.5
EFFECT_EVERY_S = 20


def assemble(material: Material, cut: Cut, earlier: Cut | None) -> Cut:
    """Only clips that `earlier` lacks are touched, so no clip that the user has seen changes."""
    old = {clip.id for clip in earlier.clips} if earlier else set()
    if material.preset.transitions:
        usable = usable_frames(material, cut.rules)
        clips = [c if c.id in old else _with_transitions(cut, c, old, usable) for c in cut.clips]
        cut = cut.model_copy(update={"clips": clips})
    on_hits = [
        clip
        for clip in cut.clips
        if clip.id not in old
        and clip.reason == "chosen"
        and clip.speed == 1
        and step_at(cut, clip.at_frame).energy > LOUD
        and step_at(cut, clip.at_frame).stress != "beat"
        and not any(clip.overlaps(x.placed(cut.rate)) for x in (*cut.lines, *cut.effects))
    ]
    count = max(round(cut.length_s / EFFECT_EVERY_S), 1) - len(cut.effects)
    effects = find_effects(material.facts.film, material.facts.survey, on_hits, max(count, 0))
    return added(cut, *(effect.model_copy(update={"reason": "chosen"}) for effect in effects))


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
