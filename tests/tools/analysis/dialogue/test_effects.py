import numpy as np
import pytest
from support.films import convert
from support.speech import speak

from beat_trailer.messages.base import SAMPLE_RATE, Span
from beat_trailer.tools.analysis.dialogue.effects import audition
from beat_trailer.tools.delivery.render.master import PCM, write_sound
from beat_trailer.tools.media.isolation import read_isolated
from beat_trailer.tools.media.probe import probe_sound

CRASH_S, SCORED_CRASH_S, CHORD_S, WIDE_CRASH_S, SCORE_S = 2, 7, 12, 17, 8.5
TIME_S = np.arange(20 * SAMPLE_RATE) / SAMPLE_RATE
CHORD_HZ = (220, 277, 330, 440)


def noise(seed):
    white = np.random.default_rng(seed).normal(size=len(TIME_S))
    return np.convolve(white, np.ones(12) / 12**0.5, "same")


def hit(at_s, decay=4):
    return (at_s <= TIME_S) * np.exp(-decay * np.abs(TIME_S - at_s))


@pytest.fixture(scope="module", params=["stereo", "5.1"])
def sound(request, tmp_path_factory):
    """In 5.1 the score and the wide crash are at the sides, and the other crashes in the centre."""
    crashes = (0.001 + 0.2 * (hit(CRASH_S) + hit(SCORED_CRASH_S))) * noise(0)
    level = 0.05 * (np.abs(TIME_S - SCORED_CRASH_S) < 3) + 0.1 * hit(CHORD_S, 1)
    score = level * sum(np.sin(2 * np.pi * hz * TIME_S) for hz in CHORD_HZ) / 2**0.5
    sides = [score + 0.1 * hit(WIDE_CRASH_S) * (noise(1) + noise(n) / 2) for n in (2, 3)]
    channels = [side + crashes for side in sides]
    if request.param == "5.1":
        channels = [*sides, crashes, *np.zeros((3, len(TIME_S)))]
    raw = tmp_path_factory.mktemp("effects") / "sound.f32"
    np.stack(channels, 1).astype(np.float32).tofile(raw)
    layout = ("-f", "f32le", "-ar", SAMPLE_RATE, "-ch_layout", request.param)
    convert(*layout, "-i", raw, raw.with_suffix(".wav"))
    return probe_sound(raw.with_suffix(".wav"))


@pytest.mark.parametrize(
    ("at_s", "is_effect"),
    [
        (CRASH_S, True),
        (SCORED_CRASH_S, True),
        (WIDE_CRASH_S, True),
        (CHORD_S, False),
        (SCORE_S, False),
    ],
)
def test_a_crash_is_an_effect_even_under_the_score_and_music_is_not(sound, cache, at_s, is_effect):
    assert audition(sound, Span(start_s=at_s, end_s=at_s + 0.7), cache).is_effect == is_effect


def test_the_score_goes_and_the_crash_stays_in_sync(sound):
    alone, scored = (
        read_isolated(sound, at_s * SAMPLE_RATE, SAMPLE_RATE // 2)
        for at_s in (CRASH_S, SCORED_CRASH_S)
    )
    crash = (hit(SCORED_CRASH_S) * noise(0))[SCORED_CRASH_S * SAMPLE_RATE :][: len(scored)]
    assert np.corrcoef(crash, scored)[0, 1] > 0.9
    assert 20 * np.log10(scored.std() / alone.std()) == pytest.approx(0, abs=2)
    power = np.abs(np.fft.rfft(scored * np.hanning(len(scored)))) ** 2
    notes = sum(power[hz // 2 - 1 : hz // 2 + 3].sum() for hz in CHORD_HZ)
    assert notes < 0.03 * power.sum(), "unfiltered, the chord has over a third of the power"


def test_speech_under_a_score_is_no_effect(cache, tmp_path):
    voice = speak("Get away from the door, right now!")
    samples = 0.03 * sum(np.sin(2 * np.pi * hz * TIME_S[: 7 * SAMPLE_RATE]) for hz in CHORD_HZ)
    samples[2 * SAMPLE_RATE :][: len(voice)] += voice
    write_sound(np.stack([samples] * 2, 1).astype(np.float32), tmp_path / "shout.wav", PCM)
    heard = audition(probe_sound(tmp_path / "shout.wav"), Span(start_s=2, end_s=3), cache)
    assert heard.speech_s > 0.5 and not heard.is_effect
