"""Requests that lean on the last change: less or more of it, another choice, or its return."""

from collections.abc import Sequence

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.tools.editing.request import wording
from beat_trailer.tools.editing.request.context import Context, Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.frames import Clause
from beat_trailer.tools.editing.request.lines import put_back
from beat_trailer.tools.editing.request.places import LENGTHS, seconds_of
from beat_trailer.tools.editing.request.shots import clips_like
from beat_trailer.tools.editing.request.targets import find, kind_of

AMOUNTS = ("by_s", "by_db", "steps", "strength")
NO_LAST = "There is no earlier change for that to refer to."


def less_of_it(context: Context) -> list[ops.Operation]:
    """The last change at half its size, to apply to the cut before it."""
    if not (context.previous and context.memory.operations):
        raise Declined(NO_LAST)
    halved = [_scaled(op, 0.5, context.previous, context.cut) for op in context.memory.operations]
    if halved == context.memory.operations:
        raise Declined('The last change has no amount to lessen; "put it back" undoes it.')
    return halved


def more_of_it(clause: Clause, context: Context) -> list[ops.Operation]:
    """The last change once more, to apply to the present cut."""
    cut, previous, amount = context.cut, context.previous, clause.take_amount(*LENGTHS, "db")
    if not (previous and context.memory.operations):
        raise Declined(NO_LAST)
    present, factor, found = {item.id for item in cut.items()}, min(clause.degree, 1.5), []
    for op in context.memory.operations:
        if isinstance(op, ops.SetLength):
            change_s = op.seconds - previous.length_s
            step_s = (
                amount.value * (1 if change_s > 0 else -1) if amount else round(change_s * factor)
            )
            found.append(op.model_copy(update={"seconds": round(cut.length_s + step_s, 3)}))
        elif (field := next((name for name in AMOUNTS if hasattr(op, name)), None)) and getattr(
            op, "id", None
        ) in (None, *present):
            value = getattr(op, field) * factor
            if amount and field in ("by_s", "by_db"):
                value = (amount.value if amount.unit == "db" else seconds_of(amount, cut)) * (
                    1 if value > 0 else -1
                )
            found.append(
                op.model_copy(update={field: min(value, 2) if field == "strength" else value})
            )
        elif isinstance(op, ops.SetCard) and op.size_by:
            found.append(op)
        elif isinstance(op, ops.Move) and op.id in present:
            was, now = (
                next(each.place_of(x).at_frame for x in each.items() if x.id == op.id)
                for each in (previous, cut)
            )
            by_s = (
                seconds_of(amount, cut) * (1 if now > was else -1)
                if amount
                else cut.rate.seconds(now - was) * factor
            )
            at_s = min(max(cut.rate.seconds(now) + by_s, 0), cut.length_s)
            found.append(ops.Move(id=op.id, to=ops.Place(where="at", at_s=at_s)))
    if not found:
        raise Declined("The last change has no amount to add to. Say what you want more of.")
    return list[ops.Operation](found)


def another_choice(context: Context, meant_other: bool) -> tuple[Meaning, bool]:
    """What else the last request could have meant or brought, and whether that replaces it.

    After a removal, only with `meant_other` is it the removed clip that was the wrong one.
    """
    memory = context.memory
    removed = all(isinstance(op, ops.Remove) for op in memory.operations)
    if memory.alternatives and context.previous and (meant_other or not removed):
        return Meaning(memory.alternatives[0], memory.alternatives[1:]), True
    fresh = [clip for clip in context.cut.clips if clip.id in memory.focus]
    if fresh and any(
        isinstance(op, ops.Remove | ops.Replace | ops.Insert) for op in memory.operations
    ):
        return Meaning([ops.Remove(id=clip.id) for clip in fresh]), False
    if again := [op for op in memory.operations if isinstance(op, ops.Refill)]:
        return Meaning(list(again)), False
    raise Declined(
        "There is no other choice on hand. Give the clip's number, or describe the shot."
    )


def the_same_for(clause: Clause, scope: Scope, last: Sequence[ops.Operation]) -> Meaning:
    """The first of these operations that is on an item, for other items."""
    mention = clause.take(where=lambda m: m.is_precise or m.words or m.noun in ("title", "card"))
    model = next((op for op in last if getattr(op, "id", None)), None)
    if not (mention and model) or isinstance(model, ops.Replace | ops.Swap):
        raise Unread
    items = find(mention, scope).items
    return Meaning([model.model_copy(update={"id": item.id}) for item in items])


