"""Where the beats are: on a constant grid where the music keeps one, else where it leads."""

from dataclasses import dataclass

import numpy as np
import scipy

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.tools.analysis.music.follow import evened, follow
from beat_trailer.tools.analysis.music.spectrum import (
    BANDS_HZ,
    FPS,
    RATE,
    Spectrum,
    at_times,
    decibels,
    magnitudes,
    means,
    onset_curve,
    standard,
)
from beat_trailer.tools.analysis.music.steady import exact_period_s, steady_grid
from beat_trailer.tools.analysis.music.tempo import Tempo, track_tempo

LEAST_CLARITY = 0.13
FREE_PERIOD_S = 0.75
"""Without a pulse, onsets about this far apart serve as beats."""
TIGHTNESS = 300
SUBDIVISIONS = np.array([0, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4])


@dataclass(frozen=True)
class Pulse:
    beats_s: Floats
    bpm: float | None


def find_beats(samples: Floats, spectrum: Spectrum, bpm: float | None = None) -> Pulse:
    onsets = onset_curve(spectrum.rises)
    if bpm:
        period_s = exact_period_s(onsets, 60 / bpm, 0.5 / bpm)
        weight = _weight(spectrum, onsets, np.array([period_s]))
        grid_s = steady_grid(spectrum, onsets, weight, period_s)
        return Pulse(_on_attacks(samples, grid_s), 60 / period_s)
    tempo = track_tempo(onsets)
    if np.percentile(tempo.clarity, 60) < LEAST_CLARITY:
        beats_s = follow(np.maximum(onsets, 0) ** 2 / 3, np.array([FREE_PERIOD_S]), 8)
        return Pulse(_on_attacks(samples, beats_s), None)
    weight = _weight(spectrum, onsets, tempo.periods_s)
    period_s = exact_period_s(onsets, _main_period_s(tempo), 0.015)
    grid_s = steady_grid(spectrum, onsets, weight, period_s)
    beats_s = _kept_or_followed(grid_s, onsets, weight, tempo)
    return Pulse(_on_attacks(samples, beats_s), float(60 / np.median(np.diff(beats_s))))


def _weight(spectrum: Spectrum, onsets: Floats, periods_s: Floats) -> Floats:
    """Onsets, made heavier where they are likely to be the beat and not the off-beat."""
    now_s = np.arange(len(onsets)) / FPS
    period_s = np.interp(now_s, np.arange(len(periods_s)), periods_s)
    # Cymbals often mark the off-beat, and add little to the level.
    body = onset_curve(spectrum.rises[:, BANDS_HZ < 5000])
    before = means(spectrum.power, now_s - period_s / 2, now_s)
    after = means(spectrum.power, now_s, now_s + period_s / 2)
    louder = standard(np.clip(decibels(after) - decibels(before), -10, 10))
    # In swung and dotted rhythms the beat is the long note, just after the short one.
    long_note = sum(
        share
        * (at_times(onsets, now_s - part * period_s) - at_times(onsets, now_s + part * period_s))
        for share, part in ((0.2, 1 / 3), (0.08, 1 / 4))
    )
    return scipy.ndimage.gaussian_filter1d(
        body + np.clip(body, 0, 1) * (0.5 * louder + long_note), 1
    )


def _main_period_s(tempo: Tempo) -> float:
    periods_s, which = np.unique(tempo.periods_s, return_inverse=True)
    votes = np.bincount(which, np.maximum(tempo.clarity, 0))
    near = np.abs(np.log(periods_s[:, None] / periods_s)) < 0.008
    return float(periods_s[(near @ votes + votes).argmax()])


def _kept_or_followed(grid_s: Floats, onsets: Floats, weight: Floats, tempo: Tempo) -> Floats:
    """The grid, except in passages whose onsets clearly lie elsewhere."""
    followed_s = evened(follow(weight, tempo.periods_s, TIGHTNESS))
    left = _left(grid_s, followed_s, onsets)
    if not left.any():
        return grid_s
    # A changing tempo passes through the grid now and then, without keeping it.
    stays, _ = scipy.ndimage.label(~scipy.ndimage.maximum_filter1d(left, 5))
    kept_s = grid_s[(stays > 0) & (np.bincount(stays)[stays] >= 16) & (grid_s >= 0)]
    if not len(kept_s):
        return followed_s
    frames = np.minimum(np.rint(kept_s * FPS).astype(int), len(weight) - 1)
    anchored, periods_s = weight.copy(), tempo.periods_s.copy()
    anchored[frames] += 50
    periods_s[frames // FPS] = grid_s[1] - grid_s[0]
    beats_s = evened(follow(anchored, periods_s, TIGHTNESS))
    nearest_s = kept_s[np.rint(np.interp(beats_s, kept_s, np.arange(len(kept_s)))).astype(int)]
    return np.where(np.abs(beats_s - nearest_s) < 0.025, nearest_s, beats_s)


def _left(grid_s: Floats, followed_s: Floats, onsets: Floats) -> Flags:
    """Which beats of the grid the music has left. Loose playing and syncopation do not count."""
    period_s = grid_s[1] - grid_s[0]
    gain = np.interp(grid_s, followed_s, _fit(followed_s, onsets)) - _fit(grid_s, onsets)
    lag = (followed_s - grid_s[0]) / period_s - np.arange(len(followed_s))
    misses_s = np.abs((lag[:, None] - SUBDIVISIONS + 0.5) % 1 - 0.5) * period_s
    astray = (misses_s[:, 0] > 0.04) & (misses_s.min(axis=1) > 0.015)
    # Players who keep coming back to one grid had a click, however loosely they played to it.
    had_click = np.mean(misses_s[:, [0, 3]].min(axis=1) < 0.04) > 0.75
    least_beats, least_share = (24, 0.8) if had_click else (4, 0.35)
    left = np.zeros(len(grid_s), bool)
    for (passage,) in scipy.ndimage.find_objects(scipy.ndimage.label(gain > 0.2)[0]):
        there = slice(*np.searchsorted(followed_s, grid_s[passage][[0, -1]]))
        if gain[passage].max() > 0.7 and len(lag[there]) >= 4:
            shifted = len(lag[there]) >= least_beats and astray[there].mean() > least_share
            left[passage] = shifted or np.ptp(lag[there]) > 0.6
    return left


def _fit(beats_s: Floats, onsets: Floats) -> Floats:
    """Onset strength around each beat. Off-beats count too, so syncopation is not a misfit."""
    halves_s = beats_s + np.gradient(beats_s) / 2
    return (
        scipy.ndimage.uniform_filter1d(
            at_times(onsets, beats_s, 1) + at_times(onsets, halves_s, 1), 12
        )
        / 2
    )


def _on_attacks(samples: Floats, beats_s: Floats) -> Floats:
    """All beats moved by one amount, to where a much shorter window sees their attacks begin."""
    offsets_s = np.arange(-0.03, 0.055, 0.002)
    some_s = beats_s[:: 1 + len(beats_s) // 400]
    centres = np.clip(np.rint((some_s[:, None] + offsets_s) * RATE).astype(int), 0, len(samples))
    bands = np.eye(16, dtype=np.float32).repeat(4, axis=0)
    heard = magnitudes(samples, centres.ravel(), 192, bands).reshape(*centres.shape, -1)
    floor = heard.mean(axis=(1, 2), keepdims=True) + 1e-9
    rise = np.diff(np.log1p(heard / floor).mean(axis=(0, 2)))
    return beats_s + offsets_s[scipy.ndimage.gaussian_filter1d(rise, 1).argmax()]
