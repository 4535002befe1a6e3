"""Finding a subject, or what a description points at, in stretches of a film.

Scores are differences of cosines, built on `subject_lead`. docs/subjects.md says how well the
bars hold.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints, softmax, unit
from beat_trailer.messages.base import Rate
from beat_trailer.messages.media import Film
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.qualities import CLEARLY_SEEN, subject_lead
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.analysis.pictures.views import view_features
from beat_trailer.tools.analysis.pictures.wording import showing
from beat_trailer.tools.analysis.survey.survey import Survey

# Whether a subject is anywhere in the picture.
IN_VIEW_RANK = 10
"""It need only outdo all but this many everyday things, as it may be a small part of the view."""
IN_VIEW_USUAL = 0.6
"""How much of the film's median lead is taken off: some words suit all of a film a little."""
SCENE_S, SCENE_SAMPLES = 10.0, 16
"""A sample's say in a scene falls to 1/e over this time. This many are heard on each side."""
SCENE_SHARE, SAMPLE_SCENE_SHARE = 0.3, 0.5
"""The scene's share of a stretch's score and of a sample's: a close-up hardly shows the snow."""
SHOWN, DOUBT, LIKELY = 0.025, 0.018, 0.002

# Whether a description is what the picture is of.
REGION_SHARE = 0.6
"""The best region's share of a view's lead. The rest is the whole view's."""
DESCRIBED_USUAL = 0.3
FILM_SHARE = 0.3
"""How much of the best sample's lead is added: a chance likeness is seldom seen twice."""
STRETCH_BARS, SAMPLE_BARS = (0.032, 0.044), (0.020, 0.037)
"""The leads at which a match is plausible, and sure."""
HINTED = 0.018
"""The best stretch is plausible from here, and sure where any other would be plausible."""
LEAD_SHARE = 0.25
EQUAL = 0.013
"""A match that is further than this behind the best is not sure."""


@dataclass(frozen=True)
class Sighting:
    score: float
    verdict: Literal["shown", "doubt", "unseen"]


@dataclass(frozen=True)
class Match:
    index: int
    score: float
    sure: bool
    """It clearly shows what was described, and about as well as any other."""


def sightings(
    film: Film,
    survey: Survey,
    embeddings: Embeddings,
    samples: Samples,
    stretches: Sequence[range],
    subject: str,
) -> list[Sighting]:
    """Whether each stretch of film frames shows the subject, however small.

    It leans to "shown", which about one stretch in ten gets wrongly, and "unseen" is no proof of
    absence. A verdict does not depend on which other stretches are asked about.
    """
    views = view_features(film, survey, embeddings, stretches)
    own = np.array([subject_lead(embeddings, each, subject, IN_VIEW_RANK).max() for each in views])
    leads = _sample_leads(embeddings, samples, subject, IN_VIEW_RANK)
    middles = np.array([stretch[len(stretch) // 2] for stretch in stretches], int)
    scores = _in_scene(own, middles, leads, samples, film.rate, SCENE_SHARE)
    return [
        Sighting(score, "shown" if score > SHOWN else "doubt" if score > DOUBT else "unseen")
        for score in scores.tolist()
    ]


def likely_shown(embeddings: Embeddings, samples: Samples, rate: Rate, subject: str) -> Flags:
    """The samples that new choices should stay away from. It embeds no picture.

    They are those that hint at the subject, and any one that lies between two such.
    """
    leads = _sample_leads(embeddings, samples, subject, IN_VIEW_RANK)
    hinted = _in_scene(leads, samples.frame, leads, samples, rate, SAMPLE_SCENE_SHARE) > LIKELY
    hinted = np.pad(hinted | (_sample_leads(embeddings, samples, subject) > CLEARLY_SEEN), 1)
    return hinted[1:-1] | hinted[:-2] & hinted[2:]


def match_description(
    film: Film,
    survey: Survey,
    embeddings: Embeddings,
    samples: Samples,
    stretches: Sequence[range],
    description: str,
) -> list[Match]:
    """The stretches that the description could mean, best first. None, if none is plausible.

    The lead over everyday things says whether it is there at all. The plain cosine is the better
    at telling like stretches apart, and mostly decides their order.
    """

    def pooled(regions: Floats) -> float:
        each = REGION_SHARE * regions.max(axis=1) + (1 - REGION_SHARE) * regions[:, 0]
        return (each.max() + each.mean()) / 2

    views = view_features(film, survey, embeddings, stretches)
    leads = np.array([pooled(subject_lead(embeddings, each, description)) for each in views])
    if len(in_film := _sample_leads(embeddings, samples, description)):
        leads += FILM_SHARE * in_film.max() - DESCRIBED_USUAL * np.median(in_film)
    wordings = [showing(description), description, f"a photo of {description}."]
    text = unit(embeddings.phrases(wordings).mean(axis=0))
    scores = LEAD_SHARE * leads + (1 - LEAD_SHARE) * np.array([pooled(v @ text) for v in views])
    plausible, sure = STRETCH_BARS
    best = scores.max(initial=-1)
    is_sure = (leads > np.where(scores == best, plausible, sure)) & (scores > best - EQUAL)
    is_plausible = leads > np.where(scores == best, HINTED, plausible)
    order = np.argsort(-scores).tolist()
    return [Match(at, float(scores[at]), bool(is_sure[at])) for at in order if is_plausible[at]]


def find_shots(embeddings: Embeddings, samples: Samples, description: str) -> list[Match]:
    """The samples that the description could mean, best first, and at most one for each shot.

    It embeds no picture.
    """
    if not len(leads := _sample_leads(embeddings, samples, description)):
        return []
    best: dict[int, Match] = {}
    for match in _ranked(leads - DESCRIBED_USUAL * np.median(leads), *SAMPLE_BARS):
        best.setdefault(samples.shot[match.index], match)
    return list(best.values())


def _sample_leads(embeddings: Embeddings, samples: Samples, subject: str, rank: int = 3) -> Floats:
    if not len(samples.still):
        return np.zeros(0)
    return subject_lead(embeddings, samples.features, subject, rank)


def _in_scene(
    own: Floats, frames: Ints, leads: Floats, samples: Samples, rate: Rate, share: float
) -> Floats:
    """The `own` leads at these frames, mixed with the samples' `leads` around them."""
    if not len(leads):
        return own
    near = np.searchsorted(samples.frame, frames)[:, None] + np.arange(
        -SCENE_SAMPLES, SCENE_SAMPLES
    )
    inside = near.clip(0, len(leads) - 1)
    distance = abs(samples.frame[inside] - frames[:, None]) / rate.frame(SCENE_S)
    say = softmax(np.where(near == inside, -distance, -np.inf), axis=1)
    scene = (say * leads[inside]).sum(axis=1)
    return (1 - share) * own + share * scene - IN_VIEW_USUAL * np.median(leads)


def _ranked(scores: Floats, plausible: float, sure: float) -> list[Match]:
    sure = max(sure, scores.max(initial=0) - EQUAL)
    return [
        Match(at, float(scores[at]), bool(scores[at] > sure))
        for at in np.argsort(-scores).tolist()
        if scores[at] > plausible
    ]
