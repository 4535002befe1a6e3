"""The services of a run, answered by its models through the cache."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.base import Span
from beat_trailer.messages.brief import Analysis, Brief
from beat_trailer.messages.dialogue import Script
from beat_trailer.messages.story import GivenName, Story
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.dialogue.effects import Audition, audition
from beat_trailer.tools.analysis.dialogue.script import find_lines
from beat_trailer.tools.analysis.encoders import AUDIO_ENCODERS, embeddings_for, music_for
from beat_trailer.tools.analysis.pictures import qualities, subjects
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.samples import Samples, sample_shots
from beat_trailer.tools.analysis.pictures.subjects import Match, Sighting
from beat_trailer.tools.analysis.pictures.text import text_ranges
from beat_trailer.tools.analysis.pictures.wording import Contrast
from beat_trailer.tools.analysis.story.index import index_story
from beat_trailer.tools.analysis.story.shown import numbered_subject
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.editing.material import Facts, Material
from beat_trailer.tools.editing.presets import preset_for
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.models.clap import clap_features
from beat_trailer.tools.models.muva import muva_scores

TRAINING_FREE = "the training-free scorer"
MOSTLY = 0.7


@dataclass(frozen=True)
class ModelServices:
    """See `Services` for each method's contract."""

    facts: Facts
    brief: Brief
    embeddings: Embeddings
    names: Sequence[GivenName] = ()
    _samples: dict[int, Samples] = field(default_factory=dict)
    _stories: dict[int, Story] = field(default_factory=dict)
    _text: dict[int, list[range] | None] = field(default_factory=dict)
    _scripts: dict[tuple[object, ...], Script] = field(default_factory=dict)

    @property
    def scorer(self) -> str:
        return f"MuVA ({Path(self.brief.aligner).name})" if self.brief.aligner else TRAINING_FREE

    def samples(self, until_frame: int) -> Samples:
        if until_frame not in self._samples:
            survey, rate = self.facts.survey, self.facts.rate
            self._samples[until_frame] = sample_shots(survey, rate, self.embeddings, until_frame)
        return self._samples[until_frame]

    def story(self, until_frame: int) -> Story:
        if until_frame not in self._stories:
            facts, cache = self.facts, self.embeddings.cache
            self._stories[until_frame] = index_story(
                facts.film, facts.survey, cache, facts.credits_frame, until_frame
            ).named(self.names)
        return self._stories[until_frame]

    def text_ranges(self, until_frame: int) -> list[range] | None:
        if until_frame not in self._text:
            facts, samples = self.facts, self.samples(until_frame)
            if not len(samples.still):
                return []
            mostly = qualities.has_text(self.embeddings, samples.features).mean() >= MOSTLY
            self._text[until_frame] = (
                None if mostly else text_ranges(facts.survey, facts.rate, self.embeddings, samples)
            )
        return self._text[until_frame]

    def degree(self, samples: Samples, contrast: Contrast) -> Floats:
        return qualities.degree(self.embeddings, samples.features, contrast)

    def presence(self, samples: Samples, subject: str) -> Floats:
        if shown := numbered_subject(self.story, samples, subject):
            return shown.presence
        return qualities.presence(self.embeddings, samples.features, subject)

    def likely_shown(self, samples: Samples, subject: str) -> Flags:
        if shown := numbered_subject(self.story, samples, subject):
            return shown.likely_shown
        return subjects.likely_shown(self.embeddings, samples, self.facts.rate, subject)

    def sightings(
        self, samples: Samples, stretches: Sequence[range], subject: str
    ) -> list[Sighting]:
        if shown := numbered_subject(self.story, samples, subject):
            return shown.sightings(stretches)
        film, survey = self.facts.film, self.facts.survey
        return subjects.sightings(film, survey, self.embeddings, samples, stretches, subject)

    def match(self, samples: Samples, stretches: Sequence[range], description: str) -> list[Match]:
        if shown := numbered_subject(self.story, samples, description):
            return shown.match(stretches)
        film, survey = self.facts.film, self.facts.survey
        return subjects.match_description(
            film, survey, self.embeddings, samples, stretches, description
        )

    def find_shots(self, samples: Samples, description: str) -> list[Match]:
        if shown := numbered_subject(self.story, samples, description):
            return shown.find_shots()
        return subjects.find_shots(self.embeddings, samples, description)

    def script(self, until_s: float, kept_out: Sequence[Span]) -> Script:
        brief, cache, key = self.brief, self.embeddings.cache, (until_s, *kept_out)
        if key not in self._scripts:
            self._scripts[key] = find_lines(
                self.facts.film,
                self.facts.survey,
                until_s,
                cache,
                Path(brief.subtitles) if brief.subtitles else None,
                probe_sound(brief.dialogue_stem, cache) if brief.dialogue_stem else None,
                kept_out,
            )
        return self._scripts[key]

    def alignment(self, samples: Samples, source_bars: list[int]) -> Floats | None:
        brief, music = self.brief, self.facts.music
        if not brief.aligner:
            return None
        bars = music.bar_features[source_bars]
        if brief.audio_encoder == "clap":
            spans: list[Span] = [music.facts.bars[bar] for bar in source_bars]
            bars = clap_features(probe_sound(brief.music), spans, self.embeddings.cache)
        encoders = AUDIO_ENCODERS[brief.audio_encoder], self.embeddings.encoder.name
        return muva_scores(Path(brief.aligner), *encoders, bars, samples.features)

    def audition(self, span: Span) -> Audition:
        assert self.facts.film.sound
        return audition(self.facts.film.sound, span, self.embeddings.cache)


def open_material(
    brief: Brief, analysis: Analysis, cache: Cache, names: Sequence[GivenName] = ()
) -> Material:
    """The arrays behind the Analyzer's message, analysed again if the cache has lost them."""
    facts = Facts(
        film=analysis.film,
        survey=survey_film(analysis.film, cache),
        credits_frame=analysis.credits_frame,
        music=music_for(brief, analysis.music, cache),
    )
    services = ModelServices(facts, brief, embeddings_for(brief, cache), names)
    return Material(facts, services, preset_for(brief))
