"""How two cuts differ, item by item."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from beat_trailer.messages.cut import Card, Clip, Cut
from beat_trailer.tools.editing.grid import jitter
from beat_trailer.tools.editing.items import AnyItem

PLACE = {"at_frame", "frames", "at_sample", "samples", "source_frame", "source_sample"}


@dataclass(frozen=True)
class Change:
    """One item in two cuts. `old` is None if it came, and `new` if it went."""

    old: AnyItem | None
    new: AnyItem | None
    shift: int = 0
    """How many frames later it starts."""
    growth: int = 0
    resized: bool = False
    """Whether `growth` is more than the same beats differ by, from one place to another."""
    reordered: bool = False
    slipped: bool = False
    """Whether it shows film frames that its new length does not account for."""
    fields: tuple[str, ...] = ()
    """Any others that differ, but for its reason."""


def difference(before: Cut, after: Cut) -> list[Change]:
    """A change for each item that is not the same in both: those that went, then by new time."""
    old, new = ({item.id: item for item in cut.items()} for cut in (before, after))
    in_order = _in_order(before, after)
    changes = [Change(item, None) for item in before.items() if item.id not in new]
    for item in sorted(after.items(), key=lambda each: after.place_of(each).at_frame):
        was = old.get(item.id)
        if was is not None and type(was) is not type(item):
            changes.append(Change(was, None))
            was = None
        if was is None:
            changes.append(Change(None, item))
        elif was.model_copy(update={"reason": item.reason}) != item:
            changes.append(_change(before, after, was, item, item.id in in_order))
    return changes


def _change(before: Cut, after: Cut, old: AnyItem, new: AnyItem, in_order: bool) -> Change:
    then, now = before.place_of(old), after.place_of(new)
    growth, shift = now.frames - then.frames, now.at_frame - then.at_frame
    differing = [
        name for name in type(new).model_fields if getattr(old, name) != getattr(new, name)
    ]
    slipped = "source_sample" in differing and not growth
    if isinstance(old, Clip) and isinstance(new, Clip):
        slipped = abs(new.source_frame - old.source_frame) > abs(growth)
    return Change(
        old,
        new,
        shift,
        growth,
        resized=abs(growth) > (jitter(after.rate, then.frames) if shift else 0),
        reordered=isinstance(new, Clip | Card) and bool(shift) and not in_order,
        slipped=slipped,
        fields=tuple(name for name in differing if name not in PLACE | {"reason"}),
    )


def _shown(cut: Cut) -> list[Clip | Card]:
    return [*cut.clips, *cut.cards]


def _in_order(before: Cut, after: Cut) -> set[str]:
    """The clips and cards that keep their order. Where two trade places, neither counts."""
    old, new = (
        [item.id for item in sorted(_shown(cut), key=lambda each: each.at_frame)]
        for cut in (before, after)
    )
    old, new = [id_ for id_ in old if id_ in new], [id_ for id_ in new if id_ in old]
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return {
        id_
        for block in blocks
        for id_ in old[block.a : block.a + block.size]
        if block.size > 1 or block.a == block.b
    }
