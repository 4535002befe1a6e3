"""Which character or scene a user's words mean: "her", "the lead", a name, "the market scene".

What is found has a `phrase`, such as "character 2", that every subject service takes.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import NUMBERED, Character, Story
from beat_trailer.tools.analysis.pictures.wording import MEN, WOMEN
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.material import Material

LEAD = re.compile(
    r"lead|hero|heroine|protagonist|(lead|leading|main|central) (character|actor|actress|role)"
)
PRONOUNS = {"her": WOMEN, "she": WOMEN, "him": MEN, "he": MEN}
ARTICLE = re.compile(r"^(the|our|that|this) ")
SCENE = re.compile(r"(?:scene|sequence) (?:in|at|on|with|where|of) (.+)|(.+) (?:scene|sequence)s?")
ORDINALS = {"first": 0, "opening": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4}
PERHAPS, RIVAL_SHARE = 0.3, 0.6
"""An unsure match's vote for its scene, and a rival scene's share of the most votes."""


@dataclass(frozen=True)
class Reference:
    phrase: str
    """For `Subject.phrase` and the subject services."""
    label: str
    """For the user."""
    shots: list[int]
    spans: list[Span]
    """Film time, in order."""


def character_meant(material: Material, rules: Rules, words: str) -> Reference | None:
    """The character with this name, number, pronoun or role. None if the words are none of these.

    Raises `InputError` if they are, but the film has no such character.
    """
    story = material.services.story(story_end(material, rules))
    if not (character := _character(story, words)):
        return None
    seen = [each for shot in character.shots for each in story.shots[shot].appearances]
    spans = [
        material.facts.span(each.first_frame, each.end_frame)
        for each in seen
        if each.character == character.id
    ]
    return Reference(f"character {character.id}", character.label, character.shots, spans)


def scenes_meant(material: Material, rules: Rules, words: str) -> list[Reference]:
    """The scenes that "scene 5", "the first scene" or "the market scene" could be, best first.

    Empty if the words name no scene, or nothing fits them. Raises `InputError` for a number that
    is no scene's.
    """
    until, text = story_end(material, rules), _bare(words)
    story = material.services.story(until)
    if (said := NUMBERED.fullmatch(text)) and said["kind"] == "scene":
        if not 1 <= (number := int(said["number"])) <= len(story.scenes):
            raise InputError(
                f"There is no scene {number}: {len(story.scenes)} may be used, and beat shots "
                "lists them."
            )
        found = [number - 1]
    elif not (said := SCENE.fullmatch(text)):
        found = []
    elif (about := said[1] or said[2]) in ORDINALS:
        found = list(range(len(story.scenes))[ORDINALS[about] :][:1])
    else:
        found = _scenes_showing(material, story, until, about)
    references = []
    for index in found:
        scene, name = story.scenes[index], f"scene {index + 1}"
        span = material.facts.span(scene.first_frame, scene.end_frame)
        references.append(Reference(name, name, list(scene.shots), [span]))
    return references


def _character(story: Story, words: str) -> Character | None:
    text = _bare(words)
    for each in story.characters:
        if each.name and _bare(each.name) == text:
            return each
    if (said := NUMBERED.fullmatch(text)) and said["kind"] == "character":
        found = story.character(int(said["number"]))
    elif text in PRONOUNS:
        # A creature may be either.
        people = [each for each in story.characters if each.looks_like in PRONOUNS[text]]
        found = story.lead if story.lead and story.lead.kind == "figure" else None
        found = people[0] if people else found
    elif LEAD.fullmatch(text):
        found = story.lead
    else:
        return None
    if not found:
        known = "; ".join(each.label for each in story.characters) or "none"
        raise InputError(f'No character that was found fits "{words}". They are: {known}.')
    return found


def _scenes_showing(material: Material, story: Story, until_frame: int, about: str) -> list[int]:
    samples, votes = material.services.samples(until_frame), defaultdict[int, float](float)
    character = _character(story, about)
    subject = f"character {character.id}" if character else _bare(about)
    for match in material.services.find_shots(samples, subject) if len(samples.still) else []:
        votes[story.shots[samples.shot[match.index]].scene] += 1 if match.sure else PERHAPS
    ranked = sorted(votes, key=lambda scene: -votes[scene])
    return [scene for scene in ranked if votes[scene] >= RIVAL_SHARE * votes[ranked[0]]]


def _bare(words: str) -> str:
    return ARTICLE.sub("", " ".join(words.casefold().split()))
