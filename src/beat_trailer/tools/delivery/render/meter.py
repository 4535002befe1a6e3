"""Loudness and true peak by ITU-R BS.1770, for stereo sound at 48 kHz."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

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
_SETTLE = 64
"""Steps in which the filter's response dies away."""
_TAPS = 16
_ROWS = 16
"""BLAS keeps products this small on one thread. Its others would spin, and slow the encoders."""
BLOCK_STEPS = 64 * _ROWS
"""Steps worked on at a time: few enough to stay in the processor's cache."""


class Readings(NamedTuple):
    power: Curve
    peaks: Curve
    middle: Curve
    """The plain power of the mean of the channels."""

    @property
    def loudness(self) -> Loudness:
        peak_db = decibels(self.peaks.max())
        return Loudness(lufs=round(integrated(self.power), 2), true_peak_db=round(peak_db, 2))


def readings_of(sound: Samples) -> Readings:
    middle = np.square(sound[:, 0] + sound[:, 1]) / 4
    sums = np.add.reduceat(middle, np.arange(0, len(sound), STEP), dtype=np.float64)
    return Readings(power_curve(sound), peak_curve(sound), sums / STEP)


def measure(sound: Samples) -> Loudness:
    return readings_of(sound).loudness


def power_curve(sound: Samples) -> Curve:
    """K-weighted power, summed over the channels."""
    poles, into_state, within, from_state = _weighting()
    power = np.zeros((-(-step_count(len(sound)) // _ROWS), _ROWS))
    for channel in sound.T:
        steps = _padded(channel, 0, power.size * STEP).reshape(*power.shape, STEP)
        # What each step leaves in the filter, and then what all before it have left.
        left = (steps @ into_state).view(np.complex64).reshape(power.size, -1).T
        state = np.zeros(left.shape, np.complex64)
        state[:, 1:] = left[:, :-1]
        for reach in 2 ** np.arange(_SETTLE.bit_length() - 1):
            state[:, reach:] += state[:, :-reach] * (poles ** (STEP * reach)).astype("F")[:, None]
        before = np.ascontiguousarray(state.T).view(np.float32).reshape(*power.shape, -1)
        for some in _slices(len(power), BLOCK_STEPS // _ROWS):
            weighted = steps[some] @ within
            weighted += before[some] @ from_state
            power[some] += np.einsum("brn,brn->br", weighted, weighted)
    return power.ravel()[: step_count(len(sound))] / STEP


@cache
def _weighting() -> tuple[NDArray[np.complex128], Samples, Samples, Samples]:
    """The K filter by partial fractions, for a whole step at once.

    These are one of each pair of its poles, and matrices from a step's samples to each pole's
    state, from them to the step's output, and from the states before the step to that output.
    """
    above, below = (np.polymul(*each) for each in zip(_SHELF, _HIGH_PASS, strict=True))
    roots = np.concatenate([np.roots(a) for _, a in (_SHELF, _HIGH_PASS)])
    poles = roots[roots.imag > 0]
    residues = np.array(
        [np.polyval(above, p) / (p * np.prod(p - roots[roots != p])) for p in poles]
    )
    powers = poles ** np.arange(STEP + 1)[:, None]
    ringing = 2 * residues * powers[:-1]
    response = np.r_[above[0] / below[0], ringing.real.sum(1)[1:]]
    lag = np.arange(STEP) - np.arange(STEP)[:, None]
    return (
        poles.astype(np.complex128),
        powers[:0:-1].astype(np.complex64).view(np.float32),
        np.where(lag < 0, 0, response[lag]).astype(np.float32),
        ringing.conj().astype(np.complex64).view(np.float32).T.copy(),
    )


def peak_curve(sound: Samples) -> Curve:
    """The highest point of the waveform, between its samples too, by fourfold oversampling."""
    count = step_count(len(sound))
    distance = np.arange(STEP + 2 * _TAPS)[:, None] - _TAPS - np.arange(4 * STEP) / 4
    window = np.cos(np.clip(distance / _TAPS, -1, 1) * np.pi / 2) ** 2
    kernel = (np.sinc(distance) * window).astype(np.float32)
    peaks = np.zeros((-(-count // _ROWS), _ROWS))
    for channel in sound.T:
        padded = _padded(channel, _TAPS, peaks.size * STEP + 2 * _TAPS)
        steps = sliding_window_view(padded, len(kernel))[::STEP].reshape(*peaks.shape, -1)
        for some in _slices(len(peaks), _ROWS):
            fine = np.ascontiguousarray(steps[some]) @ kernel
            peaks[some] = np.maximum(peaks[some], np.abs(fine, out=fine).max(-1))
    return peaks.ravel()[:count]


def _padded(channel: Samples, before: int, length: int) -> Samples:
    padded = np.zeros(length, np.float32)
    padded[before : before + len(channel)] = channel
    return padded


def _slices(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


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


def deepest_drop(middle: Curve) -> float:
    """The most decibels by which 400 ms lie below both the 8 s before and the 2 s after.

    The first 40% does not count, nor does what follows the last moment within 10 dB of the loudest.
    """
    level = 10 * np.log10(_moving_mean(middle, 400)[::100] + 1e-9)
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


def apply_gain(sound: Samples, gain_db: Curve) -> Samples:
    """Change the sound in place, gliding from each step's gain to the next, and return it."""
    gain = (10 ** (gain_db / 20)).astype(np.float32)
    slope, along = np.diff(gain, append=gain[-1]), np.arange(STEP, dtype=np.float32) / STEP
    for some in _slices(len(gain), BLOCK_STEPS):
        piece = sound[some.start * STEP : some.stop * STEP]
        if slope[some].any():
            factors = (gain[some, None] + slope[some, None] * along).ravel()[: len(piece)]
            for channel in piece.T:
                channel *= factors
        elif gain[some.start] != 1:
            piece *= gain[some.start]
    return sound


def _moving_mean(values: Curve, count: int) -> Curve:
    """The mean of each run of `count`, or of all if there are fewer."""
    sums, count = np.cumsum(np.r_[0, values]), min(count, len(values))
    return np.asarray(np.maximum(sums[count:] - sums[:-count], 0) / count)
