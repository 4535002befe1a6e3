"""The heads in a still, placed more finely than the picture model's patches are."""

from dataclasses import dataclass

import numpy as np
import scipy

from beat_trailer.aligner.arrays import Floats
from beat_trailer.tools.delivery.framing.interest import Maps

SURE = 0.45
"""The chance from which a patch belongs to a head."""
CORE = 0.68
"""A head ends where the chance falls to this share of its highest."""
HAIR_SAY = 0.2
"""In where a head is and how much it matters, against 1 for its face."""
EDGE = 0.1
"""This share of a face's detail may lie beyond each side of its box."""
WIDEST = 1.35
"""One head is no wider than this many times its height."""


@dataclass(frozen=True)
class Head:
    """In shares of the picture. Each array holds a value across it and then one down it."""

    centre: Floats
    low: Floats
    high: Floats
    """With `low`, the box of its face, or of its hair where it is turned away."""
    weight: float
    """How much it holds the eye: about 1 for a close-up, and 0.3 for a face across a room."""
    facing: float
    """0 for the back of a head, and 1 for a face."""


def heads_in(parts: Floats, detail: Maps, cues: Maps) -> list[Head]:
    """From one still's `Looks.parts`, `detail_of` and `interest`, the weightiest first.

    The model takes blank and blurred patches for faces, so each counts by its detail. A head is
    placed by what draws the eye in it, which is its features and not its beard.
    """
    face, hair = (spread(each, detail.shape) for each in parts[:2])
    sharp = np.minimum(detail / (np.percentile(detail, 90) + 0.002), 1.5)
    faces, hairs = (np.clip((each - 0.25) / 0.45, 0, 1) * sharp for each in (face, hair))
    regions, count = scipy.ndimage.label(face + hair > SURE)
    peaks = np.r_[np.inf, scipy.ndimage.maximum(face + hair, regions, np.arange(1, count + 1))]
    regions, count = scipy.ndimage.label(face + hair > np.maximum(CORE * peaks[regions], SURE))
    heads = []
    for region in (regions == number + 1 for number in range(count)):
        for own in _parted(region, faces):
            shown, turned = (own * faces).mean(), (own * hairs).mean()
            if (area := shown + HAIR_SAY * turned) > 1e-4:
                mass = own * (faces + HAIR_SAY * hairs) * (cues + 1e-9) ** 0.4
                low, centre, high = np.array([_spans(mass.sum(axis)) for axis in (0, 1)]).T
                certainty = np.average(face + hair, weights=mass)
                weight = 3.5 * np.sqrt(area) * certainty**1.5
                heads.append(Head(centre, low, high, float(weight), float(shown / area)))
    return sorted(heads, key=lambda head: -head.weight)


def spread(patches: Floats, shape: tuple[int, ...]) -> Maps:
    """A value for each patch as one for each pixel."""
    zoom = np.divide(shape, patches.shape)
    return np.asarray(
        scipy.ndimage.zoom(patches, zoom, float, order=1, mode="nearest", grid_mode=True)
    )


def _parted(region: np.ndarray, faces: Maps) -> list[np.ndarray]:
    """Heads that touch are too wide for one, and are parted where there is least face."""
    across, (rows, columns) = (region * faces).sum(0), np.nonzero(region)
    (left, right), height = np.percentile(columns, [5, 95]), np.ptp(np.percentile(rows, [5, 95]))
    # The frame cuts off the top and the bottom of a very large face.
    if right - left < max(WIDEST * height, 8) or height > 0.7 * len(region):
        return [region]
    first, end = (round(left + share * (right - left)) for share in (0.25, 0.75))
    before = np.arange(len(across)) < first + across[first:end].argmin()
    return [region & before, region & ~before]


def _spans(mass: Maps) -> Floats:
    """Where this starts, has its middle and ends."""
    done = np.r_[0, mass.cumsum()] / mass.sum()
    return np.asarray(np.interp([EDGE, 0.5, 1 - EDGE], done, np.linspace(0, 1, len(done))))
