"""What the user sets of the sound, measured in the mastered stems."""

from pathlib import Path

import numpy as np
import pytest
from support.cuts import sample_cut, tone

from beat_trailer.messages.base import SAMPLE_RATE as SECOND
from beat_trailer.messages.cut import Cue, Levels
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.render.cues import apply_cues
from beat_trailer.tools.delivery.render.master import mastered
from beat_trailer.tools.delivery.render.meter import measure
from beat_trailer.tools.delivery.render.mix import Layer, balance, mix_stems
from beat_trailer.tools.delivery.render.soundtrack import ducked_music, encoded_mix
from beat_trailer.tools.delivery.render.sources import open_sources
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.media.sound import read_sound

LINE, EFFECT, HIT_S = (0.6, 1.2), (2.5, 2.65), 3.75


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    return sample_cut(tmp_path_factory.mktemp("media"))


def changed(cut, line=(), effect=(), cues=(), **levels):
    return cut.model_copy(
        update={
            "lines": [cut.lines[0].model_copy(update=dict(line))],
            "effects": [cut.effects[0].model_copy(update=dict(effect))],
            "cues": list(cues),
            "levels": Levels(**levels),
        }
    )


def cue(start_s, end_s, **fields):
    at_sample = round(start_s * SECOND)
    return Cue(at_sample=at_sample, samples=round(end_s * SECOND) - at_sample, **fields)


def stems_of(cut):
    return mix_stems(cut, open_sources(cut), Cache(Path(cut.film).with_name("cache")))


def cue_gain(cut):
    apply_cues(gain := np.ones((cut.rate.sample(cut.frames), 1), np.float32), cut)
    return gain


def between(sound, start_s, end_s):
    return sound[round(start_s * SECOND) : round(end_s * SECOND)]


def level_db(sound, start_s, end_s):
    return 20 * np.log10(between(sound, start_s, end_s).std())


def leads(cut):
    """Of the line and of the effect over the music, once mastered to the target."""
    stems = mastered(stems_of(cut), "web")
    assert measure(stems.mix).lufs == pytest.approx(-14, abs=0.2)
    pairs = (stems.dialogue, LINE), (stems.effects, EFFECT)
    return np.array([level_db(stem, *at) - level_db(stems.music, *at) for stem, at in pairs])


@pytest.mark.parametrize(
    ("change", "gained_db"),
    [
        ({"music_db": -6}, (6, 6)),
        ({"music_db": 4}, (-4, -4)),
        ({"dialogue_db": 5}, (5, 0)),
        ({"effects_db": -7}, (0, -7)),
        ({"duck_db": -8}, (8, 0)),
        ({"line": {"gain_db": -3}, "dialogue_db": -2}, (-5, 0)),
        ({"line": {"duck_db": 3}}, (-3, 0)),
        ({"effect": {"gain_db": 6}}, (0, 6)),
        ({"cues": [cue(2, 3, gain_db=-9)]}, (0, 9)),
        ({"cues": [cue(0, 3, gain_db=-4), cue(0.5, 2, gain_db=-3)]}, (7, 4)),
    ],
    ids=str,
)
def test_a_change_is_heard_as_that_many_decibels_at_the_same_loudness(cut, change, gained_db):
    assert leads(changed(cut, **change)) - leads(cut) == pytest.approx(gained_db, abs=0.4)


def test_the_limiter_does_not_take_back_what_a_peaky_line_is_raised_by():
    syllables = np.resize(np.repeat(np.float32([1, 0.1, 0.2, 0.1, 0.15]), 2400), 2 * SECOND)
    voice = tone(300, 2) * (syllables * np.where(np.arange(2 * SECOND) % 480 < 48, 1, 0.3))[:, None]

    def lead(gain_db):
        line = Layer(4 * SECOND, voice.astype(np.float32), gain_db)
        stems = mastered(balance(tone(1000, 12), [line], []), "web")
        return measure(stems.dialogue).lufs - measure(stems.music).lufs

    assert lead(5) - lead(0) == pytest.approx(5, abs=1)


def test_a_level_cue_has_short_smooth_ramps_and_leaves_the_rest(cut):
    gain = cue_gain(changed(cut, cues=[cue(2, 3, gain_db=-12)]))[:, 0]
    assert between(gain, 2, 2.85) == pytest.approx(10 ** (-12 / 20))
    assert (between(gain, 0, 1.85) == 1).all() and (between(gain, 2.98, 5) == 1).all()
    assert np.abs(np.diff(gain)).max() < 1e-3


@pytest.mark.parametrize("rings_out", [True, False])
def test_a_stop_is_silent_and_the_last_hit_comes_back_whole(cut, rings_out):
    last = cut.music_parts[-1].model_copy(update={"rings_out": rings_out})
    cut = cut.model_copy(update={"music_parts": [cut.music_parts[0], last]})
    stopped = changed(cut, cues=[cue(3, HIT_S, kind="stop"), cue(2, 3, kind="stop")])
    plain, music = stems_of(cut).music, stems_of(stopped).music
    # A beat lies within half a frame of the frame that it was rounded to.
    assert not between(music, 1.98, HIT_S - 0.03).any()
    assert np.array_equal(between(music, HIT_S - 0.02, 5), between(plain, HIT_S - 0.02, 5))
    assert np.array_equal(between(music, 0, 1.9), between(plain, 0, 1.9))
    assert np.abs(np.diff(cue_gain(stopped), axis=0)).max() < 0.01


def test_a_stop_may_open_or_close_the_trailer(cut):
    music = stems_of(changed(cut, cues=[cue(0, 1, kind="stop"), cue(4, 5, kind="stop")])).music
    assert not between(music, 0, 0.97).any() and not between(music, 4, 5).any()
    assert np.array_equal(between(music, 1, 3.9), between(stems_of(cut).music, 1, 3.9))


def test_a_line_and_an_effect_keep_their_levels_in_a_stop(cut):
    plain, stopped = stems_of(cut), stems_of(changed(cut, cues=[cue(0.25, 3, kind="stop")]))
    assert np.array_equal(stopped.dialogue, plain.dialogue)
    assert np.array_equal(stopped.effects, plain.effects)


def test_an_effect_is_heard_where_the_music_has_ended(cut):
    short = cut.model_copy(update={"music_parts": cut.music_parts[:1]})
    stems = stems_of(short)
    assert level_db(stems.effects, *EFFECT) > level_db(stems.music, 1.5, 1.9) - 20


def test_the_cached_mix_follows_what_is_heard_and_nothing_else(cut, cache):
    def mixed(cut):
        return encoded_mix(cut, open_sources(cut), "web", cache)

    stop = cue(2, 3, kind="stop")
    path, loudness = mixed(changed(cut, cues=[stop]))
    assert loudness.lufs == pytest.approx(-14, abs=0.4) and loudness.true_peak_db <= -1
    music = ducked_music(changed(cut, cues=[stop]), "web", cache)
    assert not between(read_sound(probe_sound(music)), 2, 2.95).any()

    named = {"id": "x", "locked": True, "reason": "chosen"}
    assert mixed(changed(cut, named, named, [stop.model_copy(update=named)]))[0] == path
    others = [
        changed(cut, cues=[cue(2, 3, gain_db=-3)]),
        changed(cut, cues=[stop], duck_db=-3),
        changed(cut, cues=[stop], line={"duck_db": -3}),
        changed(cut, cues=[stop], effect={"gain_db": 3}),
    ]
    assert len({path, *(mixed(each)[0] for each in others)}) == 5
