"""How loud a cut's music is from moment to moment, and how deep a rise its mix would need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut
from beat_trailer.tools.analysis.music.analysis import MusicAnalysis
from beat_trailer.tools.analysis.music.spectrum import decibels, means
from beat_trailer.tools.delivery.render.meter import integrated, loudness_range, lufs
from beat_trailer.tools.delivery.render.mix import shaped_line_level

CONTRAST_DB = 14.0
"""How far the music's opening should lie below its loudest passage."""
RANGE_LU = 10.5
"""The loudness range to plan for. Mastering takes about 1 LU of it."""
FOR_RANGE_DB = 5
"""The most that a rise is deepened by, where lines or a restless track would narrow that range."""
DEEPEST_RISE_DB = 16


def opening_frames(cut: Cut) -> int:
    """How much of the music's start must be low for it to need no rise."""
    return cut.hit_frame // 4


@dataclass(frozen=True)
class MusicLevels:
    """Of the edited music before any cue, in decibels on a scale of its own."""

    cut: Cut
    music: MusicAnalysis

    def during(self, first_frame: int, end_frame: int) -> float:
        power = self._power[max(first_frame, 0) : max(end_frame, 1)]
        return float(decibels(power.sum(keepdims=True) / max(len(power), 1))[0])

    @cached_property
    def loudest(self) -> float:
        """Of any four seconds."""
        frames = min(self.cut.rate.frame(4), self.cut.frames)
        return float(decibels(np.convolve(self._power, np.ones(frames) / frames, "valid")).max())

    def rise_db(self, end_frame: int) -> int:
        """How far down a rise that ends on this frame should start: 0 if the track has its own."""
        lacking = CONTRAST_DB - (self.loudest - self.during(0, opening_frames(self.cut)))
        least = int(np.clip(round(lacking), 0, DEEPEST_RISE_DB))
        depths = range(least, min(least + FOR_RANGE_DB, DEEPEST_RISE_DB) + 1)
        return max(depths, key=lambda depth: min(self._range_lu(depth, end_frame), RANGE_LU))

    def _range_lu(self, depth_db: float, end_frame: int) -> float:
        """The loudness range of the music with this rise, and the lines as the mix sets them."""
        frames = (np.arange(round(1000 * self.cut.length_s)) * self.cut.rate.fps / 1000).astype(int)
        gain_db = -depth_db * np.maximum(1 - frames / end_frame, 0)
        power = self._power[frames] * 10 ** (gain_db / 10) / 10 ** (self.loudest / 10)
        whole = integrated(power)
        for line in self.cut.lines:
            lies = line.placed(self.cut.rate)
            if (heard := (lies.at_frame <= frames) & (frames < lies.end_frame)).any():
                behind = lufs(power[heard])
                power[heard] *= 10 ** ((shaped_line_level(behind, whole) - behind) / 10)
        return loudness_range(power)

    @cached_property
    def _power(self) -> Floats:
        """During each frame."""
        cut, power = self.cut, np.zeros(self.cut.frames)
        at_s = np.arange(cut.frames) / cut.rate.fps
        for part in cut.music_parts:
            into_s = at_s - part.at_sample / SAMPLE_RATE
            inside = (into_s >= 0) & (into_s < part.samples / SAMPLE_RATE)
            starts_s = into_s[inside] + part.source_sample / SAMPLE_RATE
            power[inside] = means(self.music.loudness, starts_s, starts_s + cut.rate.seconds(1))
        return power
