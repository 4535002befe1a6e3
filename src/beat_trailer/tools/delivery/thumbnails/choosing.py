"""The frames of a cut that would make someone press play."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.media import Film
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.analysis.pictures import figures
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.qualities import degree
from beat_trailer.tools.analysis.pictures.wording import ALERT, STRIKING
from beat_trailer.tools.analysis.survey.stills import sharpness
from beat_trailer.tools.delivery.framing.heads import Head, heads_in
from beat_trailer.tools.delivery.framing.interest import Maps, detail_of, interest
from beat_trailer.tools.delivery.framing.looks import CUES_SIDE, MODEL_SIDE, see_once
from beat_trailer.tools.delivery.render.canvas import fitted
from beat_trailer.tools.delivery.render.stills import read_stills
from beat_trailer.tools.delivery.render.workers import looking_at

FRAMES, SECOND_LOOKS = 7, 2
"""How many frames of each clip are measured, and how many more of a finalist's the model sees."""
LEAD = 0.02
"""A `degree` that counts for 1."""
WEIGHTS = {"striking": 0.8, "face": 1.2, "alert": 0.8, "exposed": 1.0, "colour": 0.5, "sharp": 0.5}
ALIKE, ALIKE_COST = (0.75, 0.95), 2.0
"""Between these cosines, a still comes to pay this much for being like a better one."""
SECOND_FACE_COST = 0.4
"""For each close-up already chosen, so that the set is not all of one kind."""


@dataclass(frozen=True)
class Still:
    frame: int
    heads: list[Head]
    busy: Maps
    """What draws the eye, summing to 1."""
    grey: Maps
    """From 0 to 1."""
    feature: Floats
    measures: dict[str, float]

    @property
    def merit(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.measures.items())


def best_stills(cut: Cut, film: Film, count: int, cache: Cache) -> list[Still]:
    """From as many different clips, best first. They give away nothing that the cut does not."""

    def first(clip: Clip) -> Still:
        return _stills(cut, clip, film, slice(1), cache)[0]

    def best(clip: Clip) -> Still:
        more = _stills(cut, clip, film, slice(1, 1 + SECOND_LOOKS), cache)
        return max([seen[clip], *more], key=lambda still: still.merit)

    seen: dict[Clip, Still] = {}
    with stage("Choosing stills") as report:
        with looking_at(film, cut.clips, first) as found:
            for clip, still in zip(cut.clips, found, strict=True):
                seen[clip] = still
                report(len(seen) / (len(cut.clips) + SECOND_LOOKS * 2 * count))
        with looking_at(film, chosen := _varied(seen, 2 * count), best) as found:
            finalists = dict(zip(chosen, found, strict=True))
    return [finalists[clip] for clip in _varied(finalists, count)]


def _varied(stills: dict[Clip, Still], count: int) -> list[Clip]:
    chosen: list[Clip] = []

    def worth(clip: Clip) -> float:
        still, others = stills[clip], [stills[each] for each in chosen]
        likeness = max((still.feature @ other.feature for other in others), default=0)
        faces = still.measures["face"] * sum(other.measures["face"] for other in others)
        alike = float(np.interp(likeness, ALIKE, [0, 1]))
        return still.merit - ALIKE_COST * alike - SECOND_FACE_COST * faces

    while len(chosen) < count and (left := [clip for clip in stills if clip not in chosen]):
        chosen.append(max(left, key=worth))
    return chosen


def _stills(cut: Cut, clip: Clip, film: Film, ranks: slice, cache: Cache) -> list[Still]:
    """The clip's frames of these ranks, the sharpest first."""
    spread = np.linspace(clip.source_frame, clip.source_end - 1, FRAMES)
    numbers = np.unique(spread.round().astype(int)).tolist()
    images = read_stills(film, cut.picture, numbers, fitted(film, cut.picture, MODEL_SIDE))
    sharp = np.array([sharpness(image.convert("L")) for image in images])
    stills, embeddings = [], Embeddings(cache)
    for at in np.argsort(-sharp, kind="stable")[ranks]:
        key = (film, identity(film.path), cut.picture, numbers[at])
        parts, layout = see_once(images[at], key, cache)
        small = np.array(
            [images[at].resize(fitted(film, cut.picture, CUES_SIDE), Image.Resampling.BOX)]
        )
        busy = interest(small, small)[0] + 1e-9
        heads, feature = heads_in(parts, detail_of(small)[0], busy), figures.unpack(layout)[0][0]
        face = max((min(head.weight, 1) * head.facing for head in heads), default=0)
        measures = {
            "striking": float(degree(embeddings, feature, STRIKING)) / LEAD,
            "face": face,
            "alert": face * float(degree(embeddings, feature, ALERT)) / LEAD,
            "sharp": float(np.log(np.clip(sharp[at], 1, 12) / 12)),
            **_light(small[0]),
        }
        grey = small[0].mean(-1) / 255
        stills.append(Still(numbers[at], heads, busy / busy.sum(), grey, feature, measures))
    return stills


def _light(pixels: np.ndarray) -> dict[str, float]:
    """A thumbnail is small, and lies among bright ones."""
    shadows, middle, lights = np.percentile(pixels.mean(-1), [5, 50, 95]) / 255
    exposed = min(middle / 0.3, 1) + min((lights - shadows) / 0.6, 1)
    return {"exposed": float(exposed), "colour": min(float(np.ptp(pixels, axis=-1).mean()) / 60, 1)}
