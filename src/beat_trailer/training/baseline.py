"""The training-free scorer of `beat make`, asked the questions that MuVA is asked."""

from collections.abc import Iterator, Sequence

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.media import Film, Sound
from beat_trailer.messages.music import Bar, Beat, MusicEdit
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.music.analysis import analyse_music
from beat_trailer.tools.analysis.pictures.credits import find_credits
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.editing.grid import with_music
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.planning.plan import Plan, make_plan
from beat_trailer.tools.editing.planning.scoring import free_scores
from beat_trailer.tools.editing.planning.traits import read_traits
from beat_trailer.tools.editing.services import ModelServices


def training_free_scores(
    film: Film, sound: Sound, passages: Sequence[Flags], cache: Cache
) -> Iterator[Floats]:
    """Each passage's bars by the story's samples, with the passage as a trailer's whole music."""
    survey, embeddings = survey_film(film, cache), Embeddings(cache)
    credits_frame = find_credits(survey, film.rate, embeddings)
    facts = Facts(film, survey, credits_frame, analyse_music(sound, cache))
    services = ModelServices(facts, Brief(film=film.path, music=sound.path), embeddings)
    traits = read_traits(services, services.samples(credits_frame))
    for passage in passages:
        bars = [facts.music.facts.bars[number] for number in np.flatnonzero(passage)]
        plan = _plain_plan(bars, Material(facts, services))
        bar_of_step = [step.bar for step in plan.steps]
        yield free_scores(plan, traits)[np.searchsorted(bar_of_step, range(len(bars)), "right") - 1]


def _plain_plan(bars: list[Bar], material: Material) -> Plan:
    """A step for each bar, with no request, line or card."""
    start_s, rate = bars[0].start_s, material.facts.rate
    beats = [
        Beat(at_s=bar.start_s - start_s, bar=n, in_bar=0, source_bar=n, energy=bar.energy, accent=0)
        for n, bar in enumerate(bars)
    ]
    edit = MusicEdit(parts=[], beats=beats, last_hit_s=bars[-1].end_s - start_s)
    frames = rate.frame(edit.last_hit_s)
    cut = Cut(film="", music="", rate=rate, frames=frames, clips=[], music_parts=[])
    return make_plan(with_music(cut, edit, material))
