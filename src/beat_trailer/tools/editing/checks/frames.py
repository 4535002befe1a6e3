"""Measuring each clip in the rendered file. A clip that was measured before is not read again."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.store.cache import Cache
from beat_trailer.store.vectors import Vectors, cached_vectors
from beat_trailer.tools.analysis.survey import tiny
from beat_trailer.tools.editing.checks.rendered import Rendered

VERSION = 2
CUT_SPIKE, CUT_MOTION, CUT_UNLIKENESS = 2.0, 4.0, 0.5
"""More suspicious than the survey, since a false alarm here costs only one clip."""


@dataclass(frozen=True)
class Seen:
    """A value for each clip, from its frames outside any transition."""

    contrast: Floats
    most_motion: Floats
    hidden_cut: Floats
    """How many frames into the clip the picture jumps, or 0."""


def watch_clips(cut: Cut, render: Rendered, cache: Cache) -> Seen:
    cores = [_core(cut, index) for index in range(len(cut.clips))]
    keys = [f"{VERSION}:{cut.rate}:{len(core)}:{render.encoded(core)}" for core in cores]

    def measure(missing: list[int]) -> Iterator[Vectors]:
        return (_measure(render.frames(cores[index]), cut.rate.fps) for index in missing)

    measures = cached_vectors(cache, [f"clip:{key}" for key in keys], measure)
    contrast, most_motion, jump = measures.T
    lead_in = [core.start - clip.at_frame for clip, core in zip(cut.clips, cores, strict=True)]
    return Seen(contrast, most_motion, (jump + lead_in) * (jump > 0))


def _core(cut: Cut, index: int) -> range:
    clip = cut.clips[index]
    following: list[Clip] = cut.clips[index + 1 : index + 2]
    leaving = sum(each.transition_frames for each in following if each.opens_with == "dissolve")
    end = clip.end_frame - max(clip.fade_out_frames, leaving)
    return range(clip.at_frame + clip.transition_frames, end)


def _measure(frames: tiny.Tiny, fps: float) -> Vectors:
    motion = tiny.motion(frames)
    jumps = np.flatnonzero((tiny.spikes(motion, fps) > CUT_SPIKE) & (motion > CUT_MOTION))
    cuts = [at for at in jumps if tiny.unlikeness(frames[at - 1], frames[at]) > CUT_UNLIKENESS]
    contrast = np.percentile(tiny.exposure(frames)[1], 25)
    return np.array([contrast, motion.max(), cuts[0] if cuts else 0], np.float32)
