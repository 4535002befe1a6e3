"""What editing by hand needs to know before anything is stored or rendered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from beat_trailer.api.working import working
from beat_trailer.errors import InputError
from beat_trailer.messages.brief import Analysis, Brief
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.dialogue import Script
from beat_trailer.messages.operations import Operation
from beat_trailer.messages.story import Story
from beat_trailer.progress import muted
from beat_trailer.settings import Settings
from beat_trailer.store.names import Names

if TYPE_CHECKING:
    from beat_trailer.tools.editing.material import Material

LONGEST_PREVIEW_S = 30.0


@dataclass(frozen=True)
class Trials:
    """Answers for the cuts of one film and track. None of them changes a run."""

    brief: Brief
    analysis: Analysis
    material: "Material"
    settings: Settings

    @classmethod
    def open(cls, brief: Brief, analysis: Analysis, settings: Settings) -> "Trials":
        from beat_trailer.tools.editing.services import open_material

        with working(settings) as home:
            return cls(brief, analysis, open_material(brief, analysis, home.cache), settings)

    def tried(self, cut: Cut, operations: Sequence[Operation]) -> Cut:
        """The cut as the Parser would leave it, with gaps. Raises `InputError` as that would."""
        from beat_trailer.tools.editing.operations.as_asked import apply_as_asked

        with working(self.settings), muted():
            return apply_as_asked(cut, operations, self.material, named=False)

    def slip_room(self, cut: Cut, clip: Clip) -> range:
        """The film frames that the clip can be slipped over."""
        from beat_trailer.tools.editing.operations.picture import slip_room

        with working(self.settings):
            return slip_room(cut, clip, self.material)

    def script(self, cut: Cut) -> Script:
        """The film's lines that the cut's rules do not hide."""
        from beat_trailer.tools.editing.guard import story_script

        with working(self.settings):
            return story_script(self.material, cut.rules)

    def story(self, cut: Cut, names: Mapping[int, str] | None = None) -> Story:
        """The scenes and characters before the cut's spoiler zone. `names` are given first, by the
        characters' ids, for every run on this film."""
        from beat_trailer.tools.editing.guard import story_end

        given, digest = Names(self.settings.names_dir), self.analysis.film_digest
        with working(self.settings):
            story = self.material.services.story(story_end(self.material, cut.rules))
        if names:
            given.give(digest, story, names)
        return story.named(given.of(digest))

    def preview(self, cut: Cut, frames: range, voice: bool = False) -> Path:
        """A small video of these film frames. With `voice`, its sound is that of a line."""
        from beat_trailer.tools.delivery.preview import preview
        from beat_trailer.tools.media.probe import probe_sound

        facts = self.material.facts
        most = facts.rate.frame(LONGEST_PREVIEW_S)
        if not (frames := range(facts.survey.facts.frames)[frames.start : frames.stop][:most]):
            raise InputError("The film has no such frames.")
        stem = cut.dialogue_stem if voice else None
        with working(self.settings) as home:
            sound = probe_sound(stem) if stem else facts.film.sound
            return preview(facts.film, cut.picture, frames, sound, home.cache)
