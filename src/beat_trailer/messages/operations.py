"""Every way to change a cut. Each docstring is the operation's description as a tool.

`id` names a clip, card, line, effect or cue of the cut. Times are seconds: of the film where the
field or the docstring says so, and otherwise of the trailer.
"""

from typing import Annotated, Literal

from pydantic import Field

from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.cut import Case, Transition
from beat_trailer.messages.outline import PartName
from beat_trailer.messages.rules import SoundPart, Stance

Seconds = Annotated[float, Field(gt=0, le=1800)]
Time = Annotated[float, Field(ge=0, le=1e6)]
Text = Annotated[str, Field(max_length=2000)]


class Place(Message):
    """Before or after the item `id`, at the time `at_s`, at the start, or last before the title."""

    where: Literal["before", "after", "at", "start", "end"]
    id: str | None = None
    at_s: Time | None = None


class Move(Message):
    """Move any item but the title. A clip takes along the line and the effect that it is in sync
    with. A swell ends at its place."""

    op: Literal["move"] = "move"
    id: str
    to: Place


class Swap(Message):
    """Exchange the places of two clips, two cards or two lines. Clips that are apart take each
    other's length, and a line that is in sync goes with its clip."""

    op: Literal["swap"] = "swap"
    id: str
    other: str


class Trim(Message):
    """Shorten any item but a line by the whole beats nearest to `by_s`, and by one at least.

    `edge` is the end that loses frames, and `other` the clip that gains the time. By default they
    are those that disturb the rest least.
    """

    op: Literal["trim"] = "trim"
    id: str
    by_s: Seconds
    edge: Literal["start", "end"] | None = None
    other: str | None = None


class Hold(Message):
    """Lengthen any item but a line by the whole beats nearest to `by_s`, and by one at least.

    `edge` is the end that gains frames, and `other` the clip that gives up the time. By default
    they are those that disturb the rest least.
    """

    op: Literal["hold"] = "hold"
    id: str
    by_s: Seconds
    edge: Literal["start", "end"] | None = None
    other: str | None = None


class Slip(Message):
    """Show a later part of a clip's shot in the same slot, or with a negative time an earlier."""

    op: Literal["slip"] = "slip"
    id: str
    by_s: Annotated[float, Field(ge=-1800, le=1800)]


class Insert(Message):
    """Add a clip that shows the moment `film_s` of the film, a quarter of the way in if its shot
    allows. By default it goes in story order. A clip that has the moment already is moved.

    `other` is the clip that gives up the time.
    """

    op: Literal["insert"] = "insert"
    film_s: Time
    to: Place | None = None
    seconds: Seconds | None = None
    lock: bool = False
    other: str | None = None


class Replace(Message):
    """Show the moment `film_s` of the film in a clip's slot, a quarter of the way in if its shot
    allows. Another clip that has the moment gives it up, and BEAT refills that slot."""

    op: Literal["replace"] = "replace"
    id: str
    film_s: Time


class Remove(Message):
    """Take out any item. A clip's shot is banned. BEAT chooses a shot for its slot, or a card's.

    With `join`, a clip's neighbours meet, and clips are held to make up the time: first
    `other`, if it is given.
    """

    op: Literal["remove"] = "remove"
    id: str
    because: Text = ""
    join: bool = False
    other: str | None = None


class RemoveRange(Message):
    """Take out all that the trailer shows and says in a range. The trailer keeps its length."""

    op: Literal["remove_range"] = "remove_range"
    during: Span


class Lock(Message):
    """Keep an item at its time and length, so that the rest must move around it. Through a new
    length or music range, it is only kept in the cut."""

    op: Literal["lock"] = "lock"
    id: str


class Unlock(Message):
    """Let a locked item change again."""

    op: Literal["unlock"] = "unlock"
    id: str


class SetTransition(Message):
    """Set how a clip opens, or with "fade out" have it end on a fade to black."""

    op: Literal["set_transition"] = "set_transition"
    id: str
    kind: Transition | Literal["fade out"]


class SetCrop(Message):
    """Fix a clip's crop in the vertical and square versions, or with null let it follow again."""

    op: Literal["set_crop"] = "set_crop"
    id: str
    centre: Annotated[float, Field(ge=0, le=1)] | None
    """From 0 at the picture's left to 1 at its right, or from top to bottom of an upright one."""


