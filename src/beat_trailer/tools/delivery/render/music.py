"""The music edit as sound: its splices and its ending."""

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.music import MusicPart
from beat_trailer.tools.delivery.render.meter import BLOCK_STEPS, STEP
from beat_trailer.tools.media.sound import Samples

CROSSFADE = round(0.02 * SAMPLE_RATE)
FADE_IN = round(0.003 * SAMPLE_RATE)
LAST_FADE = round(1.5 * SAMPLE_RATE)
HIT_HOLD, HIT_FADE = round(0.14 * SAMPLE_RATE), round(0.18 * SAMPLE_RATE)
"""The last hit is heard dry for this long, and is gone before the next beat at 180 BPM."""
UNTITLED_TAIL = round(2.0 * SAMPLE_RATE)
LONGEST_REVERB = 6 * SAMPLE_RATE
OFFSET_STEPS = 101


def play_parts(track: Samples, parts: list[MusicPart], samples: int, hit: int | None) -> Samples:
    """`samples` of music that end in silence. `hit` is the sample of the last hit."""
    parts = sorted(parts, key=lambda part: part.at_sample)
    music = _spliced(track, parts, samples)
    last = parts[-1]
    if hit is None or hit >= samples - HIT_HOLD:
        hit = max(samples - UNTITLED_TAIL, samples * 3 // 4)
    if not last.rings_out:
        _die_away(music[hit:])
    end = min(samples, last.at_sample + last.samples) if last.rings_out else samples
    fade(music[:end], FADE_IN, min(LAST_FADE, max((end - hit) // 2, CROSSFADE)))
    return music


def remove_offset(track: Samples) -> None:
    """Take out, in place, what lies below about 10 Hz. Nobody hears it, but it thumps where the
    music stops, and the limiter would turn the loud passages down for it."""
    steps = track[: len(track) // STEP * STEP].reshape(-1, STEP, 2)
    if len(steps) <= OFFSET_STEPS:
        return
    taper, reach = np.hanning(OFFSET_STEPS), OFFSET_STEPS // 2
    # Products are far quicker here than sums and steps along an axis that is not the last.
    means = np.pad(np.full(STEP, 1 / STEP, np.float32) @ steps, ((reach, reach), (0, 0)), "reflect")
    low = np.stack([np.convolve(each, taper / taper.sum(), "valid") for each in means.T], 1)
    lines = np.stack([low, np.gradient(low, axis=0)], 1, dtype=np.float32)
    along = np.stack([np.ones(STEP), np.arange(STEP) / STEP - 0.5], 1, dtype=np.float32)
    for start in range(0, len(steps), BLOCK_STEPS):
        steps[start : start + BLOCK_STEPS] -= along @ lines[start : start + BLOCK_STEPS]


def fade(sound: Samples, rise: int, fall: int) -> None:
    """Fade both ends in place, so that the first and the last sample are zero."""
    rise, fall = min(rise, len(sound)), min(fall, len(sound))
    sound[:rise] *= _quarter_sine(rise) ** 2
    sound[len(sound) - fall :] *= _quarter_sine(fall)[::-1] ** 2


def in_hall(dry: Samples, decay: int) -> Samples:
    """The answer alone, at no set level, of a hall that rings `decay` samples past the sound."""
    size = 1 << (decay + len(dry)).bit_length()
    spectrum = np.fft.rfft(dry, size, axis=0) * np.fft.rfft(_hall(decay), size, axis=0)
    return np.fft.irfft(spectrum, size, axis=0)[: decay + len(dry)].astype(np.float32)


def _spliced(track: Samples, parts: list[MusicPart], samples: int) -> Samples:
    """Each crossfade ends on its splice, so that the downbeat's attack is whole."""
    music = np.zeros((samples, 2), np.float32)
    for number, part in enumerate(parts):
        before = parts[number - 1] if number else None
        lead = min(CROSSFADE, part.at_sample)
        shift = part.source_sample - part.at_sample
        start, end = part.at_sample - lead, min(part.at_sample + part.samples, samples)
        if part.at_sample >= end:
            continue
        piece = np.zeros((end - start, 2), np.float32)
        heard = track[max(start + shift, 0) : end + shift]
        piece[max(-start - shift, 0) :][: len(heard)] = heard
        rise = _quarter_sine(lead)
        if before:
            before_end = before.at_sample + before.samples
            if before_end < part.at_sample:
                fade(music[:before_end], 0, CROSSFADE)
            elif before.source_sample - before.at_sample == shift:
                rise = np.ones_like(rise)  # The track simply plays on.
        piece[:lead] *= rise
        music[start : part.at_sample] *= np.sqrt(1 - rise**2)
        music[start:end] += piece
    return music


def _die_away(tail: Samples) -> None:
    """Keep the hit that `tail` opens with, and put a large hall's answer in place of the rest."""
    dry = tail[: HIT_HOLD + HIT_FADE].copy()
    fade(dry, 0, HIT_FADE)
    samples = min(len(tail), LONGEST_REVERB)
    sent = dry.copy()
    fade(sent, FADE_IN, 0)
    wet = in_hall(sent, samples)[:samples]
    wet *= 0.6 * dry[:HIT_HOLD].std() / max(wet[: 2 * len(dry)].std(), 1e-9)
    fade(wet, 0, HIT_FADE)
    tail[:] = 0
    tail[:samples] = wet
    tail[: len(dry)] += dry


def _hall(samples: int) -> Samples:
    """A stereo impulse response: noise that falls by 45 dB, its treble sooner."""
    noise = np.random.default_rng(0).standard_normal((samples, 2), np.float32)
    size = 1 << samples.bit_length()
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)[:, None]
    low = np.fft.irfft(np.fft.rfft(noise, size, axis=0) / (1 + (hertz / 2000) ** 2), axis=0)
    decay = 10 ** (-45 / 20 * np.linspace(0, 1, samples)[:, None])
    hall = (low[:samples] * decay + (noise - low[:samples]) * decay**3).astype(np.float32)
    fade(hall, 2 * CROSSFADE, 0)
    return hall


def _quarter_sine(samples: int) -> Samples:
    return np.sin(np.linspace(0, np.pi / 2, samples, dtype=np.float32))[:, None]
