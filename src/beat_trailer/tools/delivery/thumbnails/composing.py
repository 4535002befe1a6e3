"""A still cropped to a thumbnail, with the title where it hides least."""

import math
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from beat_trailer.messages.cut import Cut
from beat_trailer.messages.media import Box, Film
from beat_trailer.store.cache import Cache
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.cards.draw import read_image
from beat_trailer.tools.delivery.cards.layout import card_file, design_of
from beat_trailer.tools.delivery.framing.interest import Maps
from beat_trailer.tools.delivery.render.stills import read_stills
from beat_trailer.tools.delivery.thumbnails.choosing import Still

SIZE = (1280, 720)
"""Turned on its side for an upright film."""
CROPS = 21
HEAD_MARGIN = 0.3
"""Hair and chin reach this share of a face's box beyond it."""
HIDING, HIDING_A_HEAD = 0.8, 5.0
"""What the title pays to cover what draws the eye, against 1 for cropping that away."""
GLARE = 0.5
"""What it pays for lying on white."""
SHADOW = 200
"""How many pixels of its canvas the title's shadow may reach."""
SHADE = 0.33
"""The grey that the picture is brought down to behind the title."""


class Place(NamedTuple):
    """For the title: the centre and the size of its room, in shares of the thumbnail."""

    across: float
    down: float
    width: float
    height: float
    cost: float


class Title(NamedTuple):
    image: Image.Image
    """With its shadow."""
    width: float
    """Of the letters alone, as a share of the thumbnail, as is `height`."""
    height: float


PLACES = (
    Place(0.26, 0.5, 0.42, 0.4, 0.0),
    Place(0.74, 0.5, 0.42, 0.4, 0.0),
    Place(0.26, 0.76, 0.42, 0.26, 0.04),
    Place(0.26, 0.22, 0.42, 0.26, 0.05),
    Place(0.74, 0.22, 0.42, 0.26, 0.05),
    Place(0.74, 0.7, 0.42, 0.26, 0.04),
    Place(0.5, 0.79, 0.62, 0.2, 0.0),
    Place(0.5, 0.19, 0.62, 0.2, 0.04),
)
"""None is in the lower right corner, where players show the running time."""


def composed(still: Still, cut: Cut, film: Film, cache: Cache) -> list[Image.Image]:
    """The thumbnail, and if the cut has a title, the same with that on it."""
    aspect = film.width * cut.picture.width / (film.height * cut.picture.height)
    size = SIZE if aspect >= 1 else (SIZE[1], SIZE[0])
    ratio = size[0] / size[1] / aspect
    width, height = min(ratio, 1), min(1 / ratio, 1)
    crops = [
        Box(left=along * (1 - width), top=along * (1 - height), width=width, height=height)
        for along in np.linspace(0, 1, CROPS).tolist()
    ]
    titles = {place: _title(cut, place, size, cache) for place in PLACES} if cut.title else {}
    heads = _heads(still)

    def cost(choice: tuple[Box, Place]) -> float:
        crop, place = choice
        lost = 2 - _within(still.busy, crop) - _within(heads, crop) + _off_centre(still, crop)
        if not titles:
            return lost
        under = _under(titles[place], place, crop)
        hidden = HIDING * _within(still.busy, under) + HIDING_A_HEAD * _within(heads, under)
        return lost + hidden + GLARE * max(_behind(still, under) - SHADE, 0) + place.cost

    crop, place = min(product(crops, PLACES), key=cost)
    whole = cut.picture
    part = Box(
        left=whole.left + crop.left * whole.width,
        top=whole.top + crop.top * whole.height,
        width=crop.width * whole.width,
        height=crop.height * whole.height,
    )
    (plain,) = read_stills(film, part, [still.frame], size)
    plain = plain.filter(ImageFilter.UnsharpMask(2, 50, 2))
    if not titles:
        return [plain]
    behind = _behind(still, _under(titles[place], place, crop))
    return [plain, _titled(plain, titles[place], place, behind)]


