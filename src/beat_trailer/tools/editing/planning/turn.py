"""The story's turn: the danger near its middle that the lead is seen to take hard."""

import numpy as np

from beat_trailer.tools.editing.planning.footage import Footage
from beat_trailer.tools.editing.presets import Telling

TURN_BETWEEN = (0.25, 0.72)
"""Shares of the footage, which ends where the spoiler zone begins."""
USUAL_SIZE = 12


def find_turn(footage: Footage, telling: Telling, size: int = 0) -> range:
    """About `size` samples of one scene: the turn as it comes on, and the lead's reaction to it.

    A film that is long enough gives `USUAL_SIZE` or more, so as to take in the whole event.
    """
    count, scene = len(footage), footage.scene
    half = int(np.clip(max(size, min(USUAL_SIZE, count // 12)) / 2, 1, max(count // 12, 1)))
    danger, reaction = (footage.fit(telling.roles[name]) for name in ("turn", "reaction"))
    bond = footage.drama.qualities["tender"][footage.kept]

    def sequel(event: range) -> range:
        alike = scene[event.stop : event.stop + half] == scene[event.stop - 1]
        return range(event.stop, event.stop + int(alike.sum()))

    def worth(event: range) -> float:
        before = bond[max(event.start - 6 * half, 0) : event.start + 1]
        after = bond[event.stop - 1 : event.stop + 6 * half]
        return float(
            danger[event].mean()
            + np.mean(scene[event] == scene[event.stop - 1])
            + 0.5 * reaction[sequel(event)].max(initial=0)
            + 0.5 * (before.mean() - after.mean())
            - telling.off_centre * (event.start / count - 0.5) ** 2
        )

    firsts = range(int(TURN_BETWEEN[0] * count), int(TURN_BETWEEN[1] * count) + 1)
    event = max((range(first, min(first + half, count)) for first in firsts), key=worth)
    onset = np.arange(max(event.start - half, 0), event.start)
    onset = onset[scene[onset] == scene[event.start]]
    rising = np.cumsum(np.r_[0, danger[onset[::-1]] - np.median(danger)])
    return range(event.start - int(rising.argmax()), sequel(event).stop)
