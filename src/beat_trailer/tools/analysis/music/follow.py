"""Beats that follow the playing, by dynamic programming (Ellis, 2007) at a changing tempo."""

import numpy as np
import scipy

from beat_trailer.aligner.arrays import Floats
from beat_trailer.tools.analysis.music.spectrum import FPS


def follow(strength: Floats, periods_s: Floats, tightness: float) -> Floats:
    """The times that gather most `strength` while keeping near each second's period."""
    periods = np.interp(np.arange(len(strength)) / FPS, np.arange(len(periods_s)), periods_s) * FPS
    gaps = np.arange(int(0.6 * periods.min()), int(1.6 * periods.max()) + 1)
    total = np.zeros(len(strength))
    previous = np.zeros(len(strength), int)
    # No frame of a block can precede another of it, so a block is one array operation.
    for first in range(0, len(strength), gaps[0]):
        frames = np.arange(first, min(first + gaps[0], len(strength)))
        origins = frames[:, None] - gaps
        options = np.where(origins < 0, 0, total[np.maximum(origins, 0)])
        options -= tightness * np.log(gaps / periods[frames, None]) ** 2
        total[frames] = strength[frames] + options.max(axis=1)
        previous[frames] = frames - gaps[options.argmax(axis=1)]
    last = max(len(strength) - int(periods[-1]), 0)
    beats = [last + int(total[last:].argmax())]
    while previous[beats[-1]] >= 0:
        beats.append(int(previous[beats[-1]]))
    return np.array(beats[::-1]) / FPS


def evened(beats_s: Floats) -> Floats:
    """The beats without their jitter. Those around a sudden change of tempo stay as found."""
    reach = 6
    carried_on = np.pad(beats_s, reach, mode="reflect", reflect_type="odd")
    smooth = scipy.ndimage.gaussian_filter1d(carried_on, 1.5, radius=reach)[reach:-reach]
    return beats_s + np.clip(smooth - beats_s, -0.015, 0.015)
