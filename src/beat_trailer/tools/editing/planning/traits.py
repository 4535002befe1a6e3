"""What each sample of the film shows, in the terms that the score is made of."""

from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Floats, standardised, unit
from beat_trailer.tools.analysis.pictures import wording
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.material import Services

MOST_COMPARED = 500


@dataclass(frozen=True)
class Traits:
    """A value for each sample, standardised over the film."""

    striking: Floats
    intense: Floats
    face: Floats
    wide: Floats
    central: Floats
    """Whether something like it recurs in other scenes, as the main characters do."""
    distinct: Floats
    directions: Floats
    """Unit features with the film's common look taken out."""


def read_traits(services: Services, samples: Samples) -> Traits:
    features = samples.features
    striking, intense, face, wide = (
        standardised(services.degree(samples, contrast))
        for contrast in (wording.STRIKING, wording.INTENSE, wording.FACE, wording.WIDE)
    )
    directions = unit(features - features.mean(axis=0))
    some = slice(None, None, len(features) // MOST_COMPARED + 1)
    similarity = directions @ directions[some].T
    other_scene = np.abs(samples.frame[:, None] - samples.frame[some]) > samples.frame.max() / 12
    recurs = np.sort(similarity * other_scene, axis=1)[:, -max(similarity.shape[1] // 25, 1) :]
    return Traits(
        striking=striking,
        intense=intense,
        face=face,
        wide=wide,
        central=standardised(recurs.mean(axis=1)),
        distinct=standardised(-(features @ features.mean(axis=0))),
        directions=directions,
    )


def mood_of(services: Services, samples: Samples, word: str) -> Floats:
    """How much each sample feels like this adjective, standardised."""
    contrast = wording.Contrast((f"a {word} scene from a film",), ("a scene from a film",))
    return standardised(services.degree(samples, contrast))
