"""What it is worth to cut from one candidate to another: Eq. 6's smoothness, and BEAT's costs."""

from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints


@dataclass(frozen=True)
class Joins:
    """A `joining` for Bar-DP. It is never above 0."""

    similarity: Floats
    smooth_weight: float = 0.3
    smooth_above: float = 1.0
    """Only a jump to something less similar than this costs anything."""
    stutter_weight: float = 0.0
    stutter_above: float = 1.0
    """A cut to something more similar than this reads as a jump cut, and costs too."""
    story_position: Floats | None = None
    order_weight: Floats | None = None
    """For each step, the cost of opening it with a jump back across the whole story."""
    scene: Ints | None = None
    scene_weight: float = 0.0
    """The cost of a cut to another scene."""
    reversal_weight: Floats | None = None
    """For each step, the cost of opening it with any jump back within a scene."""

    def __call__(self, step: int, last: Ints, following: Ints) -> Floats:
        alike = self.similarity.take(last[:, None] * len(self.similarity) + following)
        worth = self.smooth_weight * np.minimum(alike - self.smooth_above, 0)
        if self.stutter_weight:
            worth -= self.stutter_weight * np.maximum(alike - self.stutter_above, 0)
        one_scene = self.scene is not None and self.scene[last, None] == self.scene[following]
        if self.scene_weight:
            worth -= self.scene_weight * np.logical_not(one_scene)
        if self.story_position is not None and self.order_weight is not None:
            back = np.maximum(self.story_position[last, None] - self.story_position[following], 0)
            worth -= self.order_weight[step] * np.sqrt(back)
            if self.reversal_weight is not None:
                worth -= self.reversal_weight[step] * (one_scene & (back > 0))
        return worth