class AddBlack(Message):
    """Put a moment of black between two clips."""

    op: Literal["add_black"] = "add_black"
    to: Place
    seconds: Seconds = 0.5


class AddCard(Message):
    """Add a card of text. By default BEAT finds it a place after the present ones."""

    op: Literal["add_card"] = "add_card"
    text: Text
    to: Place | None = None
    seconds: Seconds | None = None
    over_picture: bool | None = None


class SetCard(Message):
    """Change a card's text, its case, or its size by a factor."""

    op: Literal["set_card"] = "set_card"
    id: str
    text: Text | None = None
    case: Case | None = None
    size_by: Annotated[float, Field(ge=0.25, le=4)] | None = None


class SetTitle(Message):
    """Set the title's text. Empty text removes the title card."""

    op: Literal["set_title"] = "set_title"
    text: Text


class SetSlate(Message):
    """Set the small print under the title, such as a date. Empty text removes it."""

    op: Literal["set_slate"] = "set_slate"
    text: Text


class SetTaglines(Message):
    """Put these cards in place of those before the title. With null, BEAT writes new ones."""

    op: Literal["set_taglines"] = "set_taglines"
    texts: Annotated[list[Text], Field(max_length=20)] | None


class SetCardStyle(Message):
    """Set the lettering of all cards: classic (white Roman), epic (gold), action (heavy steel),
    future (light, cold), modern (bold geometric), elegant (Garamond), dread (red) or playful."""

    op: Literal["set_card_style"] = "set_card_style"
    style: Text


class AddLine(Message):
    """Add the film's line that is spoken at `film_s`. By default BEAT finds it a quiet place.

    With `on_screen`, the film's own picture goes with it, where that fits.
    """

    op: Literal["add_line"] = "add_line"
    film_s: Time
    to: Place | None = None
    on_screen: bool = False


class ShowSpeaker(Message):
    """Put the film's own picture under a line, in sync."""

    op: Literal["show_speaker"] = "show_speaker"
    id: str


class FindLines(Message):
    """Have BEAT choose more lines: `count`, or as many as suit the trailer's length."""

    op: Literal["find_lines"] = "find_lines"
    count: Annotated[int, Field(ge=1, le=20)] | None = None


class NoDialogue(Message):
    """Remove every line, and add none later."""

    op: Literal["no_dialogue"] = "no_dialogue"


class SetLevel(Message):
    """Raise or lower a stem: all of it, `during` a range, or for the line, effect or cue `id`.

    "ducking" is the level of the music under speech. Hits and swells are among the effects.
    """

    op: Literal["set_level"] = "set_level"
    of: Literal["music", "dialogue", "effects", "ducking"]
    by_db: Annotated[float, Field(ge=-60, le=60)]
    id: str | None = None
    during: Span | None = None


class StopMusic(Message):
    """Silence the music during a range. It comes back on a beat, where it would have been."""

    op: Literal["stop_music"] = "stop_music"
    during: Span


class HearFilm(Message):
    """Play the film's own sound under a clip, in sync."""

    op: Literal["hear_film"] = "hear_film"
    id: str


class AddCue(Message):
    """Add a low hit (a boom) on a moment, a swell (a riser) into it, or a rise of the music from a
    low start up to it. "before" an item is its start. By default BEAT finds the moment.

    `seconds` is how long a hit rings or a swell grows. `by_db` is against the usual level: 4 is a
    big hit, and -4 a soft one or a lower start.
    """

    op: Literal["add_cue"] = "add_cue"
    kind: Literal["hit", "swell", "rise"]
    to: Place | None = None
    seconds: Annotated[float, Field(ge=0.3, le=10)] | None = None
    by_db: Annotated[float, Field(ge=-24, le=12)] = 0.0


class SetSound(Message):
    """Set how much BEAT adds to the sound, now and in later versions.

    "shape" is the music's low start, its drop for a line and its stop before the title. "effects"
    are the film's own sounds. "usual" also brings back what was removed.
    """

    op: Literal["set_sound"] = "set_sound"
    of: SoundPart | Literal["all"]
    amount: Literal["none", "less", "usual", "more"]


class SetMusicRange(Message):
    """Edit the music afresh from this part of the track. The clips follow the new beats."""

    op: Literal["set_music_range"] = "set_music_range"
    track: Span


class ReplaceMusic(Message):
    """Play the track's quietest or loudest bars during a range, or from a time of the track."""

    op: Literal["replace_music"] = "replace_music"
    during: Span
    source: Literal["quiet", "loud"] | Time


