"""What BEAT finds in a film, a track and this machine."""

from collections.abc import Mapping
from typing import Any

from beat_trailer.agents.doctor import diagnose
from beat_trailer.agents.model.client import Models
from beat_trailer.api.working import Place, absolute, working
from beat_trailer.messages.film import FilmFacts
from beat_trailer.messages.models import Check
from beat_trailer.messages.music import MusicFacts
from beat_trailer.messages.story import FilmIndex
from beat_trailer.progress import stage
from beat_trailer.settings import Settings
from beat_trailer.store.names import Names
from beat_trailer.tools.analysis.music.analysis import analyse_music
from beat_trailer.tools.analysis.pictures.credits import find_credits
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.story.index import index_story, usual_end
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.media.probe import probe_film, probe_sound


def shots(
    film: Place, *, audio_track: int | None = None, settings: Settings | None = None
) -> FilmFacts:
    with working(settings) as home:
        return survey_film(probe_film(absolute(film), audio_track, home.cache), home.cache).facts


def story(
    film: Place,
    *,
    spoilers: bool = False,
    names: Mapping[int, str] | None = None,
    audio_track: int | None = None,
    settings: Settings | None = None,
) -> FilmIndex:
    """A film's shots, scenes and characters, up to the spoiler zone unless `spoilers`.

    `names` gives characters names by their ids, for every run on this film. "" takes one away.
    """
    with working(settings) as home:
        probed, cache = probe_film(absolute(film), audio_track, home.cache), home.cache
        survey, rate = survey_film(probed, cache), probed.rate
        with stage("Finding the credits"):
            credits_frame = find_credits(survey, rate, Embeddings(cache))
        until_frame = credits_frame if spoilers else usual_end(credits_frame)
        found = index_story(probed, survey, cache, credits_frame, until_frame)
        given, digest = Names(home.settings.names_dir), cache.digest(probed.path)
        if names:
            given.give(digest, found, names)
        return FilmIndex(**dict(survey.facts), rate=rate, story=found.named(given.of(digest)))


def bars(music: Place, *, bpm: float | None = None, settings: Settings | None = None) -> MusicFacts:
    with working(settings) as home:
        return analyse_music(probe_sound(absolute(music), home.cache), home.cache, bpm).facts


def doctor(*, llm: Any = None, settings: Settings | None = None) -> list[Check]:
    """Check FFmpeg, the models, the device and each backend."""
    with working(settings) as home:
        return diagnose(home.settings, Models(home.settings, home.cache, llm))
