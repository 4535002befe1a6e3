"""A request in the words that the chat shows as the user's own."""

import json
from collections.abc import Sequence
from itertools import zip_longest

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.tools.editing.items import name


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
    item = next((each for each in cut.items() if each.id == id_), None) if cut else None
    target = name(cut, item) if cut and item else id_
    match op:
        case ops.Remove() if isinstance(item, Clip):
            return f"Ban {target}"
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