def _title(cut: Cut, place: Place, size: Size, cache: Cache) -> Title:
    """The title in the trailer's lettering, as large as the place holds."""
    assert cut.title
    # Set as under a title, it has no pool of shade. A narrow room's canvas breaks it into lines.
    design = replace(design_of(cut.title, cut), under_title=True, size=1.0)
    canvas = (1400, 2400) if place.width < 0.5 else (2560, 1440)
    image = read_image(card_file(design, canvas, cache))
    ink = image.getchannel("A").point(lambda alpha: 255 * (alpha > 220)).getbbox()
    left, top, right, bottom = ink or (0, 0, *canvas)
    width, height = (right - left) / size[0], (bottom - top) / size[1]
    scale = min(place.width / width, place.height / height)
    image = image.crop((left - SHADOW, top - SHADOW, right + SHADOW, bottom + SHADOW))
    return Title(
        ImageOps.scale(image, scale, Image.Resampling.LANCZOS), width * scale, height * scale
    )


def _titled(plain: Image.Image, title: Title, place: Place, behind: float) -> Image.Image:
    """The picture darkens toward the title's side, as far as the grey `behind` it needs."""
    across, down = (np.linspace(-0.5, 0.5, side) for side in plain.size)
    if place.across == 0.5:
        toward, reach = down[:, None] * np.sign(place.down - 0.5), abs(place.down - 0.5)
    else:
        toward, reach = across[None] * np.sign(place.across - 0.5), abs(place.across - 0.5)
    depth = np.clip(1 - SHADE / max(behind, SHADE), 0, 0.55)
    shade = 1 - depth * np.sin(np.clip((toward - reach) / 0.45 + 1, 0, 1) * np.pi / 2) ** 2
    image = Image.fromarray((np.asarray(plain) * shade[..., None]).round().astype(np.uint8))
    left = round(place.across * plain.width - title.image.width / 2)
    top = round(place.down * plain.height - title.image.height / 2)
    image.paste(title.image, (left, top), title.image)
    return image


def _heads(still: Still) -> Maps:
    """Where the heads are, each by its weight. It sums to 1 if there is a large one."""
    found, sides = np.zeros_like(still.busy), np.array(still.busy.shape[::-1])
    for head in still.heads:
        margin = HEAD_MARGIN * (head.high - head.low)
        left, top = np.floor((head.low - margin).clip(0) * sides).astype(int)
        right, bottom = np.ceil((head.high + margin) * sides).astype(int)
        found[top:bottom, left:right] += head.weight**2 / found[top:bottom, left:right].size
    return found / max(found.sum(), 0.25)


def _off_centre(still: Still, crop: Box) -> float:
    """Nothing while the main head, or what draws the eye, is between the thirds or about."""
    rows, columns = (np.linspace(0, 1, side) for side in still.busy.shape)
    centre = np.array([still.busy.sum(0) @ columns, still.busy.sum(1) @ rows])
    if still.heads and still.heads[0].weight > 0.3:
        centre = still.heads[0].centre
    inside = (centre - [crop.left, crop.top]) / [crop.width, crop.height]
    return float(2 * (np.abs(inside - 0.5) - 0.2).clip(0).sum() + 0.05 * abs(inside[0] - 0.5))


def _under(title: Title, place: Place, crop: Box) -> Box:
    """The part of the picture that the title covers."""
    _, width, height = title
    return Box(
        left=crop.left + (place.across - width / 2) * crop.width,
        top=crop.top + (place.down - height / 2) * crop.height,
        width=width * crop.width,
        height=height * crop.height,
    )


def _behind(still: Still, box: Box) -> float:
    """The grey of the lighter things there."""
    return float(np.percentile(_part(still.grey, box), 80))


def _within(mass: Maps, box: Box) -> float:
    return float(_part(mass, box).sum())


def _part(values: Maps, box: Box) -> Maps:
    rows, columns = values.shape
    top, left = int(box.top * rows), int(box.left * columns)
    return values[top:, left:][: math.ceil(box.height * rows), : math.ceil(box.width * columns)]
