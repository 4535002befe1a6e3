"""Scenes: the runs of shots whose settings and colours are alike."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from beat_trailer.aligner.arrays import Floats, Ints, unit
from beat_trailer.messages.film import Shot

COLOUR_SAY = 0.2
"""Of a still's palette, against 1 for its setting's feature."""
NEW_SCENE = 0.1
"""How much scatter a boundary must take away, times the logarithm of the count of shots, since
more shots give more chances of a false one. It is absolute, so one place stays one scene."""
FEWEST_SHOTS = 12
AT_TRANSITION = 0.5
"""The share of that at a dissolve, a fade or black, with which films mark the passing of time."""
INSERT = 0.6
"""An insert's neighbours differ from each other by less than this share of their gap to it."""
LONGEST = 150
"""Shots in a scene, which keeps the search linear."""
LEVELS = 5


def palette(image: Image.Image) -> Floats:
    """A unit vector: the root of each colour's share, with a pixel shared among near colours."""
    pixels = np.sqrt(np.asarray(image.resize((24, 12), Image.Resampling.BOX)).reshape(-1, 3) / 255)
    light = pixels.mean(axis=1)
    warm, green = pixels[:, 0] - pixels[:, 2], pixels[:, 1] - light
    axes = np.stack([light, 0.5 + 2 * warm, 0.5 + 4 * green]).clip(0, 1) * (LEVELS - 1)
    near = (1 - abs(axes[..., None] - np.arange(LEVELS))).clip(0)
    return unit(np.sqrt(np.einsum("pa,pb,pc->abc", *near).ravel()))


def find_scenes(shots: Sequence[Shot], shot_of: Ints, settings: Floats, palettes: Floats) -> Ints:
    """Each shot's scene, from 0. The other arguments have a row for each sample.

    A shot with no sample, such as a black one, belongs to the scene before it.
    """
    seen, first = np.unique(shot_of, return_index=True)
    if not len(seen):
        return np.zeros(len(shots), int)
    looks = np.hstack([settings, np.sqrt(COLOUR_SAY) * palettes])
    looks = np.add.reduceat(looks, first) / np.diff([*first, len(shot_of)])[:, None]
    marked = np.diff(seen, prepend=0) > 1
    marked |= [shots[number].opens_with != "cut" for number in seen]
    price = NEW_SCENE * np.log(max(len(seen), FEWEST_SHOTS))
    starts = _starts(_without_inserts(looks), price * np.where(marked, AT_TRANSITION, 1))
    return np.searchsorted(seen[starts], np.arange(len(shots)), "right")


def _without_inserts(looks: Floats) -> Floats:
    """A shot between two that are alike, such as a flash or a cutaway, takes their look."""
    steps = np.square(np.diff(looks, axis=0)).sum(axis=1)
    across = np.square(looks[2:] - looks[:-2]).sum(axis=1)
    inserts = np.flatnonzero(across < INSERT * np.minimum(steps[1:], steps[:-1]))
    looks = looks.copy()
    looks[inserts + 1] = (looks[inserts] + looks[inserts + 2]) / 2
    return looks


def _starts(looks: Floats, prices: Floats) -> list[int]:
    """The rows, after the first, that begin runs with the least scatter plus price in all."""
    sums = np.vstack([np.zeros(looks.shape[1]), looks.cumsum(axis=0, dtype=float)])
    cost, start = np.zeros(len(sums)), np.zeros(len(sums), int)
    for end in range(1, len(sums)):
        begins = np.arange(max(end - LONGEST, 0), end)
        # The rest of the scatter, the sum of squared rows, is the same however they are parted.
        scatter = -np.square(sums[end] - sums[begins]).sum(axis=1) / (end - begins)
        costs = cost[begins] + prices[begins] + scatter
        cost[end], start[end] = costs.min(), begins[costs.argmin()]
    starts, end = [], len(looks)
    while end := int(start[end]):
        starts.append(end)
    return starts[::-1]
