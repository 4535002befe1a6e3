import re
import subprocess

import imageio_ffmpeg
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.cuts import VOICE_HZ, sample_cut, tone

from beat_trailer.errors import InputError
from beat_trailer.messages.base import SAMPLE_RATE as SECOND
from beat_trailer.messages.music import MusicPart
from beat_trailer.messages.render import MAX_TRUE_PEAK_DB, TARGET_LUFS
from beat_trailer.progress import listening
from beat_trailer.tools.delivery.render.limiter import limited_gain
from beat_trailer.tools.delivery.render.master import FLOAT, write_sound
from beat_trailer.tools.delivery.render.meter import measure
from beat_trailer.tools.delivery.render.mix import Layer, balance, mix_stems
from beat_trailer.tools.delivery.render.music import CROSSFADE, play_parts
from beat_trailer.tools.delivery.render.soundtrack import encoded_mix
from beat_trailer.tools.delivery.render.sources import open_sources
from beat_trailer.tools.delivery.render.trailer import render_trailer


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    return sample_cut(tmp_path_factory.mktemp("media"))


def part(at_s, source_s, length_s, rings_out=True):
    at, source, length = (round(time_s * SECOND) for time_s in (at_s, source_s, length_s))
    return MusicPart(at_sample=at, source_sample=source, samples=length, rings_out=rings_out)


def between(sound, start_s, end_s):
    return sound[round(start_s * SECOND) : round(end_s * SECOND)]


def noise(seconds, level, seed=0):
    shape = (round(seconds * SECOND), 2)
    return level * np.random.default_rng(seed).standard_normal(shape, np.float32)


def ffmpeg_measures(path):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-i", path, "-af", "ebur128=peak=true"]
    log = subprocess.run([*command, "-f", "null", "-"], capture_output=True, text=True).stderr
    summary = log.rpartition("Summary:")[2]
    return [float(re.search(rf"{key}:\s+(\S+)", summary)[1]) for key in ("I", "Peak")]


def test_the_meter_reads_the_standards_own_signals():
    assert measure(tone(1000, 3, 10 ** (-23 / 20))).lufs == pytest.approx(-23, abs=0.05)
    gated = np.concatenate([tone(1000, 10, 10 ** (-23 / 20)), tone(1000, 5, 10 ** (-50 / 20))])
    assert measure(gated).lufs == pytest.approx(-23, abs=0.1)
    # A quarter of the sample rate, sampled 3 dB off its crests.
    wave = np.sin(np.pi / 2 * np.arange(SECOND) + np.pi / 4) * np.hanning(SECOND) / 2
    assert measure(np.float32([wave, wave]).T).true_peak_db == pytest.approx(-6.02, abs=0.1)


def test_a_splice_has_no_click_and_leaves_the_attack_whole():
    track = tone(220, 8, 0.5)
    music = play_parts(track, [part(0, 0, 2), part(2, 4.0013, 4)], 6 * SECOND, 4 * SECOND)
    assert np.array_equal(between(music, 2, 4), between(track, 4.0013, 6.0013))
    assert np.array_equal(music[999 : 2 * SECOND - CROSSFADE], track[999 : 2 * SECOND - CROSSFADE])
    assert np.abs(np.diff(music, axis=0)).max() < 1.6 * np.abs(np.diff(track, axis=0)).max()
    assert not music[[0, -1]].any()


def test_a_crossfade_keeps_the_power_and_an_unbroken_track_is_untouched():
    track = noise(8, 0.1)
    music = play_parts(track, [part(0, 0, 2), part(2, 4, 1), part(3, 5, 3)], 6 * SECOND, 4 * SECOND)
    assert between(music, 1.985, 1.995).std() == pytest.approx(0.1, rel=0.1)
    assert between(music, 2.9, 3.1) == pytest.approx(between(track, 4.9, 5.1))


def test_a_track_that_plays_on_dies_away_after_the_hit():
    track = np.concatenate([tone(300, 2.4, 0.3), tone(2000, 4, 0.3)])
    music = play_parts(track, [part(0, 0, 5, rings_out=False)], 5 * SECOND, 2 * SECOND)
    assert between(music, 1, 2.002) == pytest.approx(between(track, 1, 2.002), abs=0.01)
    levels = [between(music, at_s, at_s + 0.5).std() for at_s in (2, 2.5, 3.5, 4.5)]
    assert levels == sorted(levels, reverse=True)
    assert levels[1] > levels[0] / 8 > levels[3]
    assert np.abs(np.fft.rfft(between(music, 2.5, 3.5)[:, 0])).argmax() == pytest.approx(
        300, abs=20
    )
    assert not music[-1].any()


