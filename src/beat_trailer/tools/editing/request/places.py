"""Where a clause puts something, for which part of the trailer it speaks, and by how much."""

from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Place
from beat_trailer.tools.editing.grid import step_at
from beat_trailer.tools.editing.request.context import Scope, Unread
from beat_trailer.tools.editing.request.frames import PRONOUNS, Amount, Clause, Mention
from beat_trailer.tools.editing.request.targets import find, kind_of, range_of, referent

LENGTHS = ("seconds", "frames", "beats", "bars")
ITEM_KINDS = ("clip", "card", "line", "stop")


def seconds_of(amount: Amount, cut: Cut, at_frame: int = 0) -> float:
    step = step_at(cut, at_frame)
    bar = sum(each.frames for each in cut.steps if each.bar == step.bar)
    frames = {"frames": 1, "beats": step.frames, "bars": bar}.get(amount.unit)
    return amount.value if frames is None else cut.rate.seconds(amount.value * frames)


def take_place(clause: Clause, scope: Scope, kind: str) -> Place | None:
    """The place that the clause gives for a clip, card or line, or None if it gives none."""

    def is_place(mention: Mention) -> bool:
        return kind_of(mention, scope) in (*ITEM_KINDS, "part", "quote", *PRONOUNS)

    if both := clause.take_all("between", where=is_place):
        return _beside("after", both[0], scope, first=True)
    if (
        clause.has("last")
        and (title := clause.find("before", where=lambda m: m.noun == "title"))
        and kind == "clip"
    ):
        title.used = True
        return Place(where="end")
    if mention := clause.take("after", where=is_place) or clause.take("before", where=is_place):
        place = _beside(mention.role, mention, scope, first=mention.role == "before")
        if place.id and (
            amount := next(
                (a for a in clause.amounts if not a.role and not a.used and kind == "line"), None
            )
        ):
            amount.used, span = True, range_of(referent(mention, scope), scope)
            offset_s = seconds_of(amount, scope.cut)
            return Place(
                where="at",
                at_s=span.end_s + offset_s
                if mention.role == "after"
                else max(span.start_s - offset_s, 0),
            )
        return place
    for mention in (
        m for m in clause.mentions if not m.used and m.role in ("at", "to", "in", "over", "as")
    ):
        if place := _position(mention, scope, kind):
            mention.used = True
            return place
    if amount := next(
        (
            a
            for a in clause.amounts
            if a.role == "to" and a.unit == "seconds" and clause.does("move")
        ),
        None,
    ):
        amount.used = True
        return Place(where="at", at_s=amount.value)
    if clause.has("next") and (scope.topic or scope.known.memory.focus):
        return _beside("after", Mention(noun="it"), scope, first=False)
    if clause.has("first") or clause.does("open"):
        return Place(where="start")
    return Place(where="end") if clause.has("last") or clause.does("close") else None


def take_range(clause: Clause, scope: Scope, items: bool = False) -> Span | None:
    """The part of the trailer that the clause is limited to. With `items`, a clip can be one."""
    cut = scope.cut

    def bounds(mention: Mention) -> bool:
        kind = kind_of(mention, scope)
        return (
            kind == "part"
            or (kind in ITEM_KINDS and not mention.is_description)
            or mention.noun == "there"
        )

    if both := clause.take_all("between", where=bounds):
        spans = [range_of(referent(each, scope), scope) for each in both]
        return spans[0] if len(spans) == 1 else _span(spans[0].end_s, spans[-1].start_s)
    start_s = end_s = None
    if mention := clause.take(
        "after", "from", where=lambda m: bounds(m) and (m.role == "after" or not m.is_part)
    ):
        span = range_of(referent(mention, scope), scope)
        start_s = span.end_s if mention.role == "after" else span.start_s
    roles = ("before", "until", "to") if start_s is not None else ("before", "until")
    if mention := clause.take(*roles, where=bounds):
        span = range_of(referent(mention, scope), scope)
        end_s = span.end_s if mention.role == "to" else span.start_s
    if start_s is not None or end_s is not None:
        clause.take("at", "in", where=lambda m: m.is_part)
        return _span(start_s or 0, cut.length_s if end_s is None else end_s)
    parts = clause.take_all(
        "in",
        "at",
        "for",
        "over",
        "from",
        "of",
        "off",
        where=lambda m: (
            m is not clause.subject and (m.is_part or (bounds(m) and (items or len(m.numbers) > 1)))
        ),
    )
    if there := (
        not parts and clause.take(where=lambda m: m.noun == "there" and scope.topic is not None)
    ):
        parts = [there]
    if not parts:
        return None
    spans = [range_of(referent(each, scope), scope) for each in parts]
    return Span(start_s=min(s.start_s for s in spans), end_s=max(s.end_s for s in spans))


def _span(start_s: float, end_s: float) -> Span:
    if end_s <= start_s:
        raise Unread
    return Span(start_s=start_s, end_s=end_s)


def _beside(where: str, mention: Mention, scope: Scope, first: bool) -> Place:
    mention, cut = referent(mention, scope), scope.cut
    if mention.noun == "end":
        return (
            Place(where="end")
            if where == "before" or not cut.title
            else Place(where="after", id=cut.title.id)
        )
    if mention.is_part or (mention.times and not (mention.noun or mention.words)):
        span = range_of(mention, scope)
        return Place(where="at", at_s=span.start_s if where == "before" else span.end_s)
    if mention.noun == "title" and not cut.title:
        return Place(where="end")
    items = find(mention, scope).items
    return Place(where="before" if where == "before" else "after", id=items[0 if first else -1].id)


def _position(mention: Mention, scope: Scope, kind: str) -> Place | None:
    cut = scope.cut
    if mention.edge and mention.is_part:
        span = range_of(mention, scope)
        return Place(where="at", at_s=span.start_s if mention.edge == "start" else span.end_s)
    if mention.noun in ("start", "opening") and not (
        mention.noun == "opening" and mention.role in ("in", "over") and kind == "clip"
    ):
        return Place(where="start")
    if mention.noun == "end" or mention.numbers == [-1] and mention.role == "as":
        last = max(cut.cards, key=lambda card: (card.end_frame, card.role != "slate"), default=None)
        return (
            Place(where="after", id=last.id)
            if kind == "new card" and last and cut.title
            else Place(where="end")
        )
    if mention.numbers == [1] and mention.role == "as":
        return Place(where="start")
    if mention.is_part:
        span = range_of(mention, scope)
        inside = 0.5 if mention.noun and mention.role in ("in", "to", "at") else 0
        return Place(where="at", at_s=span.start_s + inside * span.length_s)
    if (
        mention.times
        and not (mention.noun or mention.words or mention.of_film)
        and mention.times[0] <= cut.length_s
    ):
        return Place(where="at", at_s=mention.times[0])
    over = mention.role == "over" and kind != "clip"
    if over or (mention.is_precise and not mention.times and not mention.quote):
        mention = referent(mention, scope)
        if mention.noun == "title" and mention.role == "over":
            raise Unread
        if kind_of(mention, scope) in ("clip", "card"):
            return Place(where="at", at_s=range_of(mention, scope).start_s)
    return None
