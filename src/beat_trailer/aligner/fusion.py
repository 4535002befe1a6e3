"""Eq. 10: the score of each candidate at each step of the music."""

from collections.abc import Mapping

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, standardised


def fusion_terms(
    alignment: Floats,
    energy: Floats,
    dynamics: Floats,
    importance: Floats,
    energy_weight: float,
    importance_weight: float,
) -> dict[str, Floats]:
    """The terms of Eq. 10 by name. Each broadcasts to steps by candidates.

    Energy and dynamics are centred, or quiet bars would have no reason to prefer still shots.
    """
    return {
        "alignment": standardised(alignment, limit=np.inf),
        "energy": np.outer(
            energy_weight * (2 * energy - 1).astype(np.float32), standardised(dynamics)
        ),
        "importance": importance_weight * standardised(importance),
    }


def fuse(terms: Mapping[str, Floats], allowed: Flags) -> Floats:
    """The mask comes last and is absolute: a zero would still beat a negative score."""
    return np.where(allowed, sum(terms.values()), -np.inf)
