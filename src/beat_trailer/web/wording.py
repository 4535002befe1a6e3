"""A request in the words that the chat shows as the user's own."""

import json
from collections.abc import Sequence
from itertools import zip_longest

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Cut
from beat_trailer.tools.editing.changes import listed
from beat_trailer.tools.editing.items import name
from beat_trailer.tools.editing.parts import HEADINGS


def in_words(instruction: str, operations: Sequence[ops.Operation], cut: Cut | None) -> str:
    """A line for each operation on `cut`, and then the instruction.

    An unlock that only clears the way for the next operation is left out.
    """
    lines = [
        _operation(op, cut)
        for op, following in zip_longest(operations, operations[1:])
        if not (isinstance(op, ops.Unlock) and getattr(following, "id", None) == op.id)
    ]
    return "\n".join(filter(None, [*lines, instruction.strip()]))


def _operation(op: ops.Operation, cut: Cut | None) -> str:
    """Those that no button sends are given by their name and their fields."""
    id_ = getattr(op, "id", None) or ""
    target = _called(id_, cut)
    match op:
        case ops.Remove(join=True):
            return f"Remove {target}, and close the gap"
        case ops.Remove() if cut and id_ in (clip.id for clip in cut.clips):
            return f"Ban {target}"
        case ops.Move():
            return f"Move {target} {_place(op.to, cut)}"
        case ops.Trim() | ops.Hold():
            verb = "Trim" if isinstance(op, ops.Trim) else "Extend"
            return f"{verb} {target} by {op.by_s:.1f} s" + (f" at its {op.edge}" if op.edge else "")
        case ops.Slip():
            return f"Slip {target} {abs(op.by_s):.2f} s {'later' if op.by_s > 0 else 'earlier'}"
        case ops.SetCrop(centre=float(centre)):
            return f"Crop {target} at {centre:.0%}"
        case ops.SetCrop():
            return f"Reset the crop of {target}"
        case ops.SetLevel(id=str(), of="dialogue" | "effects" | "music"):
            return f"Make {target} {abs(op.by_db):g} dB {'louder' if op.by_db > 0 else 'quieter'}"
        case ops.ShowSpeaker():
            return f"Show who speaks {target}"
        case ops.AddLine(to=ops.Place() as to):
            return f"Bring the line from {clock(op.film_s)} of the film {_place(to, cut)}"
        case ops.SetPart():
            scenes = listed([clock(at_s) for at_s in op.film_s or []])
            cast = listed([f"character {number}" for number in op.characters or []])
            wanted = (scenes and f", from the film at {scenes}") + (cast and f", with {cast}")
            return f'Choose the shots of "{HEADINGS[op.part]}" again{wanted}'
        case ops.Insert(to=ops.Place() as to):
            return f"Insert the shot at {clock(op.film_s)} of the film {_place(to, cut)}"
        case ops.Replace():
            return f"Swap {target} for the shot at {clock(op.film_s)} of the film"
        case ops.Insert(lock=True, to=None):
            return f"Pin the shot at {clock(op.film_s)} of the film"
        case ops.BanShot():
            return f"Ban the shot at {clock(op.film_s)} of the film"
        case ops.SetLength():
            return f"{op.seconds:g} seconds"
        case ops.SetTitle():
            return f"Title: {op.text}" if op.text else "No title"
        case ops.SetTaglines(texts=list(texts)):
            return f"Cards: {' / '.join(texts) or 'none'}"
        case ops.SetCardStyle():
            return f"Card style: {op.style}"
    fields = op.model_dump(exclude={"id"}, exclude_defaults=True)
    details = json.dumps(fields, ensure_ascii=False) if fields else ""
    return " ".join(filter(None, [op.op.replace("_", " ").capitalize(), target, details]))


def _called(id_: str, cut: Cut | None) -> str:
    return next((name(cut, item) for item in cut.items() if item.id == id_), id_) if cut else id_


def _place(place: ops.Place, cut: Cut | None) -> str:
    if place.where in ("before", "after"):
        return f"{place.where} {_called(place.id or '', cut)}"
    return f"to {clock(place.at_s or 0)}" if place.where == "at" else f"to the {place.where}"
