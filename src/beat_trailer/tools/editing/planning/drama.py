"""What each sample of the film means to the story: who is in it, and what goes on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints, standardised
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import Moment, Story
from beat_trailer.tools.analysis.pictures import wording
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.editing.material import Services
from beat_trailer.tools.editing.planning.traits import Traits
from beat_trailer.tools.editing.presets import Quality

MAIN_CHARACTERS = 4
LOUD_MOMENT = 0.4
"""Added to a moment's strength if the film can be heard on it."""
NEAR_THE_END = 0.15
"""This last share of what may be shown leads into the ending."""
WHOLE_STORY = 70
"""Fewer samples than this are a scene or two, with no loss to tell and no ending to keep back."""


@dataclass(frozen=True)
class Drama:
    """The arrays have a value for each sample."""

    story: Story
    scene: Ints
    seen: Mapping[int, Floats]
    """By a character's id: 1 where they are in view."""
    qualities: dict[Quality, Floats]
    """Those of people and moments run from 0 to about 1, and the rest are standardised."""

    def fit(self, role: Mapping[Quality, float]) -> Floats:
        """How well each sample suits a role, which is a weight for some of the qualities."""
        return np.sum([weight * self.qualities[name] for name, weight in role.items()], axis=0)

    def showing(self, characters: Sequence[int]) -> Floats:
        """1 where any of these characters is in view."""
        known = (self.seen[each] for each in characters if each in self.seen)
        return np.max([np.zeros(len(self.scene)), *known], axis=0)


def read_drama(services: Services, samples: Samples, traits: Traits, story: Story) -> Drama:
    """With no characters, any face stands for the lead's, and whatever recurs for the cast."""
    shots = [story.shots[shot] for shot in samples.shot]
    seen = {each.id: np.zeros(len(shots)) for each in story.characters}
    main = story.characters[:MAIN_CHARACTERS]
    faces, moment = {each.id: np.zeros(len(shots)) for each in main}, np.zeros(len(shots))
    for index, (shot, frame) in enumerate(zip(shots, samples.frame, strict=True)):
        for each in shot.appearances:
            if each.first_frame <= frame < each.end_frame and each.character in seen:
                seen[each.character][index] = 1
                if each.character in faces:
                    faces[each.character][index] = each.face
        cell = range(samples.first[index], samples.end[index])
        moment[index] = max((weight_of(x) for x in shot.moments if x.frame in cell), default=0)

    scene, entrance = np.array([shot.scene for shot in shots]), np.zeros(len(shots))
    if main:
        face = faces[main[0].id]
        ranks = np.sqrt([each.screen_s / (main[0].screen_s + 1e-9) for each in main])
        in_view = np.array([seen[each.id] for each in main])
        cast, others = (ranks[:, None] * in_view).max(axis=0), in_view[1:].max(axis=0, initial=0)
        for row in in_view[1:]:
            entrance = np.maximum(entrance, row * (scene == scene[row.argmax()]))
    else:
        face, cast, others = traits.face.clip(0, 1), traits.central.clip(0, 1), 0 * moment
    tender, shaken, threat = (
        standardised(services.degree(samples, contrast))
        for contrast in (wording.TENDER, wording.SHAKEN, wording.THREAT)
    )
    qualities: dict[Quality, Floats] = {
        "striking": traits.striking,
        "wide": traits.wide,
        "tender": tender,
        "threat": threat,
        "action": standardised(np.array([shot.action for shot in shots])),
        "moment": moment,
        "cast": cast,
        "others": others,
        "entrance": entrance,
        "face": np.max([face, *faces.values()], axis=0),
        "lead's face": face,
        "reaction": face * (1 + 0.5 * shaken).clip(0),
    }
    return Drama(story, scene, seen, qualities)


def resolving(drama: Drama, samples: Samples, rules: Rules) -> Flags:
    """The samples just before the spoiler zone that would read as the story's happy end: calm
    ones that are tender, or show another main character."""
    if not rules.spoiler_share or len(samples.frame) < WHOLE_STORY:
        return np.zeros(len(samples.frame), bool)
    is_ = drama.qualities
    late = samples.frame > (1 - NEAR_THE_END) * samples.until_frame
    calm = (is_["action"] < 0) & (is_["threat"] < 1)
    return late & calm & ((is_["others"] > 0) | (is_["tender"] > 0))


def weight_of(moment: Moment) -> float:
    return moment.strength + LOUD_MOMENT * moment.loud
