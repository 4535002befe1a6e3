"""Every weight of the search and every switch of the method, as BEAT's preset and the paper's."""

from dataclasses import dataclass, field, replace
from typing import Literal

from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import ActName
from beat_trailer.messages.outline import PartName

Quality = Literal[
    "striking",
    "wide",
    "tender",
    "threat",
    "action",
    "moment",
    "cast",
    "others",
    "entrance",
    "face",
    "lead's face",
    "reaction",
]
"""`cast` is any main character, and `others` any but the lead. An `entrance` is one of those in
their first scene, and `face` is any main character's."""
Role = dict[Quality, float]
RoleName = PartName | Literal["turn", "reaction"]


def _by_act(*weights: float) -> dict[ActName, float]:
    acts: tuple[ActName, ...] = ("opening", "set-up", "escalation", "climax", "title")
    return dict(zip(acts, weights, strict=True))


@dataclass(frozen=True)
class Tempo:
    """How long a clip lasts in a 60 s trailer. A shorter trailer cuts somewhat faster."""

    quiet_s: float = 4.2
    climax_s: float = 0.8
    by_music: float = 0.7
    """How far the music's energy decides between the two. The time gone decides the rest."""


@dataclass(frozen=True)
class Phrasing:
    """The rhythm of the cutting. Its costs are in squared octaves from a clip's wanted length."""

    tempo: Tempo = field(default_factory=lambda: Tempo(quiet_s=2.0, climax_s=1.1, by_music=0.4))
    """Of the clips in a run."""
    phrase_s: float = 9.0
    shortest_phrase_s: float = 3.5
    """A shorter stretch is only a run."""
    held_octaves: float = 0.85
    burst_octaves: float = -1.2
    burst_clips: dict[ActName, float] = field(default_factory=lambda: _by_act(0, 0, 2.5, 3.5, 0))
    reaction_s: float = 1.5
    """The clip that ends the outline's obstacle lasts at least this long."""
    shortest_told_s: float = 1.1
    """No clip of the wish, the obstacle or a conversation is shorter, if it can be helped."""
    last_image_s: float = 2.3
    shortest_last_image_s: float = 1.25
    """It may give beats to the clip before, for the sake of a better shot."""
    longest_s: float = 4.0
    stall: float = 6.0
    """The cost of a longer slot, which only slow music may have."""
    longest_told_s: float = 2.9
    """In the wish and the obstacle, few of the shots that tell them last longer than this."""
    longest_climax_s: float = 2.3
    least_spread: float = 0.57
    """Real trailers' median is 0.63, and a quarter of them are under 0.53."""
    most_alike: float = 0.36
    leeway: float = 0.025
    """By how much the finished cut may miss those two."""
    margin: float = 0.03
    """By how much slots must beat them if they are not fitted to the footage, and will be bent."""
    across_hit: float = 2.5
    weak_beat: dict[str, float] = field(
        default_factory=lambda: {"downbeat": 0.0, "half bar": 0.08, "beat": 0.22}
    )


def _roles() -> dict[RoleName, Role]:
    return {
        "hook": {"striking": 0.3, "wide": 0.6, "cast": 0.3, "action": -0.2},
        "who": {"lead's face": 1.0, "cast": 0.8, "action": -0.3},
        "want": {
            "tender": 0.5,
            "cast": 0.8,
            "others": 0.8,
            "entrance": 0.8,
            "moment": 0.3,
            "striking": 0.2,
        },
        "turn": {
            "threat": 0.6,
            "action": 0.3,
            "moment": 1.0,
            "cast": 0.3,
            "others": 0.6,
            "face": 0.3,
        },
        "obstacle": {
            "threat": 1.4,
            "tender": 0.5,
            "others": 1.8,
            "face": 1.5,
            "moment": 0.5,
        },
        "reaction": {"reaction": 2.5},
        "escalation": {"striking": 0.4, "cast": 1.0, "action": 0.2, "moment": 0.4, "wide": 0.2},
        "climax": {"action": 0.8, "threat": 0.4, "moment": 0.7, "striking": 0.3, "cast": 0.4},
        "last image": {"striking": 0.5, "threat": 0.9, "action": 0.3, "face": 0.6, "moment": 0.4},
    }


