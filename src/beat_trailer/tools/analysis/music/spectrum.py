"""A track as curves over time: level, onsets, timbre and harmony."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.aligner.arrays import Floats, Ints

RATE = 24_000
HOP = 240
FPS = RATE // HOP
"""Every curve has this many frames a second. Frame `n` is centred on `n / FPS`."""

NARROW_HZ = np.geomspace(30 + 150, 11_000 + 150, 168) - 150
"""Even steps in the bass, where a window cannot resolve more, and half-semitones above it."""
BANDS_HZ = NARROW_HZ[1::3]
"""Onsets are found in narrow bands, which part a new note from those held, then kept in threes."""
RIPPLE = 0.04
"""A smaller rise in a band is the beating of held notes."""
CHROMA_EVERY = 5


@dataclass(frozen=True)
class Spectrum:
    power: Floats
    """The mean square of each frame's samples."""
    bands: Floats
    """Frames by bands: log magnitudes, relative to the level of the surrounding seconds."""
    rises: Floats
    """Frames by bands: how much each band has just grown."""
    chroma: Floats
    """Frames by the twelve pitch classes."""
    bass_chroma: Floats

    def between(self, first: int, end: int) -> "Spectrum":
        return Spectrum(**{name: curve[first:end] for name, curve in vars(self).items()})


def measure(samples: Floats) -> Spectrum:
    centres = np.arange(0, len(samples), HOP)
    narrow = magnitudes(samples, centres, 2048, _band_filters(2048))
    # Relative to the local level, so that a quiet opening shows its beats as well as a climax.
    level = scipy.ndimage.uniform_filter1d(narrow.mean(axis=1), 4 * FPS)
    narrow *= 4 / (level + 0.03 * level.max() + 1e-12)[:, None]
    np.log1p(narrow, out=narrow)
    pitches = magnitudes(samples, centres[::CHROMA_EVERY], 4096, _pitch_filters(4096))
    pitches = pitches.repeat(CHROMA_EVERY, axis=0)[CHROMA_EVERY // 2 :]
    pitches = np.pad(pitches, ((0, CHROMA_EVERY), (0, 0)))[: len(centres)]
    return Spectrum(
        power=_mean_squares(samples),
        bands=_in_threes(narrow),
        rises=_in_threes(_rises(narrow)),
        chroma=pitches[:, :12],
        bass_chroma=pitches[:, 12:],
    )


def weighted_power(samples: Floats) -> Floats:
    """Each frame's mean square without the lowest bass and with 4 dB more treble, which is near the
    K-weighting of ITU-R BS.1770."""
    from scipy.signal import butter, sosfilt

    def above(sound: Floats, order: int, hertz: float) -> Floats:
        sections = butter(order, hertz, "high", fs=RATE, output="sos").astype(np.float32)
        return np.asarray(sosfilt(sections, sound))

    heard = above(samples, 2, 55)
    return _mean_squares(heard + 0.6 * above(heard, 1, 1800))


def magnitudes(samples: Floats, centres: Ints, size: int, filters: Floats) -> Floats:
    """The filtered spectra of windows around `centres`, a batch at a time to bound memory."""
    windows = sliding_window_view(np.pad(samples, size // 2), size)
    taper = np.hanning(size).astype(np.float32)
    batches = np.array_split(centres, 1 + len(centres) * size // 2**18)
    return np.concatenate(
        [
            np.abs(scipy.fft.rfft(windows[batch] * taper)[:, : len(filters)]) @ filters
            for batch in batches
        ]
    )


def onset_curve(rises: Floats) -> Floats:
    """Onset strength with a mean of zero and about the same spread all through the track."""
    curve = rises.mean(axis=1, dtype=float)
    curve -= scipy.ndimage.uniform_filter1d(curve, FPS // 2)
    spread = np.sqrt(np.maximum(scipy.ndimage.uniform_filter1d(curve**2, 4 * FPS), 0))
    return curve / (spread + 0.3 * np.median(spread) + 2e-3)


def at_times(curve: Floats, times_s: Floats, reach: int = 2) -> Floats:
    """The curve's highest value within `reach` frames of each time."""
    return scipy.ndimage.maximum_filter1d(curve, 2 * reach + 1)[_frames(times_s, len(curve) - 1)]


def means(curve: Floats, starts_s: Floats, ends_s: Floats) -> Floats:
    """The curve's mean over each stretch. Past its end, it counts as zero."""
    sums = np.cumsum(np.insert(curve, 0, 0, axis=0), axis=0, dtype=float)
    totals = sums[_frames(ends_s, len(curve))] - sums[_frames(starts_s, len(curve))]
    return (totals.T / np.maximum((ends_s - starts_s) * FPS, 1)).T


def decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.maximum(power, 1e-10))


def standard(values: Floats) -> Floats:
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)


def _mean_squares(samples: Floats) -> Floats:
    frames = -(-len(samples) // HOP)
    hops = np.pad(samples, (HOP // 2, HOP))[: frames * HOP].reshape(-1, HOP)
    return np.asarray(np.einsum("ij,ij->i", hops, hops) / HOP)


def _rises(narrow: Floats) -> Floats:
    """Growth over each band's highest of the last moments, so that tremolo is not an onset."""
    rises = np.zeros_like(narrow)
    for lag in range(2, 7):
        np.maximum(rises[lag:], narrow[:-lag], out=rises[lag:])
    rises += RIPPLE
    np.subtract(narrow, rises, out=rises)
    return np.maximum(rises, 0, out=rises)


def _in_threes(narrow: Floats) -> Floats:
    return (narrow[:, 0::3] + narrow[:, 1::3] + narrow[:, 2::3]) / 3


def _frames(times_s: Floats, last: int) -> Ints:
    return np.clip(np.rint(times_s * FPS).astype(int), 0, last)


def _band_filters(size: int) -> Floats:
    hertz = scipy.fft.rfftfreq(size, 1 / RATE)
    widths_hz = np.maximum(np.gradient(NARROW_HZ), RATE / size)
    triangles = np.maximum(1 - np.abs(hertz[:, None] - NARROW_HZ) / widths_hz, 0)
    # Music's spectrum falls with frequency: wide bands keep part of their gain to make up for it.
    return (triangles / np.sqrt(triangles.sum(axis=0))).astype(np.float32)


def _pitch_filters(size: int) -> Floats:
    """Twelve pitch classes over the range of chords, then twelve over that of the bass."""
    hertz = scipy.fft.rfftfreq(size, 1 / RATE)
    note = 69 + 12 * np.log2(np.maximum(hertz[hertz < 2500], 1) / 440)[:, None]
    classes = np.maximum(1 - 1.5 * np.abs((note - np.arange(12) + 6) % 12 - 6), 0)
    ranges = [np.exp(-0.5 * ((note - mid) / width) ** 2) for mid, width in ((66, 12), (42, 6))]
    return np.hstack([classes * weights for weights in ranges]).astype(np.float32)
