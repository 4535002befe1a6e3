"""Reading qualities and subjects from picture features."""

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.wording import RIVALS, TEXT, Contrast, showing

TEXT_LEAD = 0.006
CLEARLY_SEEN = 0.010
"""The `subject_lead` at which a whole frame shows its subject."""
SYNONYM = 0.96


def degree(embeddings: Embeddings, features: Floats, contrast: Contrast) -> Floats:
    """How much more like the quality than like its opposite each picture is."""
    toward, against = (embeddings.phrases(side).mean(axis=0) for side in contrast)
    return features @ (toward - against)


def has_text(embeddings: Embeddings, features: Floats) -> Flags:
    """Whether each picture holds titles, credits, a logo or a leader."""
    toward, against = ((features @ embeddings.phrases(side).T).max(axis=1) for side in TEXT)
    return toward - against > TEXT_LEAD


def subject_lead(embeddings: Embeddings, features: Floats, subject: str, rank: int = 3) -> Floats:
    """How far the subject leads the everyday things that each picture could be showing.

    A frame shows several things at once, so the bar is the one of this `rank`, not the best.
    Features lie along the last axis.
    """
    (own,), rivals = (
        embeddings.phrases([showing(subject)]),
        embeddings.phrases(list(map(showing, RIVALS))),
    )
    others = rivals[rivals @ own < SYNONYM]
    return features @ own - np.sort(features @ others.T, axis=-1)[..., -rank]


def presence(embeddings: Embeddings, features: Floats, subject: str) -> Floats:
    """From 0 where the subject is not seen to 1 where it clearly is."""
    return np.interp(
        subject_lead(embeddings, features, subject), [CLEARLY_SEEN / 3, CLEARLY_SEEN], [0, 1]
    )
