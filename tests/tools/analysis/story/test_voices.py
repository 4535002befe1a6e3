import wave
from types import SimpleNamespace

import numpy as np
import pytest
from support.synthetic import LEAD, OLD_MAN, synthetic_material

from beat_trailer.messages.base import Rate, Span
from beat_trailer.messages.story import Voice
from beat_trailer.tools.analysis.story.voices import find_voices, with_voices
from beat_trailer.tools.analysis.survey.listen import heard
from beat_trailer.tools.analysis.survey.pitch import RATE, pitch_hz
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.models.silero import Silero


def hum(hz, seconds=1):
    turns = 2 * np.pi * hz * np.arange(seconds * RATE) / RATE
    return sum(np.sin(n * turns) / n for n in range(1, 9)) / 4


@pytest.mark.parametrize("hz", [85, 120, 210, 330])
def test_a_pitch_is_found_in_its_own_octave(hz):
    assert pitch_hz(hum(hz)) == pytest.approx(hz, rel=0.04)


def test_noise_silence_and_a_click_have_no_pitch():
    noise = np.random.default_rng(0).normal(size=RATE)
    assert [pitch_hz(each) for each in (noise, 0 * noise, noise[:9])] == [0, 0, 0]


def test_voices_are_found_all_along_the_sound(tmp_path, cache, monkeypatch):
    spoken, sound = {2: 100, 81: 230, 120: 165, 270: 110}, np.zeros(275 * RATE)
    for at_s, hz in spoken.items():
        sound[at_s * RATE :][: 2 * RATE] = hum(hz, 2)
    with wave.open(str(tmp_path / "voices.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype("<i2").tobytes())
    speech = [Span(start_s=at_s, end_s=at_s + 2) for at_s in spoken]
    monkeypatch.setattr(Silero, "speech", lambda *_: speech)
    pitches_hz = heard(probe_sound(str(tmp_path / "voices.wav")), cache).pitches_hz
    survey = SimpleNamespace(facts=SimpleNamespace(speech=speech), pitches_hz=pitches_hz)
    found = find_voices(survey, Rate(num=10))
    assert [(x.first_frame, x.pitch) for x in found] == [(20, "low"), (810, "high"), (2700, "low")]


def test_a_listener_is_not_taken_for_the_speaker(cache):
    material = synthetic_material(cache)
    story, shots = material.services.story(5000), material.facts.survey.facts.shots
    his, hers, over_her, nobody = (
        range(shots[n].first_frame, shots[n].last_frame) for n in (14, 15, 13, 20)
    )
    assert [story.speaker(x) for x in (his, hers, over_her, nobody)] == [OLD_MAN, LEAD, LEAD, None]
    voices = [
        Voice(first_frame=frames.start, end_frame=frames.start + 20, pitch=pitch)
        for frames, pitch in ((over_her, "low"), (his, "low"), (hers, "high"))
    ]
    story = with_voices(story, voices)
    assert [story.speaker(x) for x in (his, hers, over_her)] == [OLD_MAN, LEAD, None]
    # She has a low voice if that is all that is heard while she is seen.
    assert with_voices(story, voices[:2]).speaker(over_her) == LEAD