def test_lines_are_level_and_clear_of_smoothly_ducked_music():
    music = noise(12, 0.1)
    lines = [Layer(2 * SECOND, tone(500, 1.5, 0.005)), Layer(4 * SECOND, tone(500, 1.5, 0.6))]
    stems = balance(music, lines, [Layer(9 * SECOND, noise(1, 0.5, seed=1))])
    levels = [measure(between(stems.dialogue, at_s, at_s + 1.5)).lufs for at_s in (2, 4)]
    assert levels[0] == pytest.approx(levels[1], abs=0.3)
    assert 8 <= levels[0] - measure(between(stems.music, 2, 3.5)).lufs <= 10
    gain = np.abs(stems.music).sum(1) / np.abs(music).sum(1)
    assert np.abs(np.diff(gain)).max() < 2e-4
    assert between(gain, 3.5, 4).max() < 0.6, "the music must not pump in a short pause"
    assert between(gain, 6, 12) == pytest.approx(1)
    assert not between(stems.dialogue, 3.5, 4).any()
    under = measure(between(stems.music, 9, 10)).lufs - measure(between(stems.effects, 9, 10)).lufs
    assert 3 <= under <= 7


def test_a_line_is_taken_from_the_dialogue_stem(cut, cache, tmp_path):
    def pitch(cut):
        voice = mix_stems(cut, open_sources(cut), cache).dialogue
        return np.abs(np.fft.rfft(between(voice, 0.4, 1.4)[:, 0])).argmax()

    write_sound(tone(333, 6), tmp_path / "stem.wav", FLOAT)
    assert pitch(cut) == VOICE_HZ
    assert pitch(cut.model_copy(update={"dialogue_stem": str(tmp_path / "stem.wav")})) == 333
    write_sound(tone(333, 0.01), tmp_path / "stem.wav", FLOAT)
    with pytest.raises(InputError, match="Line 1 runs past the end"):
        pitch(cut.model_copy(update={"dialogue_stem": str(tmp_path / "stem.wav")}))


@given(st.lists(st.floats(1e-4, 4), min_size=1, max_size=50), st.integers(1, 40))
def test_the_limiter_lets_no_peak_through(levels, hold):
    peaks = np.repeat(levels, hold)
    gain_db = limited_gain(peaks**2 / 30, peaks, -14, -2)
    assert (20 * np.log10(peaks) + gain_db).max() <= -2 + 1e-6


def quiet_with_big_peaks():
    track = noise(6, 0.002) + tone(200, 6, 0.01)
    for at_s in (1, 2.2, 3.4):
        between(track, at_s, at_s + 0.05)[:] += noise(0.05, 0.3) * np.linspace(1, 0, 2400)[:, None]
    return track


TRACKS = {
    "peaky": quiet_with_big_peaks,
    "crushed": lambda: np.clip(noise(6, 2), -1, 1),
    "bass": lambda: tone(45, 6, 0.2) * (np.arange(6 * SECOND) % 24_000 < 9_000)[:, None],
}


@pytest.mark.parametrize(
    ("name", "preset"), [*((name, "web") for name in TRACKS), ("peaky", "ebu"), ("bass", "us-tv")]
)
def test_the_encoded_sound_meets_its_target_by_ffmpegs_meter(cut, cache, tmp_path, name, preset):
    write_sound(TRACKS[name](), tmp_path / "track.wav", FLOAT)
    change = {"music": str(tmp_path / "track.wav"), "music_parts": [part(0, 0, 5)], "lines": []}
    cut = cut.model_copy(update=change)
    path, loudness = encoded_mix(cut, open_sources(cut), preset, cache)
    lufs, peak_db = ffmpeg_measures(path)
    assert lufs == pytest.approx(TARGET_LUFS[preset], abs=0.5)
    assert peak_db <= MAX_TRUE_PEAK_DB[preset]
    assert (loudness.lufs, loudness.true_peak_db) == pytest.approx((lufs, peak_db), abs=0.3)


def test_silent_music_renders_and_the_user_is_told(cut, cache, tmp_path):
    write_sound(noise(12, 0), tmp_path / "silence.wav", FLOAT)
    change = {"music": str(tmp_path / "silence.wav"), "lines": [], "effects": []}
    silent = cut.model_copy(update=change)
    events = []
    with listening(events.append):
        assert render_trailer(silent, tmp_path / "out.mp4", cache).lufs == -70
    assert any("too faint" in event.text for event in events)