@dataclass(frozen=True)
class Telling:
    """How the outline is written, and how firmly the search keeps to it. Units are `Weights`'."""

    roles: dict[RoleName, Role] = field(default_factory=_roles)
    """What each part wants of a shot. The obstacle's last clip is the reaction to it, and
    `turn` is what its scene is found by."""
    shares: dict[PartName, float] = field(
        default_factory=lambda: {
            "hook": 0.8,
            "who": 1.6,
            "want": 2.8,
            "obstacle": 2.7,
            "escalation": 2.0,
        }
    )
    """Of the clips before the climax."""
    earliest_climax: float = 0.78
    plenty: float = 3.0
    """With less than this many times its length to choose from, a trailer goes through it all."""
    run_clips: float = 2.0
    climax_run_clips: float = 2.8
    off_centre: float = 8.0
    """Lost by a turn for the square of its distance from the middle of the footage."""
    misplaced_clip: float = 0.15
    misplaced_card: float = 0.45
    misplaced_stake: float = 2.0
    """The cost of a part that holds a line's picture, a card or a stake that belongs to another.
    A part also costs the square of how far it is from its share, over that share."""
    card_opens: float = 0.1
    """Earned in the same units by a part that begins with a card."""
    most_disorder: float = 0.37
    """How far the trailer may lower Kendall's tau by going back for action."""
    least_tau: float = 0.61
    """A first cut that falls below this is outlined again, allowing a third less disorder."""
    told_already: float = 2.5
    """Lost by a passage for the climax that lies among those of the parts before it. None is
    used that is this much worse than the best."""
    lateness: dict[PartName, float] = field(
        default_factory=lambda: {"hook": -2.0, "want": -0.8, "last image": 2.0}
    )
    """Earned by a passage at the end of those that a part can draw on."""
    far_worse: float = 1.6
    """A part leaves out a passage that is this much worse than its best."""
    shared: float = 1.0
    """Lost by a passage that another part draws on."""
    settled: float = 1.0
    """Earned, in telling who they are, by a passage that a line's picture there comes from."""
    too_short: float = 3.0
    """Lost by footage that cannot last out a part of one clip."""

    other_scene: float = 3.0
    """Lost by a take from none of its part's scenes. This and the next costs are doubled if
    the user chose them."""
    far_scene: float = 6.0
    """Lost as well, times the root of its distance from them as a share of the story."""
    behind: float = 4.0
    """How many times that distance counts for a take from before the scene that is due."""
    undone: float = 15.0
    """Lost after the obstacle by a take of what led up to it, a cause after its reaction. In a
    conversation it is lost by a take that a later part draws on."""
    interruption: float = 14.0
    """Lost between two lines of one conversation by a take from another scene."""
    spoiler: float = 25.0
    asked_spoiler: float = 5.0
    """Lost by a calm, late take that reads as the happy end. In a part that was asked for, it is
    less than leaving the part's scenes."""
    too_soon: float = 4.0
    """Lost in the escalation by a take from the scenes that are kept for the end."""
    excused: float = 0.8
    """The share of these costs that a subject is spared, if the user or a card has named it."""
    out_of_turn: float = 1.6
    """Lost by a take from its part's scenes for each clip that it comes early or late."""
    cast: float = 0.3
    asked_cast: float = 5.0
    """Earned by showing one of the part's characters, as BEAT or the user chose them."""
    lead: float = 7.0
    """Earned by the lead's face in the slot that introduces them."""
    line: float = 1.9
    """Earned under a line by its speaker or a listener."""
    named_in_line: float = 1.6
    """How many times that is earned by what the line names."""
    card: float = 6.0
    """Earned after a card by what it names."""
    run: float = 0.6
    """Lost by a cut to another scene."""
    stutter: float = 6.0
    """In place of `Weights.stutter`, since a run is always near to a jump cut."""
    order: float = 5.0
    """Lost by a cut that goes back across the whole story, where the outline does not."""
    reversal: float = 8.0
    """Lost by any cut back within a scene, or to the scene before: a reaction before its cause."""
    strictness: dict[PartName, float] = field(
        default_factory=lambda: {"climax": 0.15, "last image": 0.0}
    )
    """The share of those two that counts in a part, where it is not all."""
    conversation_order: float = 0.1
    """And between two lines of a conversation, whose listeners can be shown in any order."""


