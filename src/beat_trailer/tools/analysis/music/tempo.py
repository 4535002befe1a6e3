"""The tempo through a track, from the autocorrelation of its onsets."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.aligner.arrays import Floats, Ints
from beat_trailer.tools.analysis.music.spectrum import FPS

BPMS = np.geomspace(56, 210, 240)
WINDOW = 10 * FPS
TAPER = np.sqrt(np.hanning(WINDOW))
SIZE = 2048
USUAL_BPM = 118
"""Of two tempos an octave apart that fit equally, listeners tap the one nearer to this."""


@dataclass(frozen=True)
class Tempo:
    periods_s: Floats
    """The length of a beat, for each second of the track."""
    clarity: Floats
    """How well the onsets repeat at that tempo, for each second: 0 in noise, 1 for a metronome."""


def track_tempo(onsets: Floats) -> Tempo:
    windows = sliding_window_view(np.pad(onsets, WINDOW // 2), WINDOW)[::FPS]
    power = np.abs(scipy.fft.rfft(windows * TAPER, SIZE)) ** 2
    salience = _repetition(power)
    prior = np.exp(-0.5 * (np.log2(BPMS / USUAL_BPM) / 0.9) ** 2)
    path = _steadiest_path(np.maximum(salience, 0) * _regularity(power) * prior)
    return Tempo(60 / BPMS[path], salience[np.arange(len(path)), path])


def _repetition(power: Floats) -> Floats:
    """Seconds by tempos. A true beat repeats, groups into bars and divides in two or three."""
    fine = 4

    def correlation(spectrum: Floats) -> Floats:
        return scipy.fft.irfft(spectrum, SIZE * fine)[..., : WINDOW * fine // 2]

    repeats = correlation(power) / correlation(np.abs(scipy.fft.rfft(TAPER, SIZE)) ** 2)
    # The floor keeps the faint beating of a held chord from passing for a pulse.
    repeats /= np.maximum(repeats[:, :1] + 0.1 * repeats[:, 0].mean(), 0.2)

    def at(beats: float) -> Floats:
        return repeats[:, np.rint(beats * 60 / BPMS * FPS * fine).astype(int)]

    grouped = np.maximum(at(2) + at(4), at(3) + (at(2) + at(3)) / 2)
    return (at(1) + grouped + 0.5 * np.maximum(at(1 / 2), at(1 / 3))) / 3.5


def _regularity(power: Floats) -> Floats:
    """Whether onsets are regular at each tempo or its halves and quarters.

    Even quavers repeat after three of them as well as after two, so repetition alone would often
    settle on two thirds of the tempo.
    """
    power = scipy.ndimage.maximum_filter1d(
        scipy.ndimage.uniform_filter1d(power, 9, axis=0), 3, axis=1
    )
    once, twice, fourfold = (
        power[:, np.rint(n * BPMS / 60 / FPS * SIZE).astype(int)] for n in (1, 2, 4)
    )
    swing = np.sqrt(np.maximum(once + twice + fourfold / 2, 0))
    return 0.5 + 0.5 * np.minimum(2 * swing / (swing.max(axis=1, keepdims=True) + 1e-9), 1)


def _steadiest_path(scores: Floats) -> Ints:
    """Viterbi. Drifting is cheap; a jump must pay for itself over several bars."""
    scores = scores / (scores.max(axis=1).mean() + 1e-9)
    octaves = np.abs(np.log2(BPMS[:, None] / BPMS))
    change = np.minimum(14 * octaves, 3.5 + 2 * octaves)
    total, origins = scores[0], []
    for row in scores[1:]:
        options = total - change
        origins.append(options.argmax(axis=1))
        total = options.max(axis=1) + row
    path = [int(total.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return np.array(path[::-1])
