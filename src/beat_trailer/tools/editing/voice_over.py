"""Which of a first cut's lines are heard over other pictures, and not seen being spoken."""

from collections.abc import Mapping, Sequence

from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.payoffs import grouped
from beat_trailer.tools.analysis.dialogue.worth import strength
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.planning.placing import Wording, place_in_trailer

OUT_OF_PLACE = 0.12
"""The share of the trailer by which a picture may lie from its scene's place in the story."""


def voices_over(
    material: Material,
    cut: Cut,
    placed: Sequence[tuple[Wording, Placed]],
    shares: Mapping[Wording, float],
) -> set[SpokenLine]:
    """The lines with no face to show, and the exchanges whose picture would break the story's
    order. The first exchange and the strongest are always in their place."""
    slots = {line: slot for line, slot in placed if isinstance(line, SpokenLine)}
    if not slots:
        return set()
    facts, story = material.facts, material.services.story(story_end(material, cut.rules))
    unseen = set()
    for line in slots:
        frames = facts.frames(line)
        shots = story.shots[facts.shot_at(frames.start) : facts.shot_at(frames.stop - 1) + 1]
        if not any(shot.face for shot in shots):
            unseen.add(line)
    exchanges = grouped(list(slots))
    for exchange in set(exchanges[1:]) - {max(exchanges, key=strength)}:
        at = slots[exchange[0]].at_frame / cut.hit_frame
        if abs(at - place_in_trailer(shares[exchange[0]])) > OUT_OF_PLACE:
            unseen.update(exchange)
    return unseen
