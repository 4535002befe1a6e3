"""A cut's cues as changes to the music: rises, levels over a range, and stops."""

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut
from beat_trailer.tools.delivery.render.meter import STEP, Curve, step_count
from beat_trailer.tools.media.sound import Samples

LEVEL_RAMP = round(0.08 * SAMPLE_RATE)
STOP_FALL, STOP_RISE = round(0.03 * SAMPLE_RATE), round(0.005 * SAMPLE_RATE)


def rise_curve(cut: Cut) -> Curve:
    """The decibels that the rises add to the music. Each is at its depth by its start."""
    at = np.arange(step_count(cut.rate.sample(cut.frames))) * STEP
    gain_db = np.zeros(len(at))
    for cue in (each for each in cut.cues if each.kind == "rise"):
        knots = cue.at_sample + np.array([-LEVEL_RAMP, 0, cue.samples])
        gain_db += np.interp(at, knots, [0, cue.gain_db, 0])
    return gain_db


def apply_cues(music: Samples, cut: Cut) -> None:
    """Give the music its levels and stops, in place.

    Cues lie on frames, so a beat may fall up to half a frame before one's edge. Every ramp is over
    by then: the beat that a stop begins on is not heard, and the one that it ends on is whole.
    """
    samples, early = cut.rate.sample(cut.frames), cut.rate.sample(1) // 2

    def depth(start: int, end: int, way_in: int, way_out: int) -> tuple[slice, Samples]:
        """The samples that a cue reaches, and how far it holds on each, from 0 to 1."""
        start, end = start - early, end - early if end < samples else samples + way_out
        reach = slice(max(start - way_in, 0), min(max(end, 0), samples))
        at = np.arange(reach.start, reach.stop)
        along = np.minimum((at - start + way_in) / way_in, (end - at) / way_out).clip(0, 1)
        return reach, (np.sin(along * np.pi / 2) ** 2).astype(np.float32)[:, None]

    for cue in cut.cues:
        if cue.kind == "level":
            reach, held = depth(cue.at_sample, cue.at_sample + cue.samples, LEVEL_RAMP, LEVEL_RAMP)
            music[reach] *= 10 ** (held * cue.gain_db / 20)
    for start, end in _stops(cut):
        reach, held = depth(start, end, STOP_FALL, STOP_RISE)
        music[reach] *= 1 - held


def _stops(cut: Cut) -> list[tuple[int, int]]:
    """The first and the end sample of each silence. Stops that touch make one."""
    stops: list[tuple[int, int]] = []
    for start, samples in sorted((x.at_sample, x.samples) for x in cut.cues if x.kind == "stop"):
        first, end = stops.pop() if stops and start <= stops[-1][1] else (start, start)
        stops.append((first, max(end, start + samples)))
    return stops
