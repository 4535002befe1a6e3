"""When each part of an outline begins."""

from typing import NamedTuple

import numpy as np

from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.outline import PartName
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.naming import SURE, named
from beat_trailer.tools.editing.planning.footage import Footage
from beat_trailer.tools.editing.presets import Telling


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
    total = sum(telling.shares[name] for name in draws_on)

    best, trail = np.r_[0, np.full(len(items), np.inf)], []
    for name, samples in draws_on.items():
        share = telling.shares[name] / total
        astray = np.cumsum([0, *(x.misplaced * (x.sample not in samples) for x in items)])
        cost = (got - share) ** 2 / share + astray - astray[:, None]
        through = np.where(possible, best[:, None] + cost, np.inf)
        best = through.min(axis=0)
        trail.append((name, through.argmin(axis=0)))
    starts, end = [], len(items)
    for name, firsts in reversed(trail):
        if (first := int(firsts[end])) < end:
            starts.append((name, items[first].at_frame if first else 0))
        end = first
    return dict(reversed(starts))


def _items(
    material: Material, cut: Cut, footage: Footage, slots: list[Placed], telling: Telling
) -> list[_Item]:
    """In order, up to the last slot. A card belongs where what it names is next seen."""
    items = [_Item(slot.at_frame, slot.frames**0.5, is_slot=True) for slot in slots]
    places = {clip.at_frame: footage.index_at(clip.source_frame) for clip in cut.clips}
    items += [
        _Item(clip.at_frame, clip.frames**0.5, False, places[clip.at_frame], telling.misplaced_clip)
        for clip in cut.clips
    ]
    for card in cut.taglines:
        if (beliefs := named(material, footage.samples, card.text)) is not None:
            reached = max((x for at, x in places.items() if at < card.at_frame), default=0)
            expected = min(reached, len(footage) * card.at_frame // cut.hit_frame)
            if len(seen := np.flatnonzero(beliefs[footage.kept[expected:]] > SURE)):
                sample = expected + int(seen[0])
                items.append(_Item(card.at_frame, 0, False, sample, telling.misplaced_card))
    return sorted(item for item in items if item.at_frame < slots[-1].end_frame)
