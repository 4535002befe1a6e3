"""Bringing the mix to its loudness, and encoding it."""

from pathlib import Path

import ffmpeg
import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import MAX_TRUE_PEAK_DB, TARGET_LUFS, Loudness, LoudnessPreset
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import scratch_folder
from beat_trailer.tools.delivery.render import aac
from beat_trailer.tools.delivery.render.limiter import limited_gain
from beat_trailer.tools.delivery.render.meter import (
    SILENCE_LUFS,
    Readings,
    apply_gain,
    deepest_drop,
    loudness_range,
    peak_curve,
    power_curve,
    readings_of,
)
from beat_trailer.tools.delivery.render.mix import (
    Levelling,
    Stems,
    effects_over_music,
    lines_over_music,
    mix_stems,
)
from beat_trailer.tools.delivery.render.runs import metered
from beat_trailer.tools.delivery.render.sources import Sources
from beat_trailer.tools.media.process import local, run
from beat_trailer.tools.media.sound import Samples

CODEC_HEADROOM_DB = 0.9
"""AAC moves peaks, so the limiter works this far under the limit."""
METER_MARGIN_DB = 0.15
"""True-peak meters disagree by about this much."""
LOUDNESS_TOLERANCE_LU = 0.35
MAX_ENCODES = 4
NOTCH_DB = 0.25
"""An AAC mix's gain moves by this much. So a small change mostly leaves the rest of it as it was,
and that is not encoded again."""

PCM = {"acodec": "pcm_s24le", "format": "wav"}
FLOAT = {"acodec": "pcm_f32le", "format": "wav"}


def encode_mix(
    cut: Cut, sources: Sources, preset: LoudnessPreset, path: Path, cache: Cache
) -> tuple[Loudness, Levelling]:
    """Write the finished sound, as a WAV or as AAC by the name of `path`. Returns what it measures,
    and the levels that it was mixed at."""
    stems = mix_stems(cut, sources, cache, levelling := Levelling())
    target, limit = TARGET_LUFS[preset], MAX_TRUE_PEAK_DB[preset] - METER_MARGIN_DB
    aim, ceiling, mix = target, _ceiling_db(preset), stems.mix
    (power, peaks, _), lossless = metered(mix, cache), path.suffix == ".wav"
    for _ in range(MAX_ENCODES):
        gain_db = limited_gain(power, peaks, aim, ceiling, 0 if lossless else NOTCH_DB)
        readings = _written(apply_gain(mix.copy(), gain_db), path, lossless, cache)
        heard = readings.loudness
        over, short = heard.true_peak_db - limit, target - heard.lufs
        if over <= 0 and (abs(short) <= LOUDNESS_TOLERANCE_LU or heard.lufs == SILENCE_LUFS):
            break
        aim += short
        ceiling -= over + 0.3 if over > 0 else 0
    figures = {
        "lines_over_music_lu": lines_over_music(cut, stems),
        "effects_over_music_lu": effects_over_music(cut, stems),
        "range_lu": round(loudness_range(readings.power), 1),
        "drop_db": round(deepest_drop(readings.middle), 1),
    }
    levelling.master_db = float(np.median(gain_db[::10]))
    return heard.model_copy(update=figures), levelling


def _written(sound: Samples, path: Path, lossless: bool, cache: Cache) -> Readings:
    """Write the sound, and meter what a player would get."""
    if lossless:
        write_sound(sound, path, PCM)
        return readings_of(sound)
    packets = aac.encode(sound, cache)
    aac.write_m4a(packets, len(sound), path)
    return aac.listen(packets, len(sound), cache)


def mastered(stems: Stems, preset: LoudnessPreset) -> Stems:
    """Each stem under the mix's own gain and limiting, so that they still sum to it."""
    mix = stems.mix
    gain_db = limited_gain(
        power_curve(mix), peak_curve(mix), TARGET_LUFS[preset], _ceiling_db(preset)
    )
    return Stems(*(apply_gain(stem.copy(), gain_db) for stem in stems))


def write_sound(sound: Samples, path: Path, codec: dict) -> None:
    with scratch_folder() as folder:
        raw = folder / "sound.f32"
        sound.tofile(raw)
        source = ffmpeg.input(local(raw), format="f32le", ar=SAMPLE_RATE, ch_layout="stereo")
        run(source.output(local(path), **codec))


def _ceiling_db(preset: LoudnessPreset) -> float:
    return MAX_TRUE_PEAK_DB[preset] - CODEC_HEADROOM_DB
