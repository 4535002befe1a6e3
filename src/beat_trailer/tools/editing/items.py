"""Finding, naming and exchanging the items of a cut."""

import re
from typing import Any, TypeVar

from beat_trailer.errors import InputError
from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Line
from beat_trailer.messages.operations import Operation

AnyItem = Clip | Card | Line | FilmSound | Cue
Kind = TypeVar("Kind", bound=AnyItem)

FIELDS: dict[type, str] = {
    Clip: "clips",
    Card: "cards",
    Line: "lines",
    FilmSound: "effects",
    Cue: "cues",
}
PREFIXES = {"clips": "c", "cards": "t", "lines": "l", "effects": "e", "cues": "q"}
CUE_NAMES = {
    "level": "change of music level",
    "stop": "stop in the music",
    "rise": "rise of the music",
    "hit": "low hit",
    "swell": "swell",
}


def with_ids(cut: Cut) -> Cut:
    """The cut with each list in time order, and a new id for each item without one of its own."""
    numbers = (re.fullmatch(r"[a-z](\d{1,9})", item.id) for item in cut.items())
    given = max([cut.ids_given, *(int(number[1]) for number in numbers if number)])
    taken, update = {""}, dict[str, Any]()
    for field, prefix in PREFIXES.items():
        update[field] = []
        for item in sorted(getattr(cut, field), key=lambda each: _order(cut, each)):
            if item.id in taken:
                given += 1
                item = item.model_copy(update={"id": f"{prefix}{given}"})
            taken.add(item.id)
            update[field].append(item)
    scores = {id_: score for id_, score in cut.scores.items() if id_ in taken}
    return cut.model_copy(update=update | {"ids_given": given, "scores": scores})


def _order(cut: Cut, item: AnyItem) -> tuple[int, bool]:
    """By time, with a slate after the title that it sits under."""
    return cut.place_of(item).at_frame, isinstance(item, Card) and item.role == "slate"


def find(cut: Cut, id_: str) -> AnyItem:
    if item := next((item for item in cut.items() if item.id == id_), None):
        return item
    raise InputError(f"Nothing in the cut has the id {id_!r}.")


def find_as(cut: Cut, id_: str, kind: type[Kind]) -> Kind:
    item = find(cut, id_)
    if not isinstance(item, kind):
        raise InputError(
            f"That can be done to a {kind.__name__.lower()}, not to {name(cut, item)}."
        )
    return item


def named_ids(op: Operation) -> list[str]:
    """The items that the operation acts on: its `id`, and then its `other`."""
    return [id_ for field in ("id", "other") if (id_ := getattr(op, field, None))]


def added(cut: Cut, *items: AnyItem) -> Cut:
    for item in items:
        field = FIELDS[type(item)]
        cut = cut.model_copy(update={field: [*getattr(cut, field), item]})
    return with_ids(cut)


def without(cut: Cut, *items: AnyItem) -> Cut:
    """Their scores stay until the next `with_ids`, so that an item can be put back changed."""
    ids = {item.id for item in items}
    return cut.model_copy(
        update={name: [x for x in getattr(cut, name) if x.id not in ids] for name in PREFIXES}
    )


def changed(cut: Cut, item: AnyItem, **fields: object) -> Cut:
    return added(without(cut, item), item.model_copy(update=fields))


def with_rules(cut: Cut, **fields: object) -> Cut:
    return cut.model_copy(update={"rules": cut.rules.model_copy(update=fields)})


def name(cut: Cut, item: AnyItem) -> str:
    """As a sentence would call it, in lower case: clips by number, and words by their text."""
    if isinstance(item, Clip):
        return f"clip {[clip.id for clip in cut.clips].index(item.id) + 1}"
    if isinstance(item, Card):
        kind = "card" if item.role == "tagline" else item.role
        return f'the {kind} "{item.text}"' if item.text else f"the {kind}"
    if isinstance(item, Line):
        return f'the line "{item.text}"'
    at = clock(cut.rate.seconds(item.placed(cut.rate).at_frame))
    if isinstance(item, FilmSound):
        return f"the film's sound at {at}"
    if item.kind == "level" and item.on and item.gain_db < 0:
        return f"the drop in the music at {at}"
    return f"the {CUE_NAMES[item.kind]} at {at}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
