"""Array types, and the small operations that every part shares."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]


def standardised(values: Floats, limit: float = 2.5) -> Floats:
    """Zero mean and unit spread, with outliers clipped so that no one term decides alone."""
    centred = np.subtract(values, values.mean(), dtype=np.float32)
    centred /= math.sqrt(np.vdot(centred, centred) / centred.size) + 1e-9
    return centred.clip(-limit, limit, out=centred)


def runs(flags: Flags) -> Ints:
    """The first and end index of each run of true values, a row each."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def softmax(values: Floats, axis: int) -> Floats:
    """As SciPy's, which takes a tenth of a second to import."""
    powers: Floats = np.exp(values - values.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)