@dataclass(frozen=True)
class Weights:
    """In units of the alignment score's standard deviation. A term that weighs 0 is left out.

    The paper gives none of the defaults. They were set by eye on two short films.
    """

    energy: float = 0.45
    """The bar's energy times the take's motion, both centred (Eq. 10)."""
    importance: float = 0.35
    """Faces, what recurs in other scenes, and what is distinctive (Eq. 10)."""
    more: float = 10.0
    """Earned by a subject that was asked for."""
    less: float = 3.0
    """Lost by a subject that was asked against."""
    mood: float = 0.8
    other_variant: float = 9.0
    """Lost by footage that another variant uses."""
    murky: float = 0.4
    """Lost for each standard deviation that a take is darker, flatter or softer than the film."""
    unreadable: float = 1.3
    """Lost for each octave that a clip is shorter than its dark or flat picture takes to read, and
    steeply more as that nears a whole one. It is also lost for each halving of its clarity."""
    outline_asked: float = 0.3
    """The share of `more`, `less`, `mood` and `other_variant` that counts in choosing scenes."""
    motionless: float = 1.0
    talking: float = 2.0
    """Lost by speech that is seen and not heard."""
    story: dict[ActName, float] = field(default_factory=lambda: _by_act(1.5, 3, 2, 0.8, 0))
    """Lost by a take from the far end of the story from where the trailer has got to. This and
    `order` serve a cut with no outline."""
    order: dict[ActName, float] = field(default_factory=lambda: _by_act(2, 2.5, 1, 0, 0))
    """Lost by a cut that goes back across the whole story."""
    saved_for_last: float = 20.0
    """Lost by using the last image's take any earlier."""
    demand: float = 0.9
    """The share of its price that a take is charged. Below 1, a take in demand is still preferred
    to one that no step wants."""
    sameness: float = 0.7
    """Lost by any two takes of the trailer, for their similarity above `sameness_above`."""
    sameness_above: float = 0.15
    jump: float = 0.3
    """Lost by a cut between two takes that are less alike than nine pairs in ten (Eq. 6)."""
    stutter: float = 3.0
    """Lost by a cut between two takes, for their similarity above `stutter_above`."""
    stutter_above: float = 0.4
    pace: float = 2.2
    """Lost by a clip for each squared octave between its length and the wanted one."""
    phrase: float = 1.5
    """Earned by a clip that fills a slot of the phrasing exactly."""
    stricter_phrase: tuple[float, ...] = (1.5, 4.0, 12.0)
    """Earned as well in each further search, while a first cut comes out as a metronome. The last
    holds at once where the user asked for a pace."""
    off_downbeat: dict[str, float] = field(
        default_factory=lambda: {"downbeat": 0.0, "half bar": 0.25, "beat": 0.7}
    )
    accent: float = 0.3
    """Earned by cutting on a hard hit."""
    flash: float = 6.0
    """Lost by a clip that is too short for the scene that is due to be read."""
    stall: float = 15.0
    """Lost by a clip that outlasts both its slot and the phrasing's longest."""
    across_acts: float = 3.5
    """Lost by a clip that runs into the next act: less than a scrap of a clip before it would."""


@dataclass(frozen=True)
class Preset:
    weights: Weights = field(default_factory=Weights)
    phrasing: Phrasing | None = field(default_factory=Phrasing)
    telling: Telling | None = field(default_factory=Telling)
    objective: Literal["beat", "paper"] = "beat"
    """The paper's is Eq. 6 to 9 with their own constants, and none of the costs after `order`."""
    spoiler_share: float = 0.25
    spoilers_of: Literal["story", "file"] = "story"
    """What the share is taken from. In a whole file, the credits often use all of it up."""
    energy: Literal["edit", "track", "flat"] = "edit"
    """A bar's energy: against the bars that the trailer plays, against the track's, or none."""
    elastic: bool = True
    """Whether Bar-DP chooses the clips' lengths. Otherwise each bar takes its best unused take."""
    guards_text: bool = True
    cards: bool = True
    transitions: bool = True
    sound: bool = True
    """Whether the music is shaped, and hits, swells and the film's own sounds are added."""
    critic: bool = True

    def story_end(self, frames: int, credits_frame: int, spoiler_share: float) -> int:
        """The first frame of the spoiler zone, or of the credits if there is no such zone."""
        whole = frames if self.spoilers_of == "file" else credits_frame
        return min(round(whole * (1 - spoiler_share)), credits_frame)


DEFAULT = Preset()
PAPER = Preset(
    weights=Weights(murky=0, unreadable=0, motionless=0, talking=0, story=_by_act(0, 0, 0, 0, 0)),
    phrasing=None,
    telling=None,
    objective="paper",
    spoiler_share=0.15,
    spoilers_of="file",
    energy="track",
    sound=False,
)


def preset_for(brief: Brief) -> Preset:
    """The brief's preset, less the parts that it switches off for the paper's Table 5."""
    preset, off = PAPER if brief.preset == "paper" else DEFAULT, brief.without
    if "guard" in off:
        weights = replace(preset.weights, importance=0)
        preset = replace(preset, weights=weights, spoiler_share=0, guards_text=False)
    return replace(
        preset,
        energy="flat" if "music-analyzer" in off else preset.energy,
        elastic="bar-dp" not in off,
        phrasing=None if "bar-dp" in off else preset.phrasing,
        cards="cards" not in off,
        transitions="transitions" not in off,
        critic="critic" not in off,
    )
