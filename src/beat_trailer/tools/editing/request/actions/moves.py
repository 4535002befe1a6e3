"""Clauses that give an item another place."""

from collections.abc import Sequence
from itertools import pairwise

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cut
from beat_trailer.tools.editing.items import AnyItem, name, sentence
from beat_trailer.tools.editing.request.actions.items import meaning_of, targets
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.places import take_place
from beat_trailer.tools.editing.request.lookup.targets import kind_of
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of
from beat_trailer.tools.editing.request.syntax.frames import LENGTHS, Clause, Mention

OTHER_ACTIONS = ("lock", "unlock", "keep", "remove", "replace", "change", "trim", "hold")
MOVED_SHARE = 0.15
"""Of the clips: how many a clip or card passes when it is only told to come earlier or later."""
MOVED_S = 1.5
"""The same for a line."""


def read_move(clause: Clause, scope: Scope) -> Meaning | None:
    """An item with a place is moved there, whatever the verb."""
    subject, shift = clause.subject, clause.want("time")
    assert subject
    if clause.has("not") or clause.does(*OTHER_ACTIONS) or subject.indefinite:
        return None
    arrives = clause.says("comes", "come", "arrives", "appears", "lands", "turns up", "is")
    if (clause.is_remark and not (shift and arrives)) or (
        clause.has("same") and not clause.does("move")
    ):
        return None
    unasked = subject.is_description and not (clause.verbs or clause.has("wish"))
    if unasked and (clause.find("in", "at") or not clause.is_last):
        return None
    if place := take_place(clause, scope, kind_of(subject, scope)):
        return _to_place(clause, scope, place)
    if clause.has("together") and len(items := targets(clause, scope).items) > 1:
        return Meaning(_after_one_another(items), focus=[item.id for item in items])
    if sign := _direction(clause):
        return _shifted(clause, scope, sign)
    if clause.does("move"):
        raise Declined('Say where to, as in "after clip 9", "to 0:30" or "earlier".')
    return None


def _to_place(clause: Clause, scope: Scope, place: ops.Place) -> Meaning:
    found = targets(clause, scope, narrowed=False)
    clause.take("not", "instead")
    if place.id in [item.id for item in found.items]:
        raise Unread
    return meaning_of(found, lambda items: _moved(items, place))


def _moved(items: Sequence[AnyItem], to: ops.Place) -> list[ops.Operation]:
    return [ops.Move(id=items[0].id, to=to), *_after_one_another(items)]


def _after_one_another(items: Sequence[AnyItem]) -> list[ops.Operation]:
    return [
        ops.Move(id=item.id, to=ops.Place(where="after", id=last.id))
        for last, item in pairwise(items)
    ]


def _direction(clause: Clause) -> int:
    """1 for later, -1 for earlier, and 0 if it says neither."""
    if shift := clause.want("time"):
        return shift.sign
    if clause.does("move", "put", "cut") and clause.has("up", "down"):
        return 1 if clause.has("down") else -1
    return int(clause.does("delay") or (clause.says("push") and clause.has("back")))


def _shifted(clause: Clause, scope: Scope, sign: int) -> Meaning:
    def is_count(mention: Mention) -> bool:
        bare = len(mention.numbers) == 1 and not (mention.is_ordinal or mention.noun)
        one = mention.noun == "clip" and mention.indefinite and mention.is_general
        return mention is not clause.subject and bool(mention.count or bare or one)

    cut, amount, counted = scope.cut, clause.take_amount(*LENGTHS), clause.take(where=is_count)
    count = (counted.count or next(iter(counted.numbers), 1)) if counted else 0
    if not count and clause.says("one slot", "one place", "one spot", "one position", "a slot"):
        count = 1
        clause.take_all(where=lambda m: m.numbers == [1] and m is not clause.subject)
    share = clause.degree**1.5

    def build(items: Sequence[AnyItem]) -> list[ops.Operation]:
        leader = items[0 if sign < 0 else -1]
        if isinstance(leader, Clip | Card) and not amount:
            passed = count or max(round(MOVED_SHARE * share * len(cut.clips)), 1)
            return _moved(items, _past_clips(cut, leader, sign, passed))
        by_s = seconds_of(amount, cut) if amount else count or MOVED_S * share
        return _moved(items, _by_seconds(cut, leader, sign * by_s))

    return meaning_of(targets(clause, scope), build, implied=any(w.implied for w in clause.wants))


def _by_seconds(cut: Cut, item: AnyItem, by_s: float) -> ops.Place:
    """A clip or card leaves a hole that closes, so to come later it also passes its own length."""
    lies = cut.place_of(item)
    start = lies.end_frame if isinstance(item, Clip | Card) and by_s > 0 else lies.at_frame
    return ops.Place(where="at", at_s=min(max(cut.rate.seconds(start) + by_s, 0), cut.length_s))


def _past_clips(cut: Cut, item: Clip | Card, sign: int, count: int) -> ops.Place:
    ahead = [c for c in cut.clips[::sign] if c != item and sign * (c.at_frame - item.at_frame) >= 0]
    if not ahead:
        raise Declined(
            sentence(f"{name(cut, item)} cannot come any {'later' if sign > 0 else 'earlier'}")
        )
    return ops.Place(where="after" if sign > 0 else "before", id=ahead[:count][-1].id)
