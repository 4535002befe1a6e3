"""A few stills that tell what a film is like, for the tagline writer."""

import numpy as np

from beat_trailer.messages.rules import Rules
from beat_trailer.tools.analysis.pictures.wording import STRIKING
from beat_trailer.tools.editing.guard import story_samples, usable_frames
from beat_trailer.tools.editing.material import Material

COUNT = 9


def key_stills(material: Material, rules: Rules) -> list[int]:
    """The most striking still of each ninth of what may be shown."""
    samples = story_samples(material, rules)
    allowed = np.flatnonzero(usable_frames(material, rules)[samples.frame])
    if not len(allowed):
        return []
    striking = material.services.degree(samples, STRIKING)
    parts = np.array_split(allowed, min(COUNT, len(allowed)))
    return [int(samples.still[part[striking[part].argmax()]]) for part in parts]
