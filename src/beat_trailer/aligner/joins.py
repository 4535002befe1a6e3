"""What it is worth to cut from one candidate to another: Eq. 6's smoothness, and BEAT's costs."""

from collections.abc import Iterator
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
    """For each step, the cost of opening it with any jump back within a scene, or to the last."""

    def __call__(self, step: int, last: Ints, following: Ints) -> Floats:
        """The worth of cutting at this step from each of `last`, by rows, to each that follows."""
        costs = self.costs(step, last, following)
        worth = -next(costs)[1]
        for _, cost in costs:
            worth -= cost
        return worth

    def costs(self, step: int, last: Ints, following: Ints) -> Iterator[tuple[str, Floats]]:
        """Each cost that this worth is made of, after its name."""
        alike = self.similarity.take(last[:, None] * len(self.similarity) + following)
        yield "jump", self.smooth_weight * np.maximum(self.smooth_above - alike, 0)
        if self.stutter_weight:
            yield "jump cut", self.stutter_weight * np.maximum(alike - self.stutter_above, 0)
        apart = (
            np.inf if self.scene is None else abs(self.scene[last, None] - self.scene[following])
        )
        if self.scene_weight:
            yield "new scene", self.scene_weight * np.greater(apart, 0)
        if self.story_position is not None and self.order_weight is not None:
            back = np.maximum(self.story_position[last, None] - self.story_position[following], 0)
            yield "order", self.order_weight[step] * np.sqrt(back)
            if self.reversal_weight is not None:
                yield "reversal", self.reversal_weight[step] * ((apart <= 1) & (back > 0))
