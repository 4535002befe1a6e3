"""The film's index: made once from its samples, then read from the cache."""

import numpy as np

from beat_trailer.aligner.arrays import Floats, Ints
from beat_trailer.messages.base import Rate
from beat_trailer.messages.media import Box, Film
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import CLEAR_FACE, Appearance, Scale, ShotStory, Story
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.pictures import figures as layout
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.figures import Figures
from beat_trailer.tools.analysis.pictures.qualities import degree
from beat_trailer.tools.analysis.pictures.samples import sample_shots
from beat_trailer.tools.analysis.pictures.wording import INTENSE, WIDE
from beat_trailer.tools.analysis.story.cast import NOBODY, find_cast
from beat_trailer.tools.analysis.story.moments import action_of, find_moments, measure_activity
from beat_trailer.tools.analysis.story.scenes import find_scenes, palette
from beat_trailer.tools.analysis.story.summary import summarise
from beat_trailer.tools.analysis.story.voices import find_voices, with_voices
from beat_trailer.tools.analysis.survey.survey import Survey

VERSION = 7
HOW = "their looks in SigLIP 2's patch features"
CLEAR_FACE_AREA = 0.04
CREATURE_FACE = 0.22
"""This share of a creature counts as its face, which patches seldom show as one."""
FACE_NEARS, WIDE_LEAD = 1.2, 0.044
"""What a face's share of a side adds to a shot's nearness, and the `WIDE` degree that takes 1."""
MEDIUM = -0.15, 0.55
"""The nearness of a medium shot."""


def usual_end(credits_frame: int) -> int:
    """Where the spoiler zone begins unless a request moves it."""
    return round(credits_frame * (1 - Rules().spoiler_share))


def index_story(
    film: Film, survey: Survey, cache: Cache, credits_frame: int, until_frame: int
) -> Story:
    """The shots that begin before `until_frame`.

    Characters are numbered by the story before the usual spoiler zone, which is therefore always
    looked at.
    """
    early_end = usual_end(credits_frame)
    key = VERSION, layout.VERSION, survey.key, early_end, until_frame

    def make() -> Story:
        story = _index(survey, film.rate, Embeddings(cache), early_end, until_frame)
        return with_voices(story, find_voices(survey, film.rate)) if story.characters else story

    return cache.message("story", key, Story, make)


def _index(
    survey: Survey, rate: Rate, embeddings: Embeddings, early_end: int, until_frame: int
) -> Story:
    end = max(early_end, until_frame)
    shots = [shot for shot in survey.facts.shots if shot.first_frame < end]
    samples = sample_shots(survey, rate, embeddings, end)
    features, settings, figures = layout.unpack(embeddings.layouts(survey, samples.still.tolist()))
    with stage("Finding scenes and characters"):
        palettes = np.array([palette(survey.stills.image(each)) for each in samples.still])
        scenes = find_scenes(shots, samples.shot, settings, palettes)
        shot_of, frames = samples.shot[figures.still], (samples.end - samples.first)[figures.still]
        early = samples.first[figures.still] < early_end
        cast = find_cast(figures, frames, shot_of, scenes[shot_of], early, embeddings)
        activity, faces = measure_activity(survey, rate), _faces(figures)
        intense, wide = (degree(embeddings, features, each) for each in (INTENSE, WIDE))
        held = []
        for number, shot in enumerate(x for x in shots if x.first_frame < until_frame):
            cells = slice(*np.searchsorted(samples.shot, [number, number + 1]))
            own = np.arange(*np.searchsorted(shot_of, [number, number + 1]))
            appearances = [
                Appearance(
                    character=cast.who[at],
                    first_frame=samples.first[figures.still[at]],
                    end_frame=samples.end[figures.still[at]],
                    face=round(float(faces[at]), 2),
                )
                for at in own[cast.who[own] != NOBODY]
            ]
            held.append(
                ShotStory(
                    scene=scenes[number],
                    scale=_scale(figures, own, wide[cells]),
                    action=action_of(activity, shot, _mean(intense[cells])),
                    face=bool((faces[own] >= CLEAR_FACE).any()),
                    subject=_subject(figures, faces, own),
                    appearances=appearances,
                    moments=find_moments(activity, shot),
                )
            )
    return summarise(shots, held, rate, cast.looks, HOW)


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else 0.0


def _faces(figures: Figures) -> Floats:
    """Each figure's `Appearance.face`."""
    area = figures.face_area + CREATURE_FACE * figures.area * figures.creature
    return area / (area + CLEAR_FACE_AREA)


def _scale(figures: Figures, own: Ints, wide: Floats) -> Scale:
    """By the faces of the shot's `own` figures, and by how `wide` each of its stills looks."""
    largest = own[np.unique(figures.still[own], return_index=True)[1]]
    face = np.sqrt(figures.face_area[largest]).sum() / max(len(wide), 1)
    near = FACE_NEARS * face - _mean(wide) / WIDE_LEAD
    return "wide" if near < MEDIUM[0] else "close" if near > MEDIUM[1] else "medium"


def _subject(figures: Figures, faces: Floats, own: Ints) -> Box | None:
    if not len(own):
        return None
    main = own[(figures.area[own] * (1 + faces[own])).argmax()]
    by_head = faces[main] >= CLEAR_FACE and not figures.creature[main]
    box = figures.head_box[main] if by_head else figures.box[main]
    left, top, right, bottom = box.astype(float).round(2).tolist()
    return Box(left=left, top=top, width=round(right - left, 2), height=round(bottom - top, 2))
