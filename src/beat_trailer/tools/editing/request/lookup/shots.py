"""Finding clips and the film's shots by a description of what they show."""

import re
from collections.abc import Sequence

import numpy as np

from beat_trailer.messages.cut import Clip
from beat_trailer.tools.analysis.pictures.subjects import Match
from beat_trailer.tools.analysis.pictures.wording import RIVALS
from beat_trailer.tools.editing.guard import story_samples, usable_frames
from beat_trailer.tools.editing.references import character_meant, scenes_meant
from beat_trailer.tools.editing.request.context import Declined, Scope
from beat_trailer.tools.editing.sightings import stretches

FRAMING = re.compile(
    r"^(?:(?:the|a|an|any|some|that|those|these|nice|good|great|lovely|of|shots?|clips?|we|see"
    r"|first) )+"
    r"|(?: (?:shots?|clips?|scenes?|footage|stuff|bits?|in it|in them|on screen))+$",
    re.IGNORECASE,
)
MOST_OFFERED = 5
TOSS_UP = 0.006
PERSON = re.compile(
    r"\b(man|woman|girl|boy|guy|lady|kid|child|villain|killer|hero|heroine|character|actor|actress"
    r"|father|mother|son|daughter|wife|husband|chap|her|him|she|he)$",
    re.IGNORECASE,
)


def bare(description: str) -> str:
    """Without the words around it that only say that it is a shot."""
    return FRAMING.sub("", description.strip()).lower() or description.lower()


def phrase_for(scope: Scope, description: str, is_scene: bool = False) -> str:
    """What to ask the services for: a character or a scene by its number, or else the words."""
    words, rules = bare(description), scope.cut.rules
    scenes = scenes_meant(scope.material, rules, f"{words} scene" if is_scene else words)
    meant = next(iter(scenes), None) or character_meant(scope.material, rules, words)
    return meant.phrase if meant else words


def is_person(description: str) -> bool:
    return bool(PERSON.search(bare(description)))


def clips_like(
    scope: Scope, description: str, among: Sequence[Clip]
) -> tuple[list[Clip], list[Clip]]:
    """Those that clearly show it and those that might, each the likeliest first."""
    found = _matches(scope, description, among)
    return [among[m.index] for m in found if m.sure], [among[m.index] for m in found if not m.sure]


def is_a_toss_up(scope: Scope, description: str, among: Sequence[Clip]) -> bool:
    """Whether a description with enough detail to mean one clip fits the best two equally."""
    scores = [match.score for match in _matches(scope, description, among)]
    words = bare(description).split()
    detailed = sum(len(word) > 3 for word in words) > 2 or any(w.endswith("ing") for w in words)
    return detailed and len(scores) > 1 and 0 < scores[0] - scores[1] < TOSS_UP


def _matches(scope: Scope, description: str, among: Sequence[Clip]) -> list[Match]:
    material = scope.material
    samples = story_samples(material, scope.cut.rules)
    return (
        material.services.match(samples, stretches(among), phrase_for(scope, description))
        if among
        else []
    )


def shots_like(scope: Scope, description: str) -> tuple[list[float], list[float]]:
    """A moment of each shot of the story that clearly shows it, and of each that might."""
    material, cut = scope.material, scope.cut
    samples = story_samples(material, cut.rules)
    found = (
        material.services.find_shots(samples, phrase_for(scope, description))
        if len(samples.still)
        else []
    )
    sure, perhaps = (
        [cut.rate.seconds(int(samples.frame[m.index])) for m in found if m.sure == wanted]
        for wanted in (True, False)
    )
    return sure, perhaps


def new_shots(scope: Scope, description: str) -> list[float]:
    """Moments that could become a new clip of this, best first. Shots in the cut come last."""
    facts, cut = scope.material.facts, scope.cut
    sure, perhaps = shots_like(scope, description)
    usable = usable_frames(scope.material, cut.rules)
    used = {facts.shot_at(clip.source_frame) for clip in cut.clips}

    def rank(at_s: float) -> tuple[bool, bool, bool]:
        frame = cut.rate.frame(at_s)
        return facts.shot_at(frame) in used, at_s not in sure, bool(facts.speech[frame])

    moments = [at_s for at_s in (*sure, *perhaps) if usable[cut.rate.frame(at_s)]]
    if not moments:
        raise Declined(
            f'No shot that may be used seems to show "{description}". Give its time in the film, '
            "or other words for it."
        )
    # A shot that only might show it does not outrank several that do and are in use.
    best = sorted(moments, key=rank)
    if best[0] not in sure and len(sure) == 1:
        best.sort(key=lambda at_s: at_s not in sure)
    return best[:MOST_OFFERED]


def things_in(scope: Scope, frame: int) -> list[str]:
    """The everyday things that the film's shot at this frame most looks like, if any."""
    material = scope.material
    samples = story_samples(material, scope.cut.rules)
    own = np.flatnonzero(samples.shot == material.facts.shot_at(frame))
    if not len(own):
        return []
    nearest = own[abs(samples.frame[own] - frame).argmin()]
    seen = {thing: material.services.presence(samples, thing)[nearest] for thing in RIVALS}
    return sorted((thing for thing in seen if seen[thing] > 0), key=lambda thing: -seen[thing])
