"""The film's index: its scenes, its characters, and what each shot holds.

Frames are film frames. A stretch runs from `first_frame` up to, but not including, `end_frame`.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeVar

from pydantic import Field

from beat_trailer.messages.base import Message, Rate
from beat_trailer.messages.film import FilmFacts
from beat_trailer.messages.media import Box

Scale = Literal["wide", "medium", "close"]
Register = Literal["low", "high"]
NUMBERED = re.compile(r"(?P<kind>character|scene) (?P<number>[0-9]{1,6})", re.IGNORECASE)
"""How a character or a scene is named as a subject. Both are counted from 1."""
CLEAR_FACE = 0.5
"""The `Appearance.face` from which a viewer would know the face again."""
SPEAKER_SHARE = 0.4
"""How much of a line a character's face must be seen for, to count as its speaker."""


class Moment(Message):
    """The frame at which something happens: a blow, a turn, a roar."""

    frame: int
    strength: float = Field(ge=0, le=1)
    """About 0.2 for a turn of the head, and near 1 for the film's biggest blows."""
    loud: bool
    """Whether the film's sound leaps there, and not with speech."""


class Stretch(Message):
    first_frame: int
    end_frame: int

    def overlap(self, frames: range | slice) -> int:
        return int(max(min(self.end_frame, frames.stop) - max(self.first_frame, frames.start), 0))


Some = TypeVar("Some", bound=Stretch)


class Voice(Stretch):
    """Speech whose pitch is plainly low or plainly high."""

    pitch: Register


class Appearance(Stretch):
    """A character in a stretch of one shot. A long take has several stretches."""

    character: int
    face: float = Field(ge=0, le=1)
    """0 where no face is seen, and 1 for a large, clear one."""


class ShotStory(Message):
    """What one shot holds."""

    scene: int
    """An index into `Story.scenes`."""
    scale: Scale
    action: float = Field(ge=0, le=1)
    """0 for a still, calm shot and 1 for a fight or a chase, from motion, sound and content."""
    face: bool
    """Whether anybody's face is clearly seen, a character's or not."""
    subject: Box | None = None
    """Where the main face or figure is, in shares of the picture inside any black bars."""
    appearances: list[Appearance] = []
    """In film order; within a stretch, the most prominent first."""
    moments: list[Moment] = []
    """In film order, and clear of the shot's transitions."""

    @property
    def characters(self) -> list[int]:
        return list(dict.fromkeys(each.character for each in self.appearances))


class Scene(Stretch):
    """A run of shots in one place and time. Both of its end shots are included."""

    first_shot: int
    last_shot: int
    characters: list[int] = []
    """The most seen first."""

    @property
    def shots(self) -> range:
        return range(self.first_shot, self.last_shot + 1)


class Character(Message):
    id: int
    """From 1, for the lead. It is the same however much of the film is indexed."""
    kind: Literal["face", "figure"]
    """A figure, such as a creature, is known by its whole look and not by a human face."""
    name: str = ""
    """What the user calls them, if anything."""
    looks_like: str = ""
    """A guess in a few words, and often a rough one: "a young woman", "a rabbit"."""
    voice: Register | None = None
    shots: list[int]
    face_shots: list[int]
    """The shots in which the face is clearly seen: for a figure, those that show it close."""
    screen_s: float
    portrait_frame: int
    """The frame that shows the character best."""

    @property
    def label(self) -> str:
        return self.name or f"character {self.id}, who looks like {self.looks_like}"


class GivenName(Message):
    name: str
    character: int
    frame: int
    """A frame that shows the character, by which the name finds them if their id has changed."""


class Story(Message):
    scenes: list[Scene]
    """In film order. They tile `shots`."""
    characters: list[Character]
    """The most seen first. A film may have none."""
    shots: list[ShotStory]
    """One for each of the survey's shots that begins before the frame asked for, by its number."""
    voices: list[Voice] = []
    """In film order."""
    how: str
    """What the characters were told apart by."""

    @property
    def lead(self) -> Character | None:
        return self.characters[0] if self.characters else None

    def character(self, number: int) -> Character | None:
        return next((each for each in self.characters if each.id == number), None)

    def appearances(self, frames: range | slice) -> list[Appearance]:
        """Those that overlap these frames, in film order."""
        return [
            each
            for scene in _during(self.scenes, frames)
            for shot in scene.shots
            for each in self.shots[shot].appearances
            if each.overlap(frames)
        ]

    def bearer(self, given: GivenName) -> int | None:
        """The character whom a name now belongs to."""
        there = [each.character for each in self.appearances(range(given.frame, given.frame + 1))]
        return given.character if given.character in there else next(iter(there), None)

    def named(self, given: Sequence[GivenName]) -> "Story":
        names = {self.bearer(each): each.name for each in given}
        named = [x.model_copy(update={"name": names.get(x.id, "")}) for x in self.characters]
        return self.model_copy(update={"characters": named})

    def pitch(self, frames: range | slice) -> Register | None:
        """Of the voice that is most heard in these frames, if that is plain."""
        heard: Counter[Register] = Counter()
        for voice in _during(self.voices, frames):
            heard[voice.pitch] += voice.overlap(frames)
        return max(heard, key=heard.__getitem__, default=None)

    def speaker(self, frames: range | slice) -> int | None:
        """The character who is seen speaking during a line's frames, or None if nobody is.

        It is the one whose face is most in view, of those whose voice it could be. Lips are not
        read, so a listener with a like voice is taken for the speaker.
        """
        pitch = self.pitch(frames)
        silent = {each.id for each in self.characters if pitch and each.voice not in (pitch, None)}
        seen: Counter[int] = Counter()
        weight: dict[int, float] = {}
        for each in self.appearances(frames):
            if each.face >= CLEAR_FACE and (who := each.character) not in silent:
                seen[who] += each.overlap(frames)
                weight[who] = weight.get(who, 0) + each.overlap(frames) * each.face
        best = max(weight, key=weight.__getitem__, default=None)
        enough = SPEAKER_SHARE * (frames.stop - frames.start)
        return best if best is not None and seen[best] >= enough else None


class FilmIndex(FilmFacts):
    """All that is known of a film without a track."""

    rate: Rate
    story: Story


def _during(stretches: list[Some], frames: range | slice) -> list[Some]:
    """Those that overlap the frames, of stretches that follow one another."""
    first = bisect_right(stretches, frames.start, key=lambda each: each.end_frame)
    return stretches[first : bisect_left(stretches, frames.stop, key=lambda each: each.first_frame)]
