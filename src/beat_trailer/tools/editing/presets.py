"""Every weight of the search and every switch of the method, as BEAT's preset and the paper's."""

from dataclasses import dataclass, field, replace
from typing import Literal

from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import ActName


def _by_act(*weights: float) -> dict[ActName, float]:
    acts: tuple[ActName, ...] = ("opening", "set-up", "escalation", "climax", "title")
    return dict(zip(acts, weights, strict=True))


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
    other_variant: float = 5.0
    """Lost by footage that another variant uses."""
    murky: float = 0.4
    """Lost for each standard deviation that a take is darker, flatter or softer than the film."""
    motionless: float = 1.0
    talking: float = 2.0
    """Lost by speech that is seen and not heard."""
    story: dict[ActName, float] = field(default_factory=lambda: _by_act(1.5, 3, 2, 0.8, 0))
    """Lost by a take from the far end of the story from where the trailer has got to."""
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
    off_downbeat: dict[str, float] = field(
        default_factory=lambda: {"downbeat": 0.0, "half bar": 0.25, "beat": 0.7}
    )
    accent: float = 0.3
    """Earned by cutting on a hard hit."""
    across_acts: float = 3.5
    """Lost by a clip that runs into the next act: less than a scrap of a clip before it would."""


@dataclass(frozen=True)
class Preset:
    weights: Weights = field(default_factory=Weights)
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


DEFAULT = Preset()
PAPER = Preset(
    weights=Weights(murky=0, motionless=0, talking=0, story=_by_act(0, 0, 0, 0, 0)),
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
        cards="cards" not in off,
        transitions="transitions" not in off,
        critic="critic" not in off,
    )
