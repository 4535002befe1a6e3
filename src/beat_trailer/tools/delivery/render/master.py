"""Bringing the mix to its loudness, and encoding it."""

from pathlib import Path

import ffmpeg
import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import MAX_TRUE_PEAK_DB, TARGET_LUFS, Loudness, LoudnessPreset
from beat_trailer.store.files import scratch_folder
from beat_trailer.tools.delivery.render.limiter import limited_gain
from beat_trailer.tools.delivery.render.meter import (
    SILENCE_LUFS,
    deepest_drop,
    gain_by_sample,
    loudness_range,
    measure,
    peak_curve,
    power_curve,
)
from beat_trailer.tools.delivery.render.mix import (
    Levelling,
    Stems,
    effects_over_music,
    lines_over_music,
    mix_stems,
)
from beat_trailer.tools.delivery.render.sources import Sources
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.media.process import local, run
from beat_trailer.tools.media.sound import Samples, read_sound

CODEC_HEADROOM_DB = 0.9
"""AAC moves peaks, so the limiter works this far under the limit."""
METER_MARGIN_DB = 0.15
"""True-peak meters disagree by about this much."""
LOUDNESS_TOLERANCE_LU = 0.35
MAX_ENCODES = 4

# Noise substitution and intensity stereo invent peaks, and are not needed at this bit rate.
AAC = {"acodec": "aac", "audio_bitrate": "320k", "aac_coder": "fast", "aac_pns": 0, "aac_is": 0}
PCM = {"acodec": "pcm_s24le", "format": "wav"}
FLOAT = {"acodec": "pcm_f32le", "format": "wav"}


def encode_mix(
    cut: Cut, sources: Sources, preset: LoudnessPreset, mix_file: Path, music_file: Path
) -> tuple[Loudness, Levelling]:
    """Write the finished sound and its ducked music. Returns what the first measures, and the
    levels that it was mixed at."""
    stems = mix_stems(cut, sources, levelling := Levelling())
    target, limit = TARGET_LUFS[preset], MAX_TRUE_PEAK_DB[preset] - METER_MARGIN_DB
    aim, ceiling, mix = target, _ceiling_db(preset), stems.mix
    power, peaks = power_curve(mix), peak_curve(mix)
    for _ in range(MAX_ENCODES):
        gain = gain_by_sample(limited_gain(power, peaks, aim, ceiling), len(mix))
        write_sound(mix * gain, mix_file, PCM if mix_file.suffix == ".wav" else AAC)
        decoded = read_sound(probe_sound(mix_file), 0, len(mix))
        heard = measure(decoded)
        over, short = heard.true_peak_db - limit, target - heard.lufs
        if over <= 0 and (abs(short) <= LOUDNESS_TOLERANCE_LU or heard.lufs == SILENCE_LUFS):
            break
        aim += short
        ceiling -= over + 0.3 if over > 0 else 0
    write_sound(stems.music * gain, music_file, PCM)
    figures = {
        "lines_over_music_lu": lines_over_music(cut, stems),
        "effects_over_music_lu": effects_over_music(cut, stems),
        "range_lu": round(loudness_range(power_curve(decoded)), 1),
        "drop_db": round(deepest_drop(decoded), 1),
    }
    levelling.master_db = float(20 * np.log10(np.median(gain[:: SAMPLE_RATE // 100])))
    return heard.model_copy(update=figures), levelling


def mastered(stems: Stems, preset: LoudnessPreset) -> Stems:
    """Each stem under the mix's own gain and limiting, so that they still sum to it."""
    mix = stems.mix
    gain_db = limited_gain(
        power_curve(mix), peak_curve(mix), TARGET_LUFS[preset], _ceiling_db(preset)
    )
    gain = gain_by_sample(gain_db, len(mix))
    return Stems(*(stem * gain for stem in stems))


def write_sound(sound: Samples, path: Path, codec: dict) -> None:
    with scratch_folder() as folder:
        raw = folder / "sound.f32"
        sound.tofile(raw)
        source = ffmpeg.input(local(raw), format="f32le", ar=SAMPLE_RATE, ch_layout="stereo")
        run(source.output(local(path), **codec))


def _ceiling_db(preset: LoudnessPreset) -> float:
    return MAX_TRUE_PEAK_DB[preset] - CODEC_HEADROOM_DB
