"""The cut: the only source of truth for a version of the trailer. It is the cut file."""

import math
from collections.abc import Iterator
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from beat_trailer.messages.base import SAMPLE_RATE, Message, Rate, Span
from beat_trailer.messages.media import Box
from beat_trailer.messages.music import MusicPart, Step
from beat_trailer.messages.outline import Outline
from beat_trailer.messages.render import LoudnessPreset
from beat_trailer.messages.rules import Rules

ActName = Literal["opening", "set-up", "escalation", "climax", "title"]
Role = Literal["title", "tagline", "slate"]
Case = Literal["style", "upper", "lower", "typed"]
Transition = Literal["cut", "dissolve", "flash", "fade"]
Reason = Literal["chosen", "line", "request"]
"""BEAT chose it, it is the picture of a line, or the user asked for it as it is."""
CueKind = Literal["level", "stop", "rise", "hit", "swell"]
"""The music is changed by `gain_db`, is silent, or goes evenly from `gain_db` to its own level.
A low hit sounds at the cue's start, and a swell grows to its end."""

DEFAULT_STYLE = "classic"
MOST_GAIN_DB = 60


class Item(Message):
    """Anything in a cut that an operation can name."""

    id: str = Field("", pattern=r"^[\w-]{0,32}$")
    """Unique in the cut, and the same in every version. One left empty is given on reading."""
    locked: bool = False
    """A locked item keeps its place, its length and its content until it is unlocked."""
    reason: Reason = "request"


class Placed(Message):
    """Something on the picture's timeline."""

    at_frame: NonNegativeInt
    frames: PositiveInt

    @property
    def end_frame(self) -> int:
        return self.at_frame + self.frames

    def overlaps(self, other: "Placed") -> bool:
        return self.at_frame < other.end_frame and other.at_frame < self.end_frame


class Clip(Placed, Item):
    """A run of film frames. Where no clip lies, the picture is black."""

    source_frame: NonNegativeInt
    speed: float = Field(1.0, ge=0.25, le=1)
    """Below 1, frames are repeated to slow the picture down."""
    opens_with: Transition = "cut"
    """A dissolve is centred on the cut, and takes spare frames from both shots. A flash decays
    from white and a fade rises from black, both from the clip's first frame."""
    transition_frames: NonNegativeInt = 0
    fade_out_frames: NonNegativeInt = 0
    focus: float | None = Field(None, ge=0, le=1)
    """Where across the picture a 9:16 or 1:1 crop is centred. By default it finds the subject."""

    @property
    def source_end(self) -> int:
        return self.source_frame + math.ceil(self.frames * self.speed - 1e-6)

    @property
    def source_frames(self) -> slice:
        return slice(self.source_frame, self.source_end)

    @property
    def lead_frames(self) -> int:
        """How long before `at_frame` its dissolve begins."""
        return self.transition_frames // 2 if self.opens_with == "dissolve" else 0

    @property
    def opening_frames(self) -> int:
        """How long after `at_frame` its transition ends."""
        return 0 if self.opens_with == "cut" else self.transition_frames - self.lead_frames

    def source(self, rate: Rate) -> Span:
        return Span(start_s=rate.seconds(self.source_frame), end_s=rate.seconds(self.source_end))


class Card(Placed, Item):
    """Text over whatever the picture shows: a clip, or black."""

    text: str
    role: Role = "tagline"
    """A slate is the small print at the end, such as a date, with the logo. It sits under the
    title while the two share frames, and in the centre otherwise. Its text may be empty."""
    case: Case = "style"
    size: float = Field(1.0, ge=0.4, le=2.5)
    """Against the style's own. Text that would not fit is still shrunk."""
    image: str | None = None
    """A finished picture of this card, such as a generated one, shown in place of set type."""


class Heard(Item):
    """Something on the sound's timeline."""

    at_sample: NonNegativeInt
    samples: PositiveInt
    gain_db: float = Field(0.0, ge=-MOST_GAIN_DB, le=MOST_GAIN_DB)

    def placed(self, rate: Rate) -> Placed:
        """The nearest whole frames, and at least one."""
        at, end = (
            rate.frame(sample / SAMPLE_RATE)
            for sample in (self.at_sample, self.at_sample + self.samples)
        )
        return Placed(at_frame=at, frames=max(end - at, 1))


