"""Bringing sound to a loudness with its peaks under a ceiling."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.tools.delivery.render.meter import SILENCE_LUFS, Curve, integrated

MAX_LIMITING_DB = 40.0
LOOKAHEAD_MS = 5
RELEASE_MS = 60
"""For a reduction of 1 dB. It grows as the square root, so that a deep one leaves no hole."""


def limited_gain(
    power: Curve, peaks: Curve, target_lufs: float, ceiling_db: float, notch_db: float = 0
) -> Curve:
    """One gain, less what a limiter takes off it, such that the result has the target loudness.

    With `notch_db`, the one gain is the nearest multiple of that.
    """
    if integrated(power) == SILENCE_LUFS:
        return np.zeros(len(power))
    peaks_db = 20 * np.log10(np.maximum(peaks, 1e-6))
    gain_db, most_db = (
        target_lufs - integrated(power),
        ceiling_db - peaks_db.max() + MAX_LIMITING_DB,
    )

    def limited(gain_db: float) -> Curve:
        return min(gain_db, most_db) - _reduction(peaks_db + min(gain_db, most_db) - ceiling_db)

    for _ in range(40):
        curve = limited(gain_db)
        short = target_lufs - integrated(power * 10 ** (curve / 10))
        if abs(short) < 0.02 or gain_db >= most_db:
            break
        gain_db += short
    return limited(round(gain_db / notch_db) * notch_db) if notch_db else curve


def held_under(peaks: Curve, ceiling_db: float) -> Curve:
    """The gain with which a limiter keeps these peaks under the ceiling."""
    return -_reduction(20 * np.log10(np.maximum(peaks, 1e-6)) - ceiling_db)


def _reduction(excess_db: Curve) -> Curve:
    """A smooth curve that is nowhere below the excess: down ahead of a peak, then slowly up."""
    slope = np.arange(len(excess_db)) / RELEASE_MS
    released = (np.maximum.accumulate(np.sqrt(np.maximum(excess_db, 0)) + slope) - slope) ** 2
    held = _around(released, LOOKAHEAD_MS + 1).max(0)
    return np.asarray(_around(held, LOOKAHEAD_MS).mean(0))


def _around(curve: Curve, reach: int) -> Curve:
    """The curve at each shift up to `reach`, a row for each."""
    return sliding_window_view(np.pad(curve, reach, "edge"), len(curve))
