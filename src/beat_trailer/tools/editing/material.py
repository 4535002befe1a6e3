"""What a cut is made from: facts that are already known, and services that may run a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.base import Rate, Span
from beat_trailer.messages.dialogue import Script
from beat_trailer.messages.film import shot_at
from beat_trailer.messages.media import Film
from beat_trailer.messages.story import Story
from beat_trailer.tools.analysis.dialogue.effects import Audition
from beat_trailer.tools.analysis.music.analysis import MusicAnalysis
from beat_trailer.tools.analysis.pictures.samples import Samples, lit_frames
from beat_trailer.tools.analysis.pictures.subjects import Match, Sighting
from beat_trailer.tools.analysis.pictures.wording import Contrast
from beat_trailer.tools.analysis.survey.survey import Survey
from beat_trailer.tools.editing.presets import DEFAULT, Preset

EDGE_FRAMES = 2
"""Clips stay this far inside their shots, in case a boundary is a frame off."""


@dataclass(frozen=True)
class Facts:
    """The analysed film and track. The arrays of flags have a value for each frame of the film."""

    film: Film
    survey: Survey
    credits_frame: int
    """Where the story ends: the film's length if it has no credits."""
    music: MusicAnalysis

    @property
    def rate(self) -> Rate:
        return self.film.rate

    @property
    def length_s(self) -> float:
        return self.rate.seconds(self.survey.facts.frames)

    @cached_property
    def clear(self) -> Flags:
        """Inside a shot, and clear of its transitions."""
        clear = np.zeros(self.survey.facts.frames, bool)
        for shot in self.survey.facts.shots:
            end = shot.clear_last_frame + 1 - EDGE_FRAMES
            clear[shot.clear_first_frame + EDGE_FRAMES : max(end, 0)] = True
        return _read_only(clear)

    @cached_property
    def lit(self) -> Flags:
        return _read_only(lit_frames(self.survey))

    @cached_property
    def speech(self) -> Flags:
        return _read_only(self.flags(self.survey.facts.speech))

    def span(self, first_frame: int, end_frame: int) -> Span:
        return Span(start_s=self.rate.seconds(first_frame), end_s=self.rate.seconds(end_frame))

    def frames(self, span: Span) -> slice:
        return slice(max(self.rate.frame(span.start_s), 0), max(self.rate.frame(span.end_s), 0))

    def flags(self, spans: Sequence[Span]) -> Flags:
        flags = np.zeros(self.survey.facts.frames, bool)
        for span in spans:
            flags[self.frames(span)] = True
        return flags

    def shot_at(self, frame: int) -> int:
        return shot_at(self.survey.facts.shots, frame)

    def in_shot(self, first_frame: int, end_frame: int, reach_s: float) -> tuple[int, int]:
        """These frames widened each way, but no further than their shot."""
        shot = self.survey.facts.shots[self.shot_at((first_frame + end_frame) // 2)]
        reach = self.rate.frame(reach_s)
        first, end = max(first_frame - reach, shot.first_frame), end_frame + reach
        return first, min(end, shot.last_frame + 1)


class Services(Protocol):
    """Questions about the film that a model answers. The same question gets the same answer.

    A subject or a description may be a character or a scene of the story: "character 2".
    """

    @property
    def scorer(self) -> str:
        """The name of what `alignment` scores with."""

    def samples(self, until_frame: int) -> Samples:
        """The stills that stand for the shots before this frame, with their features."""

    def story(self, until_frame: int) -> Story:
        """The scenes, characters and moments of the shots that begin before this frame."""

    def text_ranges(self, until_frame: int) -> list[range] | None:
        """The frames with burnt-in text. None if most have it, as in a screener with a timecode."""

    def degree(self, samples: Samples, contrast: Contrast) -> Floats:
        """How much more like the quality than like its opposite each sample is."""

    def presence(self, samples: Samples, subject: str) -> Floats:
        """From 0 where a sample does not show the subject to 1 where it clearly does."""

    def likely_shown(self, samples: Samples, subject: str) -> Flags:
        """The samples that a new clip should stay away from, to keep the subject out."""

    def sightings(
        self, samples: Samples, stretches: Sequence[range], subject: str
    ) -> list[Sighting]:
        """Whether each stretch of film frames shows the subject, judged on its own frames."""

    def match(self, samples: Samples, stretches: Sequence[range], description: str) -> list[Match]:
        """The stretches that the description could mean, best first."""

    def find_shots(self, samples: Samples, description: str) -> list[Match]:
        """The samples that the description could mean, best first and one for each shot."""

    def script(self, until_s: float, kept_out: Sequence[Span]) -> Script:
        """The whole lines that end before `until_s`, outside what is kept out."""

    def alignment(self, samples: Samples, source_bars: list[int]) -> Floats | None:
        """A trained MuVA's scores, bars by samples, or None if there is no MuVA."""

    def audition(self, span: Span) -> Audition:
        """What this stretch of the film's sound holds. The film must have sound."""


@dataclass(frozen=True)
class Material:
    facts: Facts
    services: Services
    preset: Preset = DEFAULT


def _read_only(flags: Flags) -> Flags:
    flags.flags.writeable = False
    return flags