def brought_back(clause: Clause, scope: Scope) -> Meaning | None:
    """ "bring the alley shot back": something that an earlier request took out."""
    subject = clause.subject
    returns = clause.does("restore") or (
        clause.has("back") and (clause.does("put", "add") or clause.has("wish"))
    )
    if (
        not returns
        or subject is None
        or not scope.context
        or clause.find("to", "before", "after")
        or clause.amounts
    ):
        return None
    memory, cut, kind = scope.known.memory, scope.cut, kind_of(subject, scope)
    said = subject.quote or subject.words
    if kind in ("line", "quote") or (
        said and any(wording.is_within(said, x.text) for x in memory.gone_lines)
    ):
        if lines := _by_words(said, memory.gone_lines, [x.text for x in cut.lines]):
            return Meaning([put_back(lines[0], scope)])
    if kind in ("card", "quote") and subject.noun != "title":
        cards = _by_words(said, memory.gone_cards, [x.text for x in cut.cards])
        places = [
            ops.Place(where="at", at_s=min(cut.rate.seconds(card.at_frame), cut.length_s))
            for card in cards
        ]
        added: list[ops.Operation] = [
            ops.AddCard(text=card.text, to=to) for card, to in zip(cards, places, strict=True)
        ]
        return Meaning(added if subject.plural else added[:1]) if added else None
    if subject.noun == "title" and (
        title := next((c for c in memory.gone_cards if c.role == "title"), None)
    ):
        return Meaning([ops.SetTitle(text=title.text)])
    if kind != "clip" or not (said or subject.numbers):
        return None
    previous = scope.known.previous
    if subject.numbers and previous:
        gone = [
            c
            for n, c in enumerate(previous.clips, 1)
            if n in subject.numbers and c in memory.gone_clips
        ]
    else:
        gone = clips_like(scope, said, memory.gone_clips)[0][: None if subject.plural else 1]
    lifted: list[ops.Operation] = [
        ops.SetSubject(phrase=s.phrase, stance="any")
        for s in cut.rules.subjects
        if s.stance != "more" and wording.by_keywords(s.phrase, [said])
    ]
    return Meaning(lifted + [_returned(clip, cut) for clip in gone]) if gone or lifted else None


def _by_words(said: str, gone: Sequence, present: list[str]) -> list:  # type: ignore[type-arg]
    absent = [item for item in gone if item.text not in present]
    return (
        [absent[index] for index in wording.by_keywords(said, [x.text for x in absent])]
        if said
        else absent
    )


def _returned(clip: Clip, cut: Cut) -> ops.Operation:
    film_s = cut.rate.seconds(clip.source_frame + clip.frames // 4)
    holder = next(
        (
            c
            for c in cut.clips
            if c.at_frame == clip.at_frame and c.reason == "chosen" and not c.locked
        ),
        None,
    )
    if holder:
        return ops.Replace(id=holder.id, film_s=film_s)
    to = ops.Place(where="at", at_s=min(cut.rate.seconds(clip.at_frame), cut.length_s))
    return ops.Insert(film_s=film_s, to=to, seconds=cut.rate.seconds(clip.frames))


def _scaled(op: ops.Operation, factor: float, previous: Cut, cut: Cut) -> ops.Operation:
    if isinstance(op, ops.SetLength):
        return op.model_copy(
            update={"seconds": round(previous.length_s + factor * (op.seconds - previous.length_s))}
        )
    if isinstance(op, ops.SetCard) and op.size_by:
        return op.model_copy(update={"size_by": op.size_by**factor})
    if isinstance(op, ops.StopMusic):
        return ops.StopMusic(
            during=Span(
                start_s=op.during.end_s - factor * op.during.length_s, end_s=op.during.end_s
            )
        )
    if isinstance(op, ops.Move):
        places = [
            each.place_of(x).at_frame
            for each in (previous, cut)
            for x in each.items()
            if x.id == op.id
        ]
        at_s = previous.rate.seconds(places[0] + factor * (places[-1] - places[0]))
        return ops.Move(id=op.id, to=ops.Place(where="at", at_s=at_s))
    field = next((name for name in AMOUNTS if hasattr(op, name)), None)
    if field is None or getattr(op, "stance", None) in ("none", "any"):
        return op
    value = getattr(op, field)
    if isinstance(op, ops.Hold | ops.Trim):
        lengths = [
            each.place_of(x).frames
            for each in (previous, cut)
            for x in each.items()
            if x.id == op.id
        ]
        value = cut.rate.seconds(abs(lengths[-1] - lengths[0])) or value
    return op.model_copy(update={field: value * factor})
