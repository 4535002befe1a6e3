"""Hard cuts. Frame differences settle the plain cases, and TransNetV2 judges the rest."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Flags, Ints
from beat_trailer.messages.media import Box
from beat_trailer.tools.analysis.survey.tiny import (
    Curve,
    Tiny,
    exposure,
    inside,
    motion,
    palette_change,
    spikes,
    unlikeness,
)
from beat_trailer.tools.models.transnet import cut_chances

PLAIN_SPIKE, PLAIN_UNLIKENESS = 2.5, 0.5
FAINT_SPIKE, FAINT_UNLIKENESS = 1.15, 0.75
LEAST_MOTION = 3.0
LEAST_CHANCE, LEAST_EVIDENCE = 0.05, 0.07
WINDOW = 8
"""Frames that the network sees for one doubtful cut."""
USUAL_CONTRAST, MOST_GAIN = 25.0, 5.0
FLASH_S = 0.17
GROWTH = 0.8
"""The change over several frames is about that of one, times their number to this power."""


@dataclass(frozen=True)
class TinyFrames:
    """Tiny frames, and what is measured on each inside the black bars."""

    whole: Tiny
    picture: Tiny
    fps: float
    luma: Curve
    contrast: Curve
    motion: Curve
    """It is shared out over each run of skipped frames and the frame after it."""
    decoded: Ints
    """The numbers of the frames that were not skipped. The others repeat the one before."""

    @classmethod
    def of(cls, tiny: Tiny, fps: float, box: Box, skipped: Flags | None = None) -> "TinyFrames":
        picture = inside(tiny, box)
        decoded = np.arange(len(tiny)) if skipped is None else np.flatnonzero(~skipped)
        steps = np.diff(decoded, prepend=-1)
        change = np.repeat(motion(picture)[decoded] / steps**GROWTH, steps).astype(np.float32)
        change = np.pad(change, (0, len(tiny) - len(change)))
        return cls(tiny, picture, fps, *exposure(picture), change, decoded)

    def gain(self) -> Curve:
        """What would bring each frame and the one before it to a usual contrast, if dim."""
        contrast = np.maximum(self.contrast, np.roll(self.contrast, 1))
        return USUAL_CONTRAST / contrast.clip(USUAL_CONTRAST / MOST_GAIN, USUAL_CONTRAST)


def find_cuts(tiny_frames: TinyFrames, judge: Callable[[Tiny], Curve] = cut_chances) -> list[int]:
    """The first decoded frame after each hard cut."""
    picture, decoded = tiny_frames.picture, tiny_frames.decoded
    change, gain = tiny_frames.motion[decoded], tiny_frames.gain()[decoded]
    spike = np.zeros(len(picture), np.float32)
    spike[decoded] = spikes(change, tiny_frames.fps, floor=np.reciprocal(gain))
    peak = (change > np.roll(change, 1)) & (change >= np.append(change[1:], 0))
    candidates = peak & (spike[decoded] > FAINT_SPIKE) & (change * gain > LEAST_MOTION)
    plain: list[int] = []
    doubtful: list[int] = []
    for frame in decoded[candidates].tolist():
        unlike = unlikeness(picture[frame - 1], picture[frame])
        high = spike[frame] > PLAIN_SPIKE
        if not (high or unlike > FAINT_UNLIKENESS) or _is_flash(tiny_frames, frame):
            continue
        unlike += palette_change(picture[frame - 1], picture[frame]) / 2
        (plain if high and unlike > PLAIN_UNLIKENESS else doubtful).append(frame)
    if not doubtful:
        return plain
    chances = judge(np.stack([_window(tiny_frames, frame) for frame in doubtful]))
    palettes = [palette_change(picture[frame - 1], picture[frame]) for frame in doubtful]
    # In fast action the network is timid and the differences are faint: each backs the other.
    cut = (chances > LEAST_CHANCE) & (chances * (spike[doubtful] - 1 + palettes) > LEAST_EVIDENCE)
    return sorted(plain + np.array(doubtful)[cut].tolist())


def _is_flash(tiny_frames: TinyFrames, frame: int) -> bool:
    """Whether this is either end of a burst of light, after which the picture comes back."""
    reach = round(FLASH_S * tiny_frames.fps)
    brighter = tiny_frames.luma[frame] > tiny_frames.luma[frame - 1]
    dim, step = (frame - 1, 1) if brighter else (frame, -1)
    lit = tiny_frames.picture[dim + step]
    jump = abs(tiny_frames.luma[frame] - tiny_frames.luma[frame - 1])
    if jump < 0.8 * tiny_frames.motion[frame] or unlikeness(tiny_frames.picture[dim], lit) > 0.75:
        return False
    return any(
        abs(tiny_frames.luma[other] - tiny_frames.luma[dim]) < jump / 4
        and unlikeness(tiny_frames.picture[dim], tiny_frames.picture[other]) < 0.4
        for other in range(dim + 2 * step, dim + (reach + 2) * step, step)
        if 0 <= other < len(tiny_frames.luma)
    )


def _window(tiny_frames: TinyFrames, frame: int) -> Tiny:
    """The frames on each side of a cut, at about the rate that the network was trained on."""
    steps = np.arange(WINDOW // 2) * max(round(tiny_frames.fps / 25), 1)
    places = np.searchsorted(tiny_frames.decoded, frame) + np.r_[-1 - steps[::-1], steps]
    return tiny_frames.whole[tiny_frames.decoded.take(places, mode="clip")]
