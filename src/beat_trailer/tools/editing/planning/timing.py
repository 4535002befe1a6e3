"""When each part of an outline begins."""

from typing import NamedTuple

import numpy as np

from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.outline import PartName
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.naming import SURE, named
from beat_trailer.tools.editing.planning.footage import Footage
from beat_trailer.tools.editing.presets import Telling
from beat_trailer.tools.editing.stakes import story_stakes


class _Item(NamedTuple):
    """A slot, a settled clip or a card."""

    at_frame: int
    weight: float
    """How much of the story it can tell."""
    is_slot: bool = False
    sample: int = 0
    """Where in the footage it belongs."""
    misplaced: float = 0.0
    """The cost of its lying in a part that does not draw on that."""


def part_starts(
    material: Material,
    cut: Cut,
    footage: Footage,
    slots: list[Placed],
    draws_on: dict[PartName, range],
    telling: Telling,
) -> dict[PartName, int]:
    """The frame on which each part begins, so that the parts share these slots.

    Each gets about its share, but settled clips and cards pull the parts that they belong to over
    themselves. A part that gets no slot is left out.
    """
    if not slots:
        return {}
    items = _items(material, cut, footage, slots, telling)
    told = np.cumsum([0, *(item.weight for item in items)])
    count = np.cumsum([0, *(item.is_slot for item in items)])
    # These are by the first item of a part, and the first of the next.
    got, has_slot = (told - told[:, None]) / told[-1], count > count[:, None]
    possible = has_slot | np.eye(len(told), dtype=bool)
    on_card = np.array([*(not item.weight for item in items), False])[:, None] & has_slot
    total = sum(telling.shares[name] for name in draws_on)

    best, trail = np.r_[0, np.full(len(items), np.inf)], []
    for name, samples in draws_on.items():
        share = telling.shares[name] / total
        astray = np.cumsum([0, *(x.misplaced * (x.sample not in samples) for x in items)])
        cost = (got - share) ** 2 / share + astray - astray[:, None] - telling.card_opens * on_card
        through = np.where(possible, best[:, None] + cost, np.inf)
        best = through.min(axis=0)
        trail.append((name, through.argmin(axis=0)))
    starts, end = [], len(items)
    for name, firsts in reversed(trail):
        if (first := int(firsts[end])) < end:
            starts.append((name, items[first].at_frame if first else 0))
        end = first
    return dict(reversed(starts))


def card_places(material: Material, cut: Cut, footage: Footage) -> dict[int, int]:
    """By its frame, the sample in which the figure or place that a card names is next seen."""
    places = {}
    for card in cut.taglines:
        if (beliefs := named(material, footage.samples, card.text)) is not None:
            before = (clip for clip in cut.clips if clip.at_frame < card.at_frame)
            reached = max((footage.index_at(clip.source_frame) for clip in before), default=0)
            expected = min(reached, len(footage) * card.at_frame // cut.hit_frame)
            if len(seen := np.flatnonzero(beliefs[footage.kept[expected:]] > SURE)):
                places[card.at_frame] = expected + int(seen[0])
    return places


def _items(
    material: Material, cut: Cut, footage: Footage, slots: list[Placed], telling: Telling
) -> list[_Item]:
    """In order, up to the last slot."""
    items = [_Item(slot.at_frame, slot.frames**0.5, is_slot=True) for slot in slots]
    for clip in cut.clips:
        sample = footage.index_at(clip.source_frame)
        items.append(_Item(clip.at_frame, clip.frames**0.5, False, sample, telling.misplaced_clip))
    for at_frame, sample in card_places(material, cut, footage).items():
        items.append(_Item(at_frame, 0, False, sample, telling.misplaced_card))
    for stake in story_stakes(material, cut.rules) if cut.taglines else []:
        for card in (card for card in cut.taglines if card.text == stake.text):
            sample = footage.index_at(stake.frame)
            items.append(_Item(card.at_frame, 0, False, sample, telling.misplaced_stake))
    return sorted(item for item in items if item.at_frame < slots[-1].end_frame)
