import numpy as np
import pytest
from support.cuts import tone

from beat_trailer.messages.base import SAMPLE_RATE as SECOND
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.render import aac, runs
from beat_trailer.tools.delivery.render.meter import readings_of
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.media.sound import read_sound


def drums(samples):
    """A chord with sharp strokes at random, which make the encoder change its windows."""
    random, sound = np.random.default_rng(0), tone(220, 13, 0.2)[:samples].copy()
    for at in random.integers(0, samples, samples // 3000):
        stroke = sound[at : at + 400]
        stroke += 0.3 * np.sin(np.arange(len(stroke)) / random.uniform(1, 3))[:, None]
    return sound


def played(sound, folder):
    packets = aac.encode(sound, cache := Cache(folder / "cache"))
    aac.write_m4a(packets, len(sound), folder / "sound.m4a")
    decoded = read_sound(probe_sound(folder / "sound.m4a"), 0, len(sound))
    return decoded, aac.listen(packets, len(sound), cache)


@pytest.mark.parametrize("samples", [500, runs.RUN * runs.PACKET, 7 * SECOND + 17])
def test_the_meter_hears_what_ffmpeg_decodes(samples, tmp_path):
    decoded, readings = played(drums(samples), tmp_path)
    assert np.array(readings) == pytest.approx(np.array(readings_of(decoded)), abs=1e-3)
    metered = runs.metered(decoded, Cache(tmp_path / "cache"))
    assert np.array(metered) == pytest.approx(np.array(readings_of(decoded)), abs=1e-5)


def test_runs_join_as_cleanly_as_the_packets_of_one_encoding(tmp_path, monkeypatch):
    sound, errors = drums(12 * SECOND), []
    for run in (6, 6000):
        monkeypatch.setattr(runs, "RUN", run)
        errors.append(played(sound, tmp_path)[0] - sound)
    joined, whole = errors
    assert joined.std() < 1.15 * whole.std()
    assert np.abs(joined).max() < 1.5 * np.abs(whole).max()


def test_a_change_is_encoded_alone_and_gives_what_a_fresh_encoding_does(tmp_path):
    sound, cache = drums(12 * SECOND), Cache(tmp_path / "used")
    aac.encode(sound, cache)
    before = set(cache.root.glob("aac/*/seal"))
    sound[4 * SECOND : 5 * SECOND] /= 2
    assert aac.encode(sound, cache) == aac.encode(sound, Cache(tmp_path / "fresh"))
    assert len(set(cache.root.glob("aac/*/seal")) - before) == 1
