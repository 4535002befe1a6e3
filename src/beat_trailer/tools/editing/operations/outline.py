"""Changing a part of the outline."""

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.outline import Outline
from beat_trailer.messages.story import Story
from beat_trailer.tools.editing.changes import listed
from beat_trailer.tools.editing.guard import story_end, usable_frames
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.rules import refill
from beat_trailer.tools.editing.parts import NO_OUTLINE, placed_parts
from beat_trailer.tools.editing.planning.outlining import with_outline


def set_part(cut: Cut, op: ops.SetPart, material: Material) -> Cut:
    """Each clip of the part that BEAT is free to replace becomes a gap.

    With neither scenes nor characters, the part keeps its own and gets other shots of them. Given
    only characters, it keeps those of its scenes that show one, or else draws on the whole film.
    """
    cut = cut if cut.outline else with_outline(material, cut)
    if not (parts := placed_parts(cut)):
        raise InputError(NO_OUTLINE)
    if not (found := [each for each in parts if each[0].name == op.part]):
        names = listed([f'"{part.name}"' for part, _ in parts])
        raise InputError(f'This outline has no part "{op.part}", only {names}.')
    (old, frames), story = found[0], material.services.story(story_end(material, cut.rules))
    check_characters(story, op.characters or [])

    new = old
    if op.film_s is not None:
        scenes = [_scene_at(cut, material, story, film_s) for film_s in op.film_s]
        update = {"scenes": list(dict.fromkeys(scenes)), "characters": op.characters or []}
        new = old.model_copy(update=update | {"asked": True})
    elif op.characters is not None:
        scenes = [
            scene
            for scene in old.scenes
            for seen in [story.appearances(material.facts.frames(scene))]
            if not op.characters or any(each.character in op.characters for each in seen)
        ]
        new = old.model_copy(update={"scenes": scenes, "characters": op.characters, "asked": True})

    outline = Outline(parts=[new if part is old else part for part, _ in parts])
    during = Span(start_s=cut.rate.seconds(frames.start), end_s=cut.rate.seconds(frames.stop))
    after = refill(cut.model_copy(update={"outline": outline}), ops.Refill(during=during), material)
    if new == old:
        return after
    # A clip that suits the new part may be chosen again.
    gaps = [gap if gap in cut.gaps else gap.model_copy(update={"avoid": []}) for gap in after.gaps]
    return after.model_copy(update={"gaps": gaps})


def check_characters(story: Story, ids: list[int]) -> None:
    for number in ids:
        if not story.character(number):
            raise InputError(f"The film has no character {number}; `beat shots` lists them.")


def _scene_at(cut: Cut, material: Material, story: Story, film_s: float) -> Span:
    facts, frame = material.facts, cut.rate.frame(film_s)
    scene = next((x for x in story.scenes if x.first_frame <= frame < x.end_frame), None)
    if not (
        scene and usable_frames(material, cut.rules)[scene.first_frame : scene.end_frame].any()
    ):
        raise InputError(f"No scene that may be shown lies at {clock(film_s)} of the film.")
    return facts.span(scene.first_frame, scene.end_frame)
