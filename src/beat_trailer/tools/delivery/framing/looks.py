"""A few frames of a clip, and what the picture model sees in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from beat_trailer.aligner.arrays import Floats, unit
from beat_trailer.messages.media import Box, Film
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.analysis.pictures import figures
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.wording import KINDS, PARTS
from beat_trailer.tools.delivery.framing.interest import Maps, interest
from beat_trailer.tools.delivery.render.canvas import fitted
from beat_trailer.tools.delivery.render.stills import read_stills
from beat_trailer.tools.models.batches import in_batches
from beat_trailer.tools.models.device import choose_device
from beat_trailer.tools.models.siglip import Siglip

VERSION = 2
MODEL_SIDE, CUES_SIDE = 448, 160
"""The longer side of a still for the model, and for the cues that need none."""
MOMENTS = np.linspace(0, 1, 5)
"""How far through a clip it is looked at."""
LIT, MOST_LIFT = 0.33, 0.5
"""The median grey that a dark still is raised to, and the lowest power that does so."""
LONG_S = 2.5
"""The model sees every moment of a clip this long, and of a shorter one every other."""


@dataclass(frozen=True)
class Looks:
    frames: NDArray[np.uint8]
    """A small RGB frame for each of `MOMENTS`."""
    following: NDArray[np.uint8]
    """The frame next to each."""
    seen: NDArray[np.int64]
    """The moments that the model saw. `parts` and `layouts` have a row for each."""
    parts: Floats
    """The chance that each patch shows a face, hair and a body, a person's or a creature's."""
    layouts: Floats
    """For `figures.unpack`."""

    @cached_property
    def cues(self) -> Maps:
        """Taken with the shadows raised, or any lamp would outdo a figure in the dark."""
        curve = _lift(float(np.median(self.frames)))
        return interest(curve[self.frames], curve[self.following])


def look_at(film: Film, picture: Box, frames: slice, cache: Cache) -> Looks:
    """The looks at these frames of the film, taken once."""

    def build(folder: Path) -> None:
        count = frames.stop - frames.start
        at = np.rint(MOMENTS * max(count - 2, 0)).astype(int)
        numbers = frames.start + np.r_[at, np.minimum(at + 1, count - 1)]
        images = read_stills(film, picture, numbers.tolist(), fitted(film, picture, MODEL_SIDE))
        size, seconds = fitted(film, picture, CUES_SIDE), film.rate.seconds(count)
        small = np.array([image.resize(size, Image.Resampling.BOX) for image in images])
        seen = [0, 2, 4] if seconds < LONG_S else [0, 1, 2, 3, 4]
        parts, layouts = see([images[each] for each in seen], cache)
        now, following = np.split(small, 2)
        np.savez(
            folder / "looks.npz",
            frames=now,
            following=following,
            seen=seen,
            parts=parts,
            layouts=layouts,
        )

    key = (VERSION, figures.VERSION, film, identity(film.path), picture, frames)
    with np.load(cache.entry("looks", key, build) / "looks.npz") as arrays:
        return Looks(**arrays)


def see(images: Sequence[Image.Image], cache: Cache) -> tuple[Floats, Floats]:
    """`Looks.parts` and `Looks.layouts` of these stills."""
    phrases = Embeddings(cache).phrases
    kinds, parts = ([phrases(group) for group in groups] for groups in (KINDS, PARTS))
    maps, layouts = [], []
    rows = list(in_batches(Siglip().embed_patches, map(_lifted, images), choose_device().name))
    for image, features in zip(images, unit(np.array(rows)), strict=True):
        maps.append(figures.part_maps(features, kinds, parts))
        layouts.append(figures.pack(image, features, kinds, parts))
    return np.array(maps), np.array(layouts)


def see_once(image: Image.Image, key: object, cache: Cache) -> tuple[Floats, Floats]:
    """As `see`, for one still, which `key` names."""

    def build(folder: Path) -> None:
        np.savez(folder / "still.npz", *see([image], cache))

    with np.load(
        cache.entry("looks", (VERSION, figures.VERSION, key), build) / "still.npz"
    ) as seen:
        parts, layouts = seen.values()
    return parts[0], layouts[0]


def _lifted(image: Image.Image) -> Image.Image:
    """A dark still with its shadows raised, since the model finds nobody in them."""
    return image.point(_lift(float(np.median(np.asarray(image.convert("L"))))).tolist() * 3)


def _lift(median: float) -> NDArray[np.uint8]:
    """What each level becomes in a picture of this median grey."""
    power = max(np.log(LIT) / np.log(np.clip(median / 255, 0.01, LIT)), MOST_LIFT)
    return np.asarray(np.rint(255 * np.linspace(0, 1, 256) ** power), np.uint8)
