"""The people and creatures in a still, found by comparing each of its patches with phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from PIL import Image

from beat_trailer.aligner.arrays import Flags, Floats, Ints, softmax, unit
from beat_trailer.tools.models.siglip import PATCHES, WIDTH

VERSION = 1
"""Raise it after changing what `pack` finds, or the phrases that it is given."""
MOST_FIGURES = 4
MEASURES = 12
"""How many numbers come before a figure's look, in its part of a row."""
FEWEST_PATCHES = 3
LEAST_AREA, LEAST_CERTAINTY = 0.03, 0.65
"""Most that is smaller or less certain is noise."""
SHARPNESS = 100.0
"""Turns cosines into logits, about as SigLIP's own scale does."""
LIKENESS, REACH = 8.0, 6.0
"""A patch's say in another grows by e^LIKENESS with their cosine, and falls by e over this squared
distance."""
SECOND_HEAD = 0.25
"""A head this large beside the largest is another person's, and not a fleck of the same."""
BOX_EDGE = 0.04
BODY_SAY = 0.1
"""Of a body's patch in a person's look, against 1 for a head's. Clothes change."""

_PLACES = np.indices((PATCHES, PATCHES)).reshape(2, -1).T
_APART = np.square(_PLACES[:, None] - _PLACES).sum(axis=2).astype(np.float32)


@dataclass(frozen=True)
class Figures:
    """A value for each figure of some stills. Areas and boxes are in shares of the picture."""

    still: Ints
    """Its still's position among those asked for. Within a still, the largest comes first."""
    creature: Flags
    certainty: Floats
    area: Floats
    face_area: Floats
    box: Floats
    """Left, top, right and bottom."""
    head_box: Floats
    """All zero where no head is seen."""
    look: Floats
    """A unit feature, mostly of the head."""

    def __len__(self) -> int:
        return len(self.still)


def pack(
    image: Image.Image, features: Floats, kinds: Sequence[Floats], parts: Sequence[Floats]
) -> Floats:
    """One row for the cache: the whole picture's feature, its setting's, then its figures.

    `features` are those of the image and then its patches, and `kinds` and `parts` those of the
    wording's `KINDS` and `PARTS`. All are unit.
    """
    whole, patches = features[0], features[1:]
    steady, detail = _steadied(patches), _detail(image)
    person, creature, either, setting = _shares(steady, kinds)
    # An eye is whoever's it looks more like, or a cat's would be a second figure in its face.
    person, creature = (
        each + either * each / (person + creature + 1e-9) for each in (person, creature)
    )
    face, hair, _ = _shares(steady, parts)
    found = [(mask, False) for mask in _people(person > 0.5, face + hair > 0.5)]
    found += [(mask, True) for mask in _regions(creature > 0.5)]
    found.sort(key=lambda each: -each[0].sum())
    slots = np.zeros((MOST_FIGURES, MEASURES + WIDTH), np.float32)
    for slot, (mask, is_creature) in zip(slots, found, strict=False):
        chance = mask * (creature if is_creature else person)
        say = chance if is_creature else chance * (face + hair + BODY_SAY)
        head = next(_regions(mask & (face + hair > 0.5), 1), np.zeros_like(mask))
        face_area = (chance * face * head).mean()
        measures = is_creature, chance[mask].mean(), chance.mean(), face_area
        slot[:] = np.r_[
            measures, _box(mask * detail), _box(head * detail), unit(say.ravel() @ patches)
        ]
    return np.r_[whole, unit((setting.ravel() + 0.01) @ patches), slots.ravel()]


def unpack(rows: Floats) -> tuple[Floats, Floats, Figures]:
    """The features of these stills, those of their settings, and their figures."""
    rows = rows.reshape(-1, 2 * WIDTH + MOST_FIGURES * (MEASURES + WIDTH))
    slots = rows[:, 2 * WIDTH :].reshape(-1, MEASURES + WIDTH)
    filled = np.flatnonzero((slots[:, 1] >= LEAST_CERTAINTY) & (slots[:, 2] >= LEAST_AREA))
    slots = slots[filled]
    creature, certainty, area, face_area = slots[:, :4].T
    boxes, look = (slots[:, 4:8], slots[:, 8:MEASURES]), slots[:, MEASURES:]
    found = Figures(filled // MOST_FIGURES, creature > 0, certainty, area, face_area, *boxes, look)
    return rows[:, :WIDTH], rows[:, WIDTH : 2 * WIDTH], found


def part_maps(features: Floats, kinds: Sequence[Floats], parts: Sequence[Floats]) -> Floats:
    """Parts by rows by columns: the chance that each patch shows that part of a figure."""
    steady = _steadied(features[1:])
    return (1 - _shares(steady, kinds)[-1]) * _shares(steady, parts)


def _steadied(patches: Floats) -> Floats:
    """Each patch mixed with the nearby ones that are like it, since one alone is noisy."""
    own = unit(patches - patches.mean(axis=0))
    likeness = own @ own.T
    np.fill_diagonal(likeness, 0.5)
    return unit(softmax(LIKENESS * likeness - _APART / REACH, axis=1) @ patches)


def _shares(patches: Floats, groups: Sequence[Floats]) -> Floats:
    """Groups by rows by columns: the chance that each patch shows one of a group's phrases."""
    chances = softmax(SHARPNESS * np.concatenate(groups) @ patches.T, axis=0)
    starts = np.cumsum([0, *map(len, groups[:-1])])
    maps = np.add.reduceat(chances, starts).reshape(-1, PATCHES, PATCHES)
    # The tower keeps notes on the whole picture in empty patches, which show as thin stripes.
    return np.asarray(scipy.ndimage.median_filter(maps, (1, 3, 1), mode="mirror"))


def _regions(mask: Flags, fewest: int = FEWEST_PATCHES) -> Iterator[Flags]:
    """The connected parts of a mask, largest first."""
    labels, _ = scipy.ndimage.label(mask)
    sizes = np.bincount(labels.ravel())[1:]
    return (labels == at + 1 for at in np.argsort(-sizes, kind="stable") if sizes[at] >= fewest)


def _people(person: Flags, head: Flags) -> Iterator[Flags]:
    """Each person's patches. People who touch are parted by the nearest head."""
    columns = np.arange(PATCHES)
    for region in _regions(person):
        heads: list[Flags] = []
        for each in _regions(region & head):
            beside = not any((each.any(axis=0) & other.any(axis=0)).any() for other in heads)
            if not heads or (beside and each.sum() >= SECOND_HEAD * heads[0].sum()):
                heads.append(each)
        if len(heads) < 2:
            yield region
            continue
        gaps = [abs(columns[:, None] - columns[each.any(axis=0)]).min(axis=1) for each in heads]
        yield from (region & (np.argmin(gaps, axis=0) == at) for at in range(len(heads)))


def _detail(image: Image.Image) -> Floats:
    """How much the grey varies within each patch."""
    grey = np.asarray(image.convert("L").resize((4 * PATCHES,) * 2, Image.Resampling.BOX), float)
    return np.asarray(grey.reshape(PATCHES, 4, PATCHES, 4).std(axis=(1, 3)) + 0.01)


def _box(detail: Floats) -> Floats:
    """Around most of a figure's detail, since its patches spill over a plain background."""
    if not detail.any():
        return np.zeros(4)
    shares = (detail.sum(axis=axis).cumsum() / detail.sum() for axis in (0, 1))
    (left, right), (top, bottom) = (np.searchsorted(x, [BOX_EDGE, 1 - BOX_EDGE]) for x in shares)
    return np.array([left, top, right + 1, bottom + 1]) / PATCHES
