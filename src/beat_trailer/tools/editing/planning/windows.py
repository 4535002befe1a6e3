"""The best moment of a take."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.music import Step
from beat_trailer.messages.story import ShotStory, Story
from beat_trailer.tools.editing.material import Facts
from beat_trailer.tools.editing.planning.drama import weight_of
from beat_trailer.tools.editing.planning.murk import clarity, time_to_read_s

EMPTIED = 0.6
"""A frame with less than this share of the focus's contrast has lost its subject."""
LONE_WITHIN = 7
"""Motion that lasts for most of this many frames is no spike."""


class Windows:
    """Chooses where in a take a clip begins, by motion, sharpness and exposure.

    Given the film's index, it also keeps the subject in view and readable, and puts
    a moment on a beat.
    """

    def __init__(self, facts: Facts, story: Story | None) -> None:
        survey = facts.survey
        self.facts, self.story = facts, story
        self.motion, self.contrast = survey.motion, survey.contrast
        self.to_read_s = time_to_read_s(clarity(survey))
        frames = np.arange(survey.facts.frames)
        self.sharpness = np.interp(frames, survey.stills.frames, survey.stills.sharpness)

    def best(self, take: slice, steps: Sequence[Step], focus_frame: int) -> int:
        """The first frame of a clip on these steps, near the frame that won the take its place."""
        frames = min(sum(step.frames for step in steps), take.stop - take.start)
        motion, sharpness, contrast = (
            each[take] / (each[take].mean() + 1e-6)
            for each in (self.motion, self.sharpness, self.contrast)
        )
        # A lone spike is a flash or a missed cut, not action.
        spikes = self.motion[take] > 4 * np.median(self.motion[take]) + 8
        if self.story:
            padded = np.pad(self.motion[take], LONE_WITHIN // 2, "symmetric")
            around = np.median(sliding_window_view(padded, LONE_WITHIN), axis=1)
            spikes &= self.motion[take] > 2 * around
        worth = (0.1 + 0.4 * steps[0].energy) * np.minimum(motion, 2.5) + 0.5 * sharpness + contrast
        worth = worth - 2 * self.facts.speech[take] - frames * spikes
        shot = self.story.shots[self.facts.shot_at(take.start)] if self.story else None
        if shot:
            too_dark = (self.to_read_s[take] / self.facts.rate.seconds(frames) - 1).clip(0, 2)
            worth = worth - 3 * self._subject_gone(shot, take, focus_frame) - 1.5 * too_dark
        windows = np.convolve(worth, np.full(frames, 1 / frames), "valid")
        centres = take.start + np.arange(len(windows)) + frames / 2
        # A longer clip was chosen for what it shows, and no moment should draw it away.
        held = shot is not None and frames >= self.facts.rate.fps
        leeway, pull = (0.15, 3.0) if held else (0.3, 1.5)
        missed = (np.abs(centres - focus_frame) / frames - leeway).clip(0, 1)
        windows -= pull * missed
        if shot:
            drawn = 1 - 0.6 * missed * held
            windows += drawn * _on_beats(shot, take.start, len(windows), steps)
        return take.start + int(np.argmax(windows))

    def _subject_gone(self, shot: ShotStory, take: slice, focus_frame: int) -> Floats:
        """1 in each frame of the take that has emptied, or lacks the character at the focus."""
        frames = np.arange(take.start, take.stop)
        focus_frame = int(np.clip(focus_frame, take.start, take.stop - 1))
        gone = self.contrast[take] < EMPTIED * self.contrast[focus_frame]
        if there := [x for x in shot.appearances if x.first_frame <= focus_frame < x.end_frame]:
            own = (x for x in shot.appearances if x.character == there[0].character)
            gone |= ~np.any([(x.first_frame <= frames) & (frames < x.end_frame) for x in own], 0)
        return gone.astype(float)


def _on_beats(shot: ShotStory, first: int, starts: int, steps: Sequence[Step]) -> Floats:
    """What each start from the frame `first` on earns by putting a moment on a beat.

    A beat before the clip's last third is best, so that the moment is seen coming and plays out.
    On the cut itself it
    comes a frame late, or it would not be seen at all.
    """
    earned, frames = np.zeros(starts), steps[-1].end_frame - steps[0].at_frame
    for step in steps:
        into = step.at_frame - steps[0].at_frame
        suits = 0.85 if not into else 1.0 if into <= 0.7 * frames else 0.5
        suits *= 0.9 if step.stress == "beat" else 1
        for moment in shot.moments:
            if 0 <= (start := moment.frame - max(into, 1) - first) < starts:
                earned[start] = max(earned[start], suits * (0.3 + 1.5 * weight_of(moment)))
    return earned