class Refill(Message):
    """Choose other shots, for a range or for all. What the user placed or locked stays."""

    op: Literal["refill"] = "refill"
    during: Span | None = None


class SetPart(Message):
    """Give a part of the outline other scenes or characters, and choose its clips again.

    `film_s` has a moment of each scene that it should draw on, in the order of showing.
    """

    op: Literal["set_part"] = "set_part"
    part: PartName
    film_s: list[Time] | None = None
    characters: list[Annotated[int, Field(ge=0)]] | None = None


class PlannedLine(Message):
    """The line that is spoken at `film_s`, with the film's own picture where that fits. Set
    `on_screen` to false for a voice-over."""

    film_s: Time
    on_screen: bool = True


class PlannedPart(Message):
    """About `seconds` of the trailer, drawn from `passages` of the film in this order. One of up to
    4 s names a shot. It opens on its `card`, if it has one, and then its `lines` are heard."""

    name: PartName
    seconds: Seconds
    passages: Annotated[list[Span], Field(min_length=1, max_length=24)]
    characters: list[Annotated[int, Field(ge=0)]] = []
    card: Text = ""
    lines: Annotated[list[PlannedLine], Field(max_length=12)] = []


class SetOutline(Message):
    """Recut the whole trailer to a new outline, with its lines and cards. Each part's name is used
    once at most. The music stays, as does what the user placed or locked."""

    op: Literal["set_outline"] = "set_outline"
    parts: Annotated[list[PlannedPart], Field(min_length=2)]


class SetPace(Message):
    """Cut faster, or with negative steps slower. One step is a third off each clip's length."""

    op: Literal["set_pace"] = "set_pace"
    steps: Annotated[float, Field(ge=-3, le=3)]
    during: Span | None = None


class SetMood(Message):
    """Favour shots that feel like this adjective, in place of those that least do."""

    op: Literal["set_mood"] = "set_mood"
    word: Text
    during: Span | None = None
    strength: Annotated[float, Field(gt=0, le=2)] = 1.0


class SetSubject(Message):
    """Show more, less or none of something that can be seen, named by a bare noun phrase.

    It may be "character 2" or "scene 5". The rule stands for later changes, until "any" lifts it.
    """

    op: Literal["set_subject"] = "set_subject"
    phrase: Text
    stance: Stance | Literal["any"]
    during: Span | None = None
    strength: Annotated[float, Field(gt=0, le=2)] = 1.0


class SetLength(Message):
    """Change the trailer's length and keep its cut, on a new edit of the music. A shorter one drops
    the weakest clips that are not locked, and a longer one gains clips, lines and cards.

    With `during`, only that range loses or gains, and it gains only clips.
    """

    op: Literal["set_length"] = "set_length"
    seconds: float
    during: Span | None = None


class KeepOut(Message):
    """Neither show nor play this range of the film."""

    op: Literal["keep_out"] = "keep_out"
    film: Span


class UseOnly(Message):
    """Keep to these ranges of the film, or with none to all of it. The spoiler zone still holds."""

    op: Literal["use_only"] = "use_only"
    film: list[Span]


class BanShot(Message):
    """Keep out the shot at the moment `film_s` of the film."""

    op: Literal["ban_shot"] = "ban_shot"
    film_s: Time


class SetSpoilerShare(Message):
    """Hide this share of the story, from its end."""

    op: Literal["set_spoiler_share"] = "set_spoiler_share"
    share: Annotated[float, Field(ge=0, lt=1)]


AnyOperation = (
    Move
    | Swap
    | Trim
    | Hold
    | Slip
    | Insert
    | Replace
    | Remove
    | RemoveRange
    | Lock
    | Unlock
    | SetTransition
    | SetCrop
    | AddBlack
    | AddCard
    | SetCard
    | SetTitle
    | SetSlate
    | SetTaglines
    | SetCardStyle
    | AddLine
    | ShowSpeaker
    | FindLines
    | NoDialogue
    | SetLevel
    | StopMusic
    | HearFilm
    | AddCue
    | SetSound
    | SetMusicRange
    | ReplaceMusic
    | Refill
    | SetPart
    | SetOutline
    | SetPace
    | SetMood
    | SetSubject
    | SetLength
    | KeepOut
    | UseOnly
    | BanShot
    | SetSpoilerShare
)
Operation = Annotated[AnyOperation, Field(discriminator="op")]
