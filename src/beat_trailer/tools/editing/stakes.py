"""What is at stake for the lead, as far as the film's pictures and lines bear it out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import Character
from beat_trailer.tools.analysis.dialogue.sentences import plain
from beat_trailer.tools.analysis.pictures.wording import MEN, WOMEN
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.drama import MAIN_CHARACTERS, WHOLE_STORY
from beat_trailer.tools.editing.planning.footage import Footage, read_footage
from beat_trailer.tools.editing.planning.turn import find_turn

TENDER, FEWEST_TENDER = 1.0, 2
"""Someone is dear to the lead who shares this many stills with them that are this tender."""
PRESENT, ABSENT = 0.15, 0.06
"""The shares of the stills that show someone who is part of the story, and someone who is not."""
PERIL = 1.0
"""In standard deviations, the threat and the action of a still that shows the lead in danger."""
PURSUITS = {
    "search": r"(i'm|i am|we're|we are|i've been|we've been) searching|(my|our|your) search",
    "quest": r"(my|our|your|this|a \w+) quest",
    "hunt": r"(i'm|i am|we're|we are) hunting|(my|our|your) hunt",
    "mission": r"(my|our|your|this) mission",
    "escape": r"(i|we) (must|have to|need to) (escape|get out of)",
    "rescue": r"(i|we) (must|have to|need to) (rescue|save) (him|her|them|my|our)",
    "revenge": r"(i want|my|our) (revenge|vengeance)",
    "promise": r"i (promised|swore)",
}
"""What someone can be set on, and how a line gives it away."""


class Stake(NamedTuple):
    text: str
    frame: int
    """Where in the film the card belongs."""
    why: str
    """Its evidence. Cards with the same are wordings of one thing, the best first."""


def pronouns(character: Character) -> tuple[str, str, str] | None:
    """Such as "she", "her" and "her". None unless the face and the voice agree."""
    if character.looks_like in WOMEN and character.voice == "high":
        return "she", "her", "her"
    if character.looks_like in MEN and character.voice == "low":
        return "he", "him", "his"
    return None


def story_stakes(material: Material, rules: Rules) -> list[Stake]:
    """In the story's order. A card states only what is seen, and asks what lies beyond that."""
    telling = material.preset.telling
    footage = read_footage(material, rules) if telling else None
    if not (telling and footage and len(footage.samples.still) >= WHOLE_STORY):
        return []
    if not (lead := footage.drama.story.lead):
        return []
    turn = find_turn(footage, telling)
    return [*_loss(footage, lead, turn), *_price(material, rules, footage, lead, turn)]


def _loss(footage: Footage, lead: Character, turn: range) -> Iterator[Stake]:
    """Someone who is dear to the lead before the turn, is there at it, and is not seen after."""
    drama, kept, said = footage.drama, footage.kept, pronouns(lead)
    before, after = (
        slice(turn.start // 2, turn.start),
        slice(turn.stop, (turn.stop + len(kept)) // 2),
    )
    with_lead, tender = drama.seen[lead.id][kept], drama.qualities["tender"][kept] >= TENDER
    for other in drama.story.characters[1:MAIN_CHARACTERS]:
        seen = drama.seen[other.id][kept]
        if (
            (seen * with_lead * tender)[before].sum() >= FEWEST_TENDER
            and min(seen[before].mean(), seen[turn].mean(), with_lead[after].mean()) >= PRESENT
            and seen[after].mean() <= ABSENT
        ):
            who = f"{said[2].title()} friend" if said else "A friend"
            who = who if other.kind == "figure" else "Someone dear"
            frame = footage.samples.frame[kept[(7 * turn.stop + len(kept)) // 8]]
            why = f"character {other.id} is close to the lead, and not seen after the turn"
            yield Stake(f"{who} is gone", int(frame), why)
            return


def _price(
    material: Material, rules: Rules, footage: Footage, lead: Character, turn: range
) -> Iterator[Stake]:
    """What a line says they are set on, if the lead is seen in danger after the turn."""
    drama, late = footage.drama, footage.kept[turn.stop :]
    danger = (drama.qualities["threat"] >= PERIL) & (drama.qualities["action"] >= PERIL)
    if not (rules.dialogue and (danger * drama.seen[lead.id])[late].any()):
        return
    spoken = [plain(line.text) for line in story_script(material, rules).lines]
    whom = f" {said[1]}" if (said := pronouns(lead)) else ""
    for pursuit, cue in PURSUITS.items():
        if any(re.search(rf"\b({cue})\b", line) for line in spoken):
            why = "a line says what they are set on, and the lead is later seen in danger"
            frame = int(footage.samples.frame[late[-1]])
            yield Stake(f"What will the {pursuit} cost{whom}?", frame, why)
