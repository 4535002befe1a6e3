"""Rises, hits, swells and featured effects, in the stems and in the timelines."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pytest
from support.cuts import sample_cut, tone

from beat_trailer.messages.base import SAMPLE_RATE as SECOND
from beat_trailer.messages.cut import Cue
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.export.formats import TIMELINES
from beat_trailer.tools.delivery.export.timeline import lay_out
from beat_trailer.tools.delivery.render.meter import (
    deepest_drop,
    loudness_range,
    power_curve,
    readings_of,
)
from beat_trailer.tools.delivery.render.mix import (
    Accent,
    Layer,
    balance,
    effects_over_music,
    mix_stems,
)
from beat_trailer.tools.delivery.render.music import remove_offset
from beat_trailer.tools.delivery.render.sources import open_sources
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.media.sound import read_sound

RISE = Cue(kind="rise", at_sample=0, samples=2 * SECOND, gain_db=-12)
SWELL = Cue(kind="swell", at_sample=3 * SECOND // 2, samples=3 * SECOND // 2)
HIT = Cue(kind="hit", at_sample=15 * SECOND // 4, samples=SECOND, gain_db=2)


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    return sample_cut(tmp_path_factory.mktemp("media"))


def stems_of(cut, **fields):
    cut = cut.model_copy(update={"lines": [], "effects": [], **fields})
    return mix_stems(cut, open_sources(cut), Cache(Path(cut.film).with_name("cache")))


def level_db(sound, start_s, end_s):
    return 20 * np.log10(sound[round(start_s * SECOND) : round(end_s * SECOND)].std() + 1e-9)


def test_a_rise_is_even_and_a_hit_and_a_swell_are_effects_on_their_moments(cut):
    plain, stems = stems_of(cut), stems_of(cut, cues=[RISE, SWELL, HIT])
    changes = [
        level_db(stems.music, at_s, at_s + 0.02) - level_db(plain.music, at_s, at_s + 0.02)
        for at_s in (0.01, 1, 2.1, 4)
    ]
    assert changes == pytest.approx([-12, -6, 0, 0], abs=0.2)
    made = stems.effects
    assert not made[: SWELL.at_sample].any() and not made[3 * SECOND : HIT.at_sample].any()
    assert level_db(made, 2.7, 2.95) > level_db(made, 1.9, 2.1) + 10
    assert level_db(made, 3.75, 3.85) > level_db(made, 4.4, 4.5) + 10
    power = np.abs(np.fft.rfft(made[HIT.at_sample :][:SECOND, 0])) ** 2
    assert power[30:150].sum() > 0.8 * power.sum()
    assert np.array_equal(made, stems_of(cut, cues=[RISE, SWELL, HIT]).effects)


def test_a_featured_effect_is_as_loud_as_the_music(cut, cache):
    plain = cut.effects[0].model_copy(update={"at_sample": 2 * SECOND, "samples": SECOND})
    leads = []
    for effect in (plain, plain.model_copy(update={"featured": True})):
        heard = cut.model_copy(update={"effects": [effect], "lines": []})
        leads += effects_over_music(heard, mix_stems(heard, open_sources(heard), cache))
    assert leads[1] > leads[0] + 4
    stems = balance(tone(1000, 5), [], [], [Accent("effect", Layer(SECOND, tone(900, 1, 0.004)))])
    assert level_db(stems.effects, 1, 2) - level_db(stems.music, 1, 2) == pytest.approx(1, abs=0.5)


def test_a_made_sound_gives_way_to_a_line():
    hit = Accent("hit", Layer(SECOND, tone(80, 3)))
    stems = balance(tone(1000, 5), [Layer(3 * SECOND, tone(300, 1))], [], [hit])
    assert level_db(stems.effects, 3.1, 3.9) < level_db(stems.effects, 1.5, 2.5) - 12


def test_an_offset_is_removed_and_the_bass_is_kept():
    bass = tone(40, 3)
    track = bass + tone(2, 3) - np.float32(0.4)
    remove_offset(track)
    assert np.abs(track - bass)[SECOND:-SECOND].max() < 0.005


def test_the_range_and_the_drop_of_known_levels():
    """The first is case 1 of EBU Tech 3342."""
    quiet, loud = tone(1000, 20, 10 ** (-30 / 20)), tone(1000, 20, 10 ** (-20 / 20))
    assert loudness_range(power_curve(np.vstack([loud, quiet]))) == pytest.approx(10, abs=0.3)
    dropped = np.vstack([loud[: 5 * SECOND], quiet[:SECOND], loud[:SECOND]])
    assert deepest_drop(readings_of(dropped).middle) == pytest.approx(10, abs=0.3)
    assert deepest_drop(readings_of(np.vstack([loud, quiet / 10])).middle) < 0.1, (
        "an ending is no drop"
    )


def test_every_timeline_has_the_rise_the_hit_and_the_swell(cut, cache, tmp_path):
    cut = cut.model_copy(update={"cues": [RISE, SWELL, HIT]})
    timeline = lay_out(cut, tmp_path / "cut.otio", cache)
    texts = {kind: write(timeline) for kind, write in TIMELINES.items()}

    tracks = {x.name: x for x in otio.adapters.read_from_string(texts["otio"]).audio_tracks()}
    assert tracks["Music"][0].markers[0].name == "-12 to +0 dB"
    for clip, cue in zip(tracks["Made effects"].find_clips(), (SWELL, HIT), strict=True):
        assert clip.range_in_parent().start_time.value == cue.at_sample
        sound = read_sound(probe_sound(Path(clip.media_reference.target_url)))
        assert len(sound) == cue.samples and 0.1 < np.abs(sound).max() < 1

    keys = list(ElementTree.fromstring(texts["fcp7"]).iter("keyframe"))[:2]
    assert [(key.findtext("when"), key.findtext("value")) for key in keys] == [
        ("12", "0.25119"),
        ("60", "1.00000"),
    ]
    keys = ElementTree.fromstring(texts["fcpxml"]).iterfind(".//adjust-volume//keyframe")
    assert [(key.get("time"), key.get("value")) for key in keys] == [
        ("1/2s", "-12dB"),
        ("5/2s", "0dB"),
    ]
    assert re.findall(r"AUDIO LEVEL AT \S+ IS (\S+)", texts["edl"]) == ["-12.00", "+0.00", "+2.00"]
    assert len(re.findall(r" A4 +C ", texts["edl"])) == 2
    assert all("-hit.wav" in text and "-swell.wav" in text for text in texts.values())
