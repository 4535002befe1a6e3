"""Where in its take a clip begins."""

from dataclasses import replace

import pytest
from support.synthetic import ACTION_SHOTS, synthetic_material

from beat_trailer.messages.music import Step
from beat_trailer.tools.editing.planning.windows import Windows


def beats(count):
    fields = {"frames": 12, "bar": 0, "source_bar": 0, "energy": 0.8, "accent": 0}
    return [Step(at_frame=480 + 12 * n, stress="downbeat", **fields) for n in range(count)]


@pytest.fixture(scope="module")
def action(cache):
    """The facts, the index, a long take with a blow in its middle, and the blow's frame."""
    material = synthetic_material(cache)
    facts = material.facts
    story, shots = material.services.story(facts.credits_frame), facts.survey.facts.shots
    number = max(ACTION_SHOTS, key=lambda n: shots[n].last_frame - shots[n].first_frame)
    take = slice(shots[number].clear_first_frame, shots[number].clear_last_frame)
    return facts, story, take, story.shots[number].moments[0].frame


@pytest.mark.parametrize(("count", "into"), [(1, {1}), (2, {1, 12}), (4, {1, 12, 24})])
def test_a_moment_falls_on_an_early_beat(action, count, into):
    facts, story, take, blow = action
    assert blow - Windows(facts, story).best(take, beats(count), blow + 5) in into


def test_a_clip_ends_before_its_frame_empties(action):
    facts, story, take, blow = action
    contrast = facts.survey.contrast.copy()
    contrast[blow + 6 : take.stop] *= 0.5
    facts = replace(facts, survey=replace(facts.survey, contrast=contrast))
    assert Windows(facts, story).best(take, beats(3), blow - 8) + 36 <= blow + 12
