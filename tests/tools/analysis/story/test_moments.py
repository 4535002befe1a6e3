from types import SimpleNamespace

import numpy as np
import pytest

from beat_trailer.messages.base import Rate, Span
from beat_trailer.tools.analysis.story.moments import action_of, find_moments, measure_activity
from beat_trailer.tools.analysis.survey.shots import tile


def activity_of(fps=24, jolts_s=(), bangs_s=(), speech=(), motion=0.5, level_db=-45):
    """Twenty seconds in two shots, whose cut is a leap of motion like any other."""
    rate, frames = Rate(num=fps), 20 * fps
    motions, levels = np.full(frames, motion, np.float32), np.full(frames, level_db, np.float32)
    motions[frames // 2] = 80
    for at_s in jolts_s:
        motions[rate.frame(at_s - 0.08) : rate.frame(at_s + 0.1)] = 14
    for at_s in bangs_s:
        levels[rate.frame(at_s) : rate.frame(at_s + 0.6)] = -15
    facts = SimpleNamespace(frames=frames, speech=speech)
    survey = SimpleNamespace(motion=motions, contrast=40, loudness_db=levels, facts=facts)
    return measure_activity(survey, rate), tile(frames, [frames // 2], [])


def moments_of(**film):
    activity, shots = activity_of(**film)
    return [moment for shot in shots for moment in find_moments(activity, shot)]


@pytest.mark.parametrize("fps", [12, 24, 60])
def test_a_blow_that_is_seen_and_heard_outranks_one_that_is_only_either(fps):
    seen, heard, both = found = moments_of(fps=fps, jolts_s=(3, 15), bangs_s=(7, 15))
    assert [x.frame / fps for x in found] == pytest.approx([3, 7, 15], abs=0.13)
    assert [x.loud for x in found] == [False, True, True]
    assert both.strength > max(seen.strength, heard.strength)


def test_speech_a_cut_and_a_steady_pan_are_no_moments():
    speech = [Span(start_s=at_s, end_s=at_s + 0.6) for at_s in (7, 15)]
    assert moments_of(bangs_s=(7, 15), speech=speech, motion=9) == []


def test_a_silent_film_has_moments_and_action_from_its_picture():
    assert [x.loud for x in moments_of(jolts_s=(3,), level_db=-100)] == [False]
    calm, fast = (activity_of(motion=motion, level_db=-100) for motion in (0.5, 9))
    assert action_of(calm[0], calm[1][1], 0.038) < 0.2 < 0.8 < action_of(fast[0], fast[1][1], 0.038)
