"""Each fault is planted in a first cut that has none."""

from dataclasses import replace

import pytest
from support.synthetic import ACTION_SHOTS, first_cut, revised, synthetic_material

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.checks.story import check_story, mendable
from beat_trailer.tools.editing.items import changed
from beat_trailer.tools.editing.parts import placed_parts


@pytest.fixture(scope="module")
def material(cache):
    return synthetic_material(cache)


@pytest.fixture(scope="module")
def cut(material):
    return first_cut(material, ops.NoDialogue())


def broken(material, cut):
    return {each.rule: each.faults for each in check_story(material, cut) if each.faults}


def from_shots(material, cut, clips, shots):
    for clip, shot in zip(clips, shots, strict=False):
        first = material.facts.survey.facts.shots[shot].clear_first_frame + 2
        cut = changed(cut, clip, source_frame=first, opens_with="cut", transition_frames=0)
    return cut


def darkened(material, frames):
    luma = material.facts.survey.luma.copy()
    luma[frames] = 1
    survey = replace(material.facts.survey, luma=luma)
    return replace(material, facts=replace(material.facts, survey=survey))


def test_a_metronome_and_a_story_told_backwards_are_found(material, cut):
    assert not broken(material, cut)
    even = [
        clip.model_copy(update={"at_frame": 24 * n, "frames": 24})
        for n, clip in enumerate(reversed(cut.clips))
    ]
    found = broken(material, cut.model_copy(update={"clips": even}))
    assert {"no metronome", "the story is in order", "causes come before reactions"} <= set(found)


def test_a_late_lead_and_a_calm_climax_are_found(material, cut):
    early = [clip for clip in cut.clips if clip.at_frame <= cut.frames / 6]
    faceless = from_shots(material, cut, early, [2, 4, 7, 10, 12, 14, 16, 18])
    assert "the lead's face is seen early" in broken(material, faceless)

    frames = next(frames for part, frames in placed_parts(cut) if part.name == "climax")
    climax = [clip for clip in cut.clips if clip.at_frame in frames]
    calm = [shot for shot in range(56, 88, 4) if shot not in ACTION_SHOTS]
    assert (
        len(broken(material, from_shots(material, cut, climax, calm))["the climax is action"]) > 2
    )


def test_a_fault_keeps_its_fix_only_if_another_shot_would_mend_it(material, cut):
    index = len(cut.clips) - 3
    dark = darkened(material, cut.clips[index].source_frames)
    verdicts, everything = list(check_story(dark, cut)), set(range(len(cut.clips)))

    def to_replace(material, cut, verdicts, free):
        return [x.clip for each in mendable(material, cut, verdicts, free) for x in each.faults]

    assert to_replace(dark, cut, verdicts, everything) == [index]
    assert to_replace(dark, cut, verdicts, set()) == [None]
    assert not broken(dark, revised(dark, cut, ops.Remove(id=cut.clips[index].id, because="murky")))

    spent = cut.rules.model_copy(update={"only": cut.sources()})
    assert to_replace(dark, cut.model_copy(update={"rules": spent}), verdicts, everything) == [None]


def test_a_murky_take_is_not_chosen_for_a_short_clip(material, cut):
    clip = min(cut.clips, key=lambda clip: clip.frames)
    shot = material.facts.survey.facts.shots[material.facts.shot_at(clip.source_frame)]
    dark = darkened(material, slice(shot.first_frame, shot.last_frame + 1))
    assert "no murky clip" in broken(dark, cut)
    assert "no murky clip" not in broken(dark, first_cut(dark, ops.NoDialogue()))
