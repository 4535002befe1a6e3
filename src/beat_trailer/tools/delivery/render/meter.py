"""Loudness and true peak by ITU-R BS.1770, for stereo sound at 48 kHz."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.render import Loudness
from beat_trailer.tools.media.sound import Samples

STEP = SAMPLE_RATE // 1000
"""Levels and gains are kept once a millisecond."""
SILENCE_LUFS = -70.0

Curve = NDArray[np.float64]
"""One value a step."""

_SHELF = (
    (1.53512485958697, -2.69169618940638, 1.19839281085285),
    (1, -1.69065929318241, 0.73248077421585),
)
_HIGH_PASS = ((1, -2, 1), (1, -1.99004745483398, 0.99007225036621))
_FFT, _SETTLE = 1 << 15, 1 << 11
_TAPS = 16
_ROWS = 16
"""BLAS keeps products this small on one thread. Its others would spin, and slow the encoders."""


def measure(sound: Samples) -> Loudness:
    peak_db = decibels(peak_curve(sound).max())
    return Loudness(lufs=round(integrated(power_curve(sound)), 2), true_peak_db=round(peak_db, 2))


def power_curve(sound: Samples) -> Curve:
    """K-weighted power, summed over the channels."""
    z = np.exp(2j * np.pi * np.fft.rfftfreq(_FFT))
    response = np.prod([np.polyval(b, z) / np.polyval(a, z) for b, a in (_SHELF, _HIGH_PASS)], 0)
    # Overlap-save: the filter's response has died away within _SETTLE samples.
    hop = (_FFT - _SETTLE) // STEP * STEP
    padded = np.pad(sound.T, ((0, 0), (_FFT - hop, hop)))
    powers, weights = [], response.astype(np.complex64)
    for start in range(0, len(sound), hop):
        weighted = np.fft.irfft(np.fft.rfft(padded[:, start : start + _FFT]) * weights)[:, -hop:]
        steps = weighted.reshape(len(weighted), -1, STEP)
        powers.append(np.einsum("csn,csn->s", steps, steps) / STEP)
    return np.concatenate(powers, dtype=np.float64)[: step_count(len(sound))]


def peak_curve(sound: Samples) -> Curve:
    """The highest point of the waveform, between its samples too, by fourfold oversampling."""
    count = step_count(len(sound))
    distance = np.arange(STEP + 2 * _TAPS)[:, None] - _TAPS - np.arange(4 * STEP) / 4
    window = np.cos(np.clip(distance / _TAPS, -1, 1) * np.pi / 2) ** 2
    kernel = (np.sinc(distance) * window).astype(np.float32)
    peaks = np.zeros((-(-count // _ROWS), _ROWS))
    for channel in sound.T:
        padded = np.pad(channel, (_TAPS, peaks.size * STEP - len(sound) + _TAPS))
        steps = sliding_window_view(padded, len(kernel))[::STEP].reshape(*peaks.shape, -1)
        for start in range(0, len(peaks), _ROWS):
            some = slice(start, start + _ROWS)
            fine = np.ascontiguousarray(steps[some]) @ kernel
            peaks[some] = np.maximum(peaks[some], np.abs(fine, out=fine).max(-1))
    return peaks.ravel()[:count]


def integrated(power: Curve) -> float:
    """Gated loudness in LUFS. Sound shorter than a 400 ms block counts as one."""
    blocks = sliding_window_view(power, min(400, len(power)))[::100].mean(1)
    audible = blocks[blocks > 10 ** ((SILENCE_LUFS + 0.691) / 10)]
    if not len(audible):
        return SILENCE_LUFS
    return lufs(audible[audible > audible.mean() / 10])


def loudest(power: Curve) -> float:
    """The highest momentary loudness, which is that of 400 ms."""
    return lufs(_moving_mean(power, 400).max(keepdims=True))


def loudness_range(power: Curve) -> float:
    """In LU, by EBU Tech 3342: the spread of the loudness of 3 s, less what is far below it."""
    blocks = np.maximum(_moving_mean(power, 3000)[::100], 10 ** (SILENCE_LUFS / 10))
    low, high = np.percentile(10 * np.log10(blocks[blocks > blocks.mean() / 100]), [10, 95])
    return float(high - low)


def deepest_drop(sound: Samples) -> float:
    """The most decibels by which 400 ms lie below both the 8 s before and the 2 s after.

    The first 40% does not count, nor does what follows the last moment within 10 dB of the loudest.
    """
    power = np.square(sound.mean(axis=1), dtype=np.float64)
    level = 10 * np.log10(_moving_mean(power, 400 * STEP)[:: 100 * STEP] + 1e-9)
    end = np.flatnonzero(level > level.max() - 10)[-1]
    drops = (
        min(level[max(at - 80, 0) : at].max(), level[at : at + 20].max()) - level[at]
        for at in range(max(int(0.4 * len(level)), 1), end)
    )
    return float(max(drops, default=0))


def lufs(power: Curve) -> float:
    """Ungated loudness."""
    return max(decibels(np.sqrt(power.mean())) - 0.691, SILENCE_LUFS)


def decibels(amplitude: float) -> float:
    return float(20 * np.log10(max(amplitude, 1e-6)))


def step_count(samples: int) -> int:
    return -(-samples // STEP)


def gain_by_sample(gain_db: Curve, samples: int) -> Samples:
    """A column of factors that glides from each step's gain to the next."""
    gain = (10 ** (gain_db / 20)).astype(np.float32)
    slope = np.diff(gain, append=gain[-1])[:, None] * np.arange(STEP, dtype=np.float32) / STEP
    return np.asarray(gain[:, None] + slope, np.float32).reshape(-1, 1)[:samples]


def _moving_mean(values: Curve, count: int) -> Curve:
    """The mean of each run of `count`, or of all if there are fewer."""
    sums, count = np.cumsum(np.r_[0, values]), min(count, len(values))
    return np.asarray(np.maximum(sums[count:] - sums[:-count], 0) / count)
