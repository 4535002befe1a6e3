"""What BEAT finds in a film, a track and this machine."""

from typing import Any

from beat_trailer.agents.doctor import diagnose
from beat_trailer.agents.model.client import Models
from beat_trailer.api.working import Place, absolute, working
from beat_trailer.messages.film import FilmFacts
from beat_trailer.messages.models import Check
from beat_trailer.messages.music import MusicFacts
from beat_trailer.settings import Settings
from beat_trailer.tools.analysis.music.analysis import analyse_music
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.media.probe import probe_film, probe_sound


def shots(
    film: Place, *, audio_track: int | None = None, settings: Settings | None = None
) -> FilmFacts:
    with working(settings) as home:
        return survey_film(probe_film(absolute(film), audio_track), home.cache).facts


def bars(music: Place, *, bpm: float | None = None, settings: Settings | None = None) -> MusicFacts:
    with working(settings) as home:
        return analyse_music(probe_sound(absolute(music)), home.cache, bpm).facts


def doctor(*, llm: Any = None, settings: Settings | None = None) -> list[Check]:
    """Check FFmpeg, the models, the device and each backend."""
    with working(settings) as home:
        return diagnose(home.settings, Models(home.settings, home.cache, llm))
