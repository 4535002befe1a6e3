"""The last change again, at another size."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.tools.editing.items import find
from beat_trailer.tools.editing.request.context import Context, Declined
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of
from beat_trailer.tools.editing.request.syntax.frames import LENGTHS, Amount, Clause

AMOUNTS = ("by_s", "by_db", "steps", "strength")
"""The fields that give an operation's size."""
NO_LAST = "There is no earlier change for that to refer to."


def less_of_it(context: Context) -> list[ops.Operation]:
    """The last change at half its size, to apply to the cut before it."""
    if not (context.previous and context.memory.operations):
        raise Declined(NO_LAST)
    halved = [_halved(op, context.previous, context.cut) for op in context.memory.operations]
    if halved == context.memory.operations:
        raise Declined('The last change has no amount to lessen; "put it back" undoes it.')
    return halved


def more_of_it(clause: Clause, context: Context) -> list[ops.Operation]:
    """The last change once more, or by the clause's amount, to apply to the present cut."""
    cut, previous, amount = context.cut, context.previous, clause.take_amount(*LENGTHS, "db")
    if not (previous and context.memory.operations):
        raise Declined(NO_LAST)
    present = {None, *(item.id for item in cut.items())}
    possible = (op for op in context.memory.operations if getattr(op, "id", None) in present)
    further = (_further(op, min(clause.degree, 1.5), amount, previous, cut) for op in possible)
    if not (found := [op for op in further if op]):
        raise Declined("The last change has no amount to add to. Say what you want more of.")
    return found


def the_other_way(context: Context) -> list[ops.Operation]:
    """The last change with its sign turned, to apply to the cut before it."""
    signed = (ops.Slip, ops.SetLevel, ops.SetPace)
    last = [
        (op, _size_field(op) or "") for op in context.memory.operations if isinstance(op, signed)
    ]
    if not (context.previous and last):
        raise Declined('The last change has no other direction; "put it back" undoes it.')
    return [op.model_copy(update={field: -getattr(op, field)}) for op, field in last]


def _size_field(op: ops.Operation) -> str | None:
    if isinstance(op, ops.SetSubject) and op.stance in ("none", "any"):
        return None
    return next((field for field in AMOUNTS if hasattr(op, field)), None)


def _places(id_: str, previous: Cut, cut: Cut) -> tuple[Placed, Placed]:
    return previous.place_of(find(previous, id_)), cut.place_of(find(cut, id_))


def _halved(op: ops.Operation, previous: Cut, cut: Cut) -> ops.Operation:
    if isinstance(op, ops.SetLength):
        return ops.SetLength(seconds=round((previous.length_s + op.seconds) / 2))
    if isinstance(op, ops.SetCard) and op.size_by:
        return op.model_copy(update={"size_by": op.size_by**0.5})
    if isinstance(op, ops.StopMusic):
        end_s = op.during.end_s
        return ops.StopMusic(during=Span(start_s=end_s - op.during.length_s / 2, end_s=end_s))
    if isinstance(op, ops.Move):
        was, now = _places(op.id, previous, cut)
        at_s = cut.rate.seconds((was.at_frame + now.at_frame) / 2)
        return ops.Move(id=op.id, to=ops.Place(where="at", at_s=at_s))
    if isinstance(op, ops.Hold | ops.Trim):
        was, now = _places(op.id, previous, cut)
        by_s = cut.rate.seconds(abs(now.frames - was.frames)) or op.by_s
        return op.model_copy(update={"by_s": by_s / 2})
    field = _size_field(op)
    return op.model_copy(update={field: getattr(op, field) / 2}) if field else op


def _further(
    op: ops.Operation, factor: float, amount: Amount | None, previous: Cut, cut: Cut
) -> ops.Operation | None:
    def step(last: float) -> float:
        if amount is None:
            return last * factor
        return (amount.value if amount.unit == "db" else seconds_of(amount, cut)) * (
            1 if last > 0 else -1
        )

    if isinstance(op, ops.SetLength):
        return ops.SetLength(seconds=round(cut.length_s + step(op.seconds - previous.length_s)))
    if isinstance(op, ops.SetCard):
        return op if op.size_by else None
    if isinstance(op, ops.StopMusic):
        start_s = max(op.during.start_s - step(op.during.length_s), 0)
        return ops.StopMusic(during=Span(start_s=start_s, end_s=op.during.end_s))
    if isinstance(op, ops.Move):
        was, now = (cut.rate.seconds(each.at_frame) for each in _places(op.id, previous, cut))
        at_s = min(max(now + step(now - was), 0), cut.length_s)
        return ops.Move(id=op.id, to=ops.Place(where="at", at_s=at_s))
    if not (field := _size_field(op)):
        return None
    value = step(getattr(op, field)) if field.startswith("by_") else getattr(op, field) * factor
    return op.model_copy(update={field: min(value, 2) if field == "strength" else value})