class FilmSound(Heard):
    """A stretch of the film's own sound. Its gain is added to the level that the mix gives it."""

    source_sample: NonNegativeInt
    featured: bool = False
    """Whether an effect has the film's score filtered out, and is as loud as the music. Otherwise
    it plays as it is, under the music."""

    @property
    def source(self) -> Span:
        start_s = self.source_sample / SAMPLE_RATE
        return Span(start_s=start_s, end_s=start_s + self.samples / SAMPLE_RATE)


class Line(FilmSound):
    """Speech. The music ducks under it."""

    text: str = ""
    duck_db: float = Field(0.0, ge=-MOST_GAIN_DB, le=MOST_GAIN_DB)
    """Added to the music's level under this line."""


class Cue(Heard):
    """A change to the music's level for a while, or a sound that BEAT makes."""

    kind: CueKind = "level"
    on: str = Field("", pattern=r"^[\w-]{0,32}$")
    """The name of an act or the id of an item, which the cue follows when that moves."""

    @property
    def is_sound(self) -> bool:
        """Whether it is heard in the effects stem, and leaves the music alone."""
        return self.kind in ("hit", "swell")


class Levels(Message):
    """Added to the whole of each stem, and to the music under every line."""

    music_db: float = Field(0.0, ge=-MOST_GAIN_DB, le=MOST_GAIN_DB)
    dialogue_db: float = Field(0.0, ge=-MOST_GAIN_DB, le=MOST_GAIN_DB)
    effects_db: float = Field(0.0, ge=-MOST_GAIN_DB, le=MOST_GAIN_DB)
    duck_db: float = Field(0.0, ge=-MOST_GAIN_DB, le=MOST_GAIN_DB)


class Act(Message):
    name: ActName
    at_frame: NonNegativeInt


class Gap(Placed):
    """Picture time that waits for the Aligner."""

    avoid: list[Span] = []
    """Film time that was just taken out, and must not come straight back."""
    one_clip: bool = False


class PlannedWords(Message):
    """A card's text, or the line that is spoken at `film_s`, with its place in an outline."""

    text: str = ""
    film_s: float | None = None
    on_screen: bool = False
    share: float = Field(ge=0, le=1)
    """Of the time before the music's last hit."""


class WordGaps(Message):
    """Lines and cards that wait for the Aligner to find, write and place them."""

    lines: NonNegativeInt = 0
    counted: bool = False
    """Whether the user gave that number. The usual amount is otherwise counted in exchanges."""
    cards: NonNegativeInt = 0
    texts: list[str] = []
    """The user's own cards."""
    style: bool = False
    """Whether the writer may choose the cards' style."""
    planned: list[PlannedWords] = []


class RunnerUp(Message):
    source_frame: int
    shot: int
    score: float
    """The clip's `total`, plus what the search's objective would gain with this in its place."""
    differs: dict[str, float] = {}
    """That gain in the two terms where it is lowest, and in the one where it is highest."""


class Score(Message):
    """What the search weighed for a clip, when it chose it. Release 0.1 kept only `terms`."""

    terms: dict[str, float]
    """What its picture is worth there, by name and whatever its length."""
    weight: float = 1.0
    """How many times `terms` count, for its length."""
    context: dict[str, float] = {}
    """The other terms, unless they are 0: its length, its price, and its share of what it costs
    together with other clips. Two clips of one search have half each."""
    runners_up: list[RunnerUp] = []

    @property
    def weighed(self) -> dict[str, float]:
        """Every term as it counts in the search's objective."""
        weighed = {name: self.weight * value for name, value in self.terms.items()}
        return weighed | {name: weighed.get(name, 0) + x for name, x in self.context.items()}

    @property
    def total(self) -> float:
        return sum(self.weighed.values())


class Search(Message):
    """One run of Bar-DP. Its clips' totals and `settled` sum to its `objective`."""

    objective: float
    settled: float = 0.0
    """The worth of the cuts between clips that it could not change."""
    clips: list[str]
    """The ids of those that it chose, some of which may have gone since."""
    attempt: NonNegativeInt = 0
    """How many stricter searches had found too little footage."""


