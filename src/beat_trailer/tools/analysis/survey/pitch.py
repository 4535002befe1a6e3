"""The pitch of a voice."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.aligner.arrays import Floats

RATE, WINDOW, HOP, TRANSFORM = 8_000, 400, 160, 1024
PERIODS = np.arange(18, 115)
"""In samples: from 444 down to 70 Hz."""
VOICED, FEWEST_VOICED = 0.5, 5
"""The autocorrelation at which a window has a pitch, and how many of them a stretch needs."""
OCTAVE_COST = 0.04


def pitch_hz(samples: Floats) -> float:
    """The median pitch of the louder part of some speech at `RATE`, or 0 if it has none."""
    if len(samples) < WINDOW:
        return 0.0
    windows, taper = sliding_window_view(samples, WINDOW)[::HOP], np.hanning(WINDOW)
    spectra = abs(np.fft.rfft(windows * taper, TRANSFORM))
    spectra[:, : TRANSFORM // PERIODS[-1] + 1] = 0
    # A power under 2 keeps one strong harmonic from deciding alone.
    repeats, of_taper = np.fft.irfft(spectra**1.3), np.correlate(taper, taper, "full")[WINDOW - 1 :]
    likeness = repeats[:, PERIODS] / (repeats[:, :1] + 1e-12) * of_taper[0] / of_taper[PERIODS]
    voiced = (likeness.max(axis=1) > VOICED) & (repeats[:, 0] > 0.2 * repeats[:, 0].max())
    periods = PERIODS[(likeness[voiced] - OCTAVE_COST * np.log2(PERIODS)).argmax(axis=1)]
    return float(RATE / np.median(periods)) if len(periods) >= FEWEST_VOICED else 0.0
