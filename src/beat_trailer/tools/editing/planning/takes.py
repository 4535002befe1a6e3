"""The candidates: runs of usable frames, with a long shot counting as several."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import pairwise

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints, runs
from beat_trailer.messages.cut import Clip
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.material import Facts

MOST_TAKES = 1200
"""Every pair is compared, so a long film offers only its most appealing."""


@dataclass(frozen=True)
class Takes:
    """Open takes never overlap, so no footage can repeat. The cut's own clips come last."""

    first: Ints
    end: Ints
    sample: Ints
    """The sample that stands for each: the most appealing one inside it, or the nearest."""
    open: Flags

    def mean(self, per_frame: np.ndarray) -> Floats:
        total = np.r_[0, np.cumsum(per_frame, dtype=float)]
        return (total[self.end] - total[self.first]) / (self.end - self.first)


def make_takes(
    facts: Facts,
    usable: Flags,
    take_frames: int,
    samples: Samples,
    appeal: Floats,
    clips: list[Clip],
    held: Sequence[int] = (),
) -> Takes:
    """Splits each run of usable frames that no clip shows evenly, into `take_frames` or more.

    For each length in `held` that is longer, one take is first cut whole from a long run.
    """
    usable = usable.copy()
    for clip in clips:
        usable[clip.source_frames] = False
    sampled = set(samples.shot.tolist())
    free = [(a, b) for a, b in runs(usable).tolist() if facts.shot_at(a) in sampled]
    spans = []
    for frames in sorted((each for each in held if each > take_frames), reverse=True):
        first, end = max(free, key=lambda run: run[1] - run[0], default=(0, 0))
        if end - first >= frames:
            spans.append((first, first + frames))
            free[free.index((first, end))] = first + frames, end
    spans += [
        span
        for first, end in free
        if end - first >= shortest_clip(facts.rate)
        for span in pairwise(
            np.linspace(first, end, max((end - first) // take_frames, 1) + 1, dtype=int)
        )
    ]
    rows = [(*span, sample_of(facts, samples, *span, appeal)) for span in spans]
    rows = sorted(nlargest(MOST_TAKES, rows, key=lambda row: appeal[row[2]]))
    count = len(rows)
    for clip in clips:
        span = clip.source_frame, min(clip.source_end, len(usable))
        rows.append((*span, sample_of(facts, samples, *span, appeal)))
    firsts, ends, chosen = np.array(rows, int).reshape(-1, 3).T
    return Takes(firsts, ends, chosen, np.arange(len(rows)) < count)


def sample_of(
    facts: Facts, samples: Samples, first: int, end: int, appeal: Floats | None = None
) -> int:
    """The most appealing sample in these frames, or the nearest, of their shot if it has any."""
    own = np.flatnonzero(samples.shot == facts.shot_at(first))
    own = own if len(own) else np.arange(len(samples.shot))
    outside = np.maximum(first - samples.frame[own], samples.frame[own] - end).clip(0)
    return int(own[np.argmax((0 if appeal is None else appeal[own]) - 100 * outside)])