class Cut(Message):
    """Picture time is frames at `rate`, which is the film's; sound time is samples at 48 kHz."""

    version: Literal[2] = 2
    film: str
    film_bytes: NonNegativeInt | None = None
    """The film's size when it was cut, which shows when another file has taken its place."""
    music: str
    audio_track: NonNegativeInt | None = None
    """Which of the film's audio tracks is heard, from 0; by default its main one."""
    dialogue_stem: str | None = None
    """A file in step with the film that lines are taken from in its place."""
    rate: Rate
    frames: PositiveInt
    picture: Box = Box()
    clips: list[Clip]
    cards: list[Card] = []
    card_style: str = DEFAULT_STYLE
    """A name from `tools.delivery.cards.styles.STYLES`."""
    font: str | None = None
    """A font file that takes the place of the style's own."""
    logo: str | None = None
    """An image for the slate."""
    music_parts: list[MusicPart]
    lines: list[Line] = []
    effects: list[FilmSound] = []
    """The film's own sounds on big hits. The music does not duck under them."""
    cues: list[Cue] = []
    designed: dict[str, str] = {}
    """The id of each cue that BEAT has added, by its purpose. One that the user has removed stays
    listed, so that it is not added again."""
    levels: Levels = Levels()
    acts: list[Act] = []
    loudness: LoudnessPreset = "web"
    """What a render or an export keeps to, unless it is told otherwise."""
    rules: Rules = Rules()
    outline: Outline | None = None
    """What the trailer tells, part by part. Cuts by the paper's preset or release 0.1 have none."""
    gaps: list[Gap] = []
    word_gaps: WordGaps = WordGaps()
    ids_given: NonNegativeInt = 0
    """The number in the last id that was given, so that none is given twice."""
    scores: dict[str, Score] = {}
    """By the clip's id."""
    searches: list[Search] = []
    """Those that chose its clips, the earliest first."""
    steps: list[Step] = []
    """The beat grid, from time zero up to the music's last hit."""

    def items(self) -> Iterator[Clip | Card | Line | FilmSound | Cue]:
        for each in (self.clips, self.cards, self.lines, self.effects, self.cues):
            yield from each

    @property
    def length_s(self) -> float:
        return self.rate.seconds(self.frames)

    @property
    def waits(self) -> bool:
        """Whether anything is left for the Aligner to choose."""
        return bool(self.gaps) or self.word_gaps != WordGaps()

    @property
    def mostly_gaps(self) -> bool:
        """As a first cut is until the Aligner has filled it."""
        return 2 * sum(gap.frames for gap in self.gaps) > self.hit_frame

    @property
    def title(self) -> Card | None:
        return next((card for card in self.cards if card.role == "title"), None)

    @property
    def taglines(self) -> list[Card]:
        return [card for card in self.cards if card.role == "tagline"]

    @property
    def words(self) -> list[Line | Card]:
        return [*self.lines, *self.cards]

    @property
    def hit_frame(self) -> int:
        """Where the music's last hit falls, which the title act begins on."""
        return next((act.at_frame for act in self.acts if act.name == "title"), self.frames)

    @property
    def title_sample(self) -> int | None:
        starts = (self.rate.sample(act.at_frame) for act in self.acts if act.name == "title")
        return next(starts, None)

    def place_of(self, item: Placed | Heard) -> Placed:
        if isinstance(item, Heard):
            return item.placed(self.rate)
        return Placed(at_frame=item.at_frame, frames=item.frames)

    def act_at(self, frame: int) -> ActName:
        return next((act.name for act in reversed(self.acts) if act.at_frame <= frame), "opening")

    def clip_before(self, clip: Clip) -> Clip | None:
        """The clip that ends where this one starts."""
        return next((other for other in self.clips if other.end_frame == clip.at_frame), None)

    def clip_after(self, clip: Clip) -> Clip | None:
        return next((other for other in self.clips if other.at_frame == clip.end_frame), None)

    def in_sync(self, clip: Clip, sound: FilmSound) -> bool:
        """Whether the clip shows the moment that the sound comes from, while it is heard."""
        rate = self.rate
        at_frame = rate.frame(sound.at_sample / SAMPLE_RATE)
        offset = rate.frame(sound.source_sample / SAMPLE_RATE) - at_frame
        matches = abs(clip.source_frame - clip.at_frame - offset) <= 1
        return matches and clip.overlaps(sound.placed(rate))

    def sources(self) -> list[Span]:
        """The film time that is seen or spoken."""
        return [clip.source(self.rate) for clip in self.clips] + [x.source for x in self.lines]
