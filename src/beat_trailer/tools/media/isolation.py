"""A moment of a film's sound, with as little of the film's score as filtering can leave."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.media import Sound
from beat_trailer.tools.media.sound import Samples, read_sound, read_voice

CONTEXT_S = 1.5
"""The score is told from the effect by what goes on this long before and after it."""
WINDOW_S, OVERLAP = 0.128, 4
HELD_WINDOWS, NOTE_BINS = 15, 17
"""A note is a peak narrower than half these bins that lasts over half these windows."""
BACKGROUND_PERCENTILE = 35
NOTE_WEIGHT, SIDE_WEIGHT, BACKGROUND_WEIGHT = 5.0, 2.0, 3.0
LEAST_GAIN = 0.08
CENTRE_SHARE = 0.1
"""A centre channel with less of the mix's power than this does not hold the sound."""


class Isolated(NamedTuple):
    """One channel, with `CONTEXT_S` before and after the stretch."""

    before: Samples
    after: Samples
    stretch: slice


def read_isolated(sound: Sound, first_sample: int, samples: int) -> Samples:
    """The stretch as one channel, without the score."""
    found = isolate(sound, first_sample, samples, SAMPLE_RATE)
    return found.after[found.stretch]


def isolate(sound: Sound, first_sample: int, samples: int, rate: int) -> Isolated:
    """A score is mixed wide and an effect in the middle, so the centre channel is taken if it holds
    the sound, and otherwise what left and right share."""
    context = round(CONTEXT_S * rate)
    around = first_sample - context, samples + 2 * context
    stretch, (left, right) = (
        slice(context, context + samples),
        read_sound(sound, *around, rate=rate).T,
    )
    middle, side = (left + right) / 2, (left - right) / 2
    if sound.centre is not None:
        centre = read_voice(sound, *around, rate=rate)
        if np.square(centre[stretch]).sum() > CENTRE_SHARE * np.square(middle[stretch]).sum():
            middle, side = centre, np.zeros_like(centre)
    return Isolated(middle, without_score(middle, side, rate), stretch)


def without_score(middle: Samples, side: Samples, rate: int) -> Samples:
    """The middle, less its held notes, what the side has as well, and what goes on throughout."""
    size = round(WINDOW_S * rate / OVERLAP) * OVERLAP
    spectra = _spectra(middle, size)
    power = np.abs(spectra) ** 2
    held = _median(power, HELD_WINDOWS, axis=0)
    notes = np.maximum(held - 2 * _median(held, NOTE_BINS, axis=1), 0)
    unwanted = (
        NOTE_WEIGHT * notes
        + SIDE_WEIGHT * _smooth(np.abs(_spectra(side, size)) ** 2)
        + BACKGROUND_WEIGHT * np.percentile(power, BACKGROUND_PERCENTILE, axis=0)
    )
    gain = np.maximum(1 - unwanted / (_smooth(power) + 1e-12), LEAST_GAIN)
    return _sound(spectra * gain, size)[: len(middle)]


def _spectra(sound: Samples, size: int) -> NDArray[np.complex64]:
    windows = sliding_window_view(np.pad(sound, size), size)[:: size // OVERLAP]
    return np.fft.rfft(windows * _taper(size)).astype(np.complex64)


def _sound(spectra: NDArray[np.complex64], size: int) -> Samples:
    """The inverse of `_spectra`, with some silence after it."""
    hops = (np.fft.irfft(spectra) * _taper(size)).reshape(len(spectra), OVERLAP, -1)
    sound = np.zeros((len(spectra) + OVERLAP, size // OVERLAP), np.float32)
    for index in range(OVERLAP):
        sound[index : index + len(spectra)] += hops[:, index]
    return sound.ravel()[size:] / np.float32(OVERLAP * 3 / 8)


def _taper(size: int) -> Samples:
    return np.hanning(size + 1)[:-1].astype(np.float32)


def _median(values: Samples, count: int, axis: int) -> Samples:
    widths = [(count // 2, count // 2) if each == axis else (0, 0) for each in (0, 1)]
    runs = sliding_window_view(np.pad(values, widths, "reflect"), count, axis)
    return np.partition(runs, count // 2)[..., count // 2]


def _smooth(power: Samples) -> Samples:
    """Over three windows, since a gain that flickers is heard as a warble."""
    padded = np.pad(power, ((1, 1), (0, 0)), "edge")
    return np.asarray((padded[:-2] + padded[1:-1] + padded[2:]) / 3)
