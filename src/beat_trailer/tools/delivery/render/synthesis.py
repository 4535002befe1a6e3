"""The sounds that BEAT makes: low hits and swells. The same cue always gives the same samples."""

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cue
from beat_trailer.messages.media import Sound
from beat_trailer.messages.music import MusicPart
from beat_trailer.tools.delivery.render.music import fade, in_hall
from beat_trailer.tools.media.sound import Samples, read_sound

PEAK = 0.35
HIT_HZ = (110.0, 41.0)
"""A hit's pitch falls from the first to the second, as a large drum's does."""
CHORD = round(0.4 * SAMPLE_RATE)
"""How much of the music a swell is made from."""
SWELL_RANGE_DB = 30.0
RING, RING_SHARE = round(0.7 * SAMPLE_RATE), 0.25
ATTACK, RELEASE = round(0.002 * SAMPLE_RATE), round(0.03 * SAMPLE_RATE)


def cue_sound(cue: Cue, parts: list[MusicPart], track: Sound) -> Samples:
    """A hit or a swell as stereo sound of the cue's length. It begins and ends in silence."""
    if cue.kind == "hit":
        sound = _hit(cue.samples)
    else:
        sound = _swell(cue.samples, _chord(parts, cue.at_sample + cue.samples, track))
    return sound * np.float32(PEAK / max(np.abs(sound).max(), 1e-9))


def ringing(voice: Samples) -> Samples:
    """One channel as stereo that rings on a little, so that a cut does not chop it off."""
    dry = np.stack([voice, voice], 1)
    fade(dry, 4 * ATTACK, min(len(dry) // 4, 4 * RELEASE))
    sound = in_hall(dry, RING)
    sound *= RING_SHARE * dry.std() / max(sound[: len(dry)].std(), 1e-9)
    sound[: len(dry)] += dry
    fade(sound, 0, RELEASE)
    return sound


def _hit(samples: int) -> Samples:
    """A falling tone, driven so that a small speaker has its overtones, and a thud in a hall."""
    time_s, (high_hz, low_hz) = np.arange(samples)[:, None] / SAMPLE_RATE, HIT_HZ
    hertz = low_hz + (high_hz - low_hz) * np.exp(-time_s / 0.06)
    decay = np.exp(-5 * time_s / time_s[-1].clip(0.1))
    tone = np.tanh(2.2 * decay * np.sin(2 * np.pi * np.cumsum(hertz, axis=0) / SAMPLE_RATE))
    thud = (_noise(samples, 350) + 0.2 * _noise(samples, 2500)) * np.exp(-time_s / 0.07)
    hall = in_hall(thud[:CHORD], samples)[:samples]
    sound = (tone + 0.4 * thud + 0.07 * _unit(hall)).astype(np.float32)
    fade(sound, ATTACK, samples // 3)
    return sound


def _swell(samples: int, chord: Samples) -> Samples:
    """The chord's echo played backwards, which keeps it in the music's key, and air that opens."""
    along = np.linspace(0, 1, samples, dtype=np.float32)[:, None]
    fade(chord, RELEASE, RELEASE)
    echo = in_hall(chord, 2 * samples + CHORD)[CHORD : CHORD + samples][::-1]
    air = _noise(samples, 600) * (1 - along**2) + _noise(samples, 5000) * along**2
    air *= 10 ** (SWELL_RANGE_DB * (along - 1) / 20)
    sound = (_unit(_without_bass(echo)) + 0.6 * _unit(_without_bass(air))).astype(np.float32)
    fade(sound, samples // 3, RELEASE)
    return sound


def _chord(parts: list[MusicPart], end_sample: int, track: Sound) -> Samples:
    """What the music plays just before this sample of the trailer."""
    begun = [part for part in parts if part.at_sample < end_sample] or parts
    part = max(begun, key=lambda part: part.at_sample)
    first = max(part.source_sample + end_sample - part.at_sample - CHORD, 0)
    # A few milliseconds do not matter here, so even a track with loose timestamps is sought in.
    return read_sound(track.model_copy(update={"loose_timestamps": False}), first, CHORD).copy()


def _noise(samples: int, below_hz: float) -> Samples:
    white = np.random.default_rng(round(below_hz)).standard_normal((samples, 2))
    return _unit(_filtered(white.astype(np.float32), below_hz, 2))


def _without_bass(sound: Samples) -> Samples:
    return _filtered(sound, 180, -4)


def _filtered(sound: Samples, corner_hz: float, order: int) -> Samples:
    """Through a low-pass filter, or with a negative order a high-pass."""
    size = 1 << len(sound).bit_length()
    ratio = np.fft.rfftfreq(size, 1 / SAMPLE_RATE).clip(1)[:, None] / corner_hz
    spectrum = np.fft.rfft(sound, size, axis=0) / (1 + ratio**order)
    return np.fft.irfft(spectrum, size, axis=0)[: len(sound)].astype(np.float32)


def _unit(sound: Samples) -> Samples:
    return sound / np.float32(max(sound.std(), 1e-9))
