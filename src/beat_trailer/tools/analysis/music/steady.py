"""The constant grid of music that was played to a click or written in a sequencer."""

import numpy as np
import scipy

from beat_trailer.aligner.arrays import Floats
from beat_trailer.tools.analysis.music.metre import bar_line_evidence
from beat_trailer.tools.analysis.music.spectrum import BANDS_HZ, FPS, Spectrum, onset_curve

HARMONICS = np.array([1, 2, 3, 4, 6, 8])
PHASES = 96


def exact_period_s(onsets: Floats, about_s: float, tolerance: float) -> float:
    """The period, within a share of `about_s`, whose subdivisions stay in phase the longest."""
    size = scipy.fft.next_fast_len(8 * len(onsets), real=True)
    power = np.abs(scipy.fft.rfft(onsets, size)) ** 2
    about = size / (about_s * FPS)
    bins = np.arange(about * (1 - tolerance), about * (1 + tolerance), 1 / 16)
    comb = np.interp(HARMONICS[:, None] * bins, np.arange(len(power)), power).sum(axis=0)
    return float(size / bins[comb.argmax()] / FPS)


def steady_grid(spectrum: Spectrum, onsets: Floats, weight: Floats, period_s: float) -> Floats:
    """Beats all through the track, at the phase that is the beat and not a subdivision of it."""
    sharp = _folded(onsets, period_s)
    peaks = np.flatnonzero((sharp >= np.roll(sharp, 1)) & (sharp >= np.roll(sharp, -1)))
    peaks = peaks[sharp[peaks] >= min(0.3 * sharp.max(), sharp.max())]
    beats = np.arange(-1, len(onsets) / FPS / period_s)
    grids_s = (beats[:, None] + peaks / PHASES) * period_s
    # Only the true beat has the bar lines among its times.
    evidence = bar_line_evidence(spectrum, grids_s[1:].ravel(), period_s).reshape(-1, len(peaks))
    bar_lines = np.max([evidence[n::metre].mean(0) for metre in (3, 4) for n in range(metre)], 0)
    opens_track = np.abs(grids_s[:2]).min(axis=0) < 0.05

    def strength(curve: Floats, beat_later: float = 0) -> Floats:
        near = scipy.ndimage.maximum_filter1d(_folded(curve, period_s), 9, mode="wrap")
        return near[(peaks + round(beat_later * PHASES)) % PHASES] / (np.abs(near).max() + 1e-9)

    kick = strength(onset_curve(spectrum.rises[:, BANDS_HZ < 150]))
    # Swung notes are often the loudest, but they lead into the beat and never follow it.
    swing = strength(onsets, -1 / 3) - strength(onsets, 1 / 3)
    if period_s > 0.6:
        # Fast swing is tracked at half its tempo.
        swing += strength(onsets, -1 / 6) - strength(onsets, 1 / 6)
    score = 0.7 * strength(weight) + 0.3 * kick + 0.8 * bar_lines + 0.5 * swing + 0.2 * opens_track
    return grids_s[:, score.argmax()]


def _folded(curve: Floats, period_s: float) -> Floats:
    """The curve's mean at each phase of the beat."""
    beats = np.arange(int(len(curve) / FPS / period_s))[:, None] + np.arange(PHASES) / PHASES
    profile = np.interp(beats * period_s * FPS, np.arange(len(curve)), curve).mean(axis=0)
    return scipy.ndimage.gaussian_filter1d(profile, 1, mode="wrap")
