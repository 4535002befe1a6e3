"""How long a dark or flat picture must stay up to be read."""

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.tools.analysis.survey.survey import Survey
from beat_trailer.tools.editing.grid import SHORTEST_CLIP_S

BRIGHT_ENOUGH = 60.0
CLEAR = 56.0
"""The clarity of a picture that can be read in the shortest clip. Both are in grey levels."""


def clarity(survey: Survey) -> Floats:
    """For each frame. It is 1 where the shortest clip will do, by a lower bar in a dark film."""
    grey = np.sqrt(survey.contrast * np.minimum(survey.luma, BRIGHT_ENOUGH))
    return grey / np.clip(np.percentile(grey, 75), 1e-3, CLEAR)


def time_to_read_s(mean_clarity: Floats) -> Floats:
    return SHORTEST_CLIP_S / np.maximum(mean_clarity, 0.1) ** 1.25
