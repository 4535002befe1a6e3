"""The best moment of a take."""

import numpy as np

from beat_trailer.tools.editing.material import Facts


class Windows:
    """Chooses where in a take a clip begins, by motion, sharpness and exposure."""

    def __init__(self, facts: Facts) -> None:
        survey = facts.survey
        self.motion, self.contrast = survey.motion, survey.contrast
        self.speech = facts.speech
        frames = np.arange(survey.facts.frames)
        self.sharpness = np.interp(frames, survey.stills.frames, survey.stills.sharpness)

    def best(self, take: slice, frames: int, focus_frame: int, energy: float) -> int:
        """The first of the best `frames` in the take, near the frame that won it its place."""
        motion, sharpness, contrast = (
            each[take] / (each[take].mean() + 1e-6)
            for each in (self.motion, self.sharpness, self.contrast)
        )
        # A lone spike is a flash or a missed cut, not action.
        spikes = self.motion[take] > 4 * np.median(self.motion[take]) + 8
        worth = (0.1 + 0.4 * energy) * np.minimum(motion, 2.5) + 0.5 * sharpness + contrast
        worth = worth - 2 * self.speech[take] - frames * spikes
        windows = np.convolve(worth, np.full(frames, 1 / frames), "valid")
        centres = take.start + np.arange(len(windows)) + frames / 2
        missed = np.maximum(np.abs(centres - focus_frame) / frames - 0.3, 0)
        return take.start + int(np.argmax(windows - 1.5 * np.minimum(missed, 1)))
