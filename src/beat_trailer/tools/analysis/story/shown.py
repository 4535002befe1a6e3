"""Where a character or a scene is seen, in the terms in which any other subject is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.story import NUMBERED, Story
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.analysis.pictures.subjects import Match, Sighting

FACELESS = 0.7
"""The presence of a character whose face is not seen."""


@dataclass(frozen=True)
class Shown:
    """See `Services` for the contract of each method. None of them runs a model."""

    samples: Samples
    presence: Floats
    likely_shown: Flags
    """Every sample of a shot in which it is seen."""

    def sightings(self, stretches: Sequence[range]) -> list[Sighting]:
        found = []
        for stretch in stretches:
            cells = (self.samples.first < stretch.stop) & (stretch.start < self.samples.end)
            score, near = float(self.presence[cells].max(initial=0)), self.likely_shown[cells].any()
            found.append(Sighting(score, "shown" if score else "doubt" if near else "unseen"))
        return found

    def match(self, stretches: Sequence[range]) -> list[Match]:
        found = [
            Match(index, each.score, each.verdict == "shown")
            for index, each in enumerate(self.sightings(stretches))
            if each.verdict != "unseen"
        ]
        return sorted(found, key=lambda match: -match.score)

    def find_shots(self) -> list[Match]:
        best: dict[int, Match] = {}
        for at in np.argsort(-self.presence, kind="stable")[: (self.presence > 0).sum()].tolist():
            best.setdefault(self.samples.shot[at], Match(at, float(self.presence[at]), True))
        return list(best.values())


def numbered_subject(story: Callable[[int], Story], samples: Samples, subject: str) -> Shown | None:
    """Where "character 2" or "scene 5" is seen, or None for any other subject.

    `story` gives the film's story up to a frame. A number that it lacks is seen nowhere.
    """
    if not (said := NUMBERED.fullmatch(subject)):
        return None
    known, number = story(samples.until_frame), int(said["number"])
    presence = np.zeros(len(samples.still), np.float32)
    for at, shot in enumerate(samples.shot.tolist()):
        held = known.shots[shot]
        if said["kind"].lower() == "scene":
            presence[at] = held.scene == number - 1
            continue
        for each in held.appearances:
            if each.character == number and each.first_frame <= samples.frame[at] < each.end_frame:
                presence[at] = FACELESS + (1 - FACELESS) * each.face
    return Shown(samples, presence, np.isin(samples.shot, samples.shot[presence > 0]))
