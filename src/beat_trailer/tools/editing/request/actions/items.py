"""Clauses that remove, lock, unlock or swap items, be they clips, cards, lines or stops."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Line
from beat_trailer.tools.editing.items import AnyItem
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.places import take_range
from beat_trailer.tools.editing.request.lookup.targets import ITEM_KINDS, Found, find, kind_of
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, Clause, Mention

Builder = Callable[[Sequence[AnyItem]], Sequence[ops.Operation]]

SHOWING = ("show", "use", "put", "say", "hear", "add", "keep", "hide", "avoid")
"""With "not", these ask for something to go."""


def targets(clause: Clause, scope: Scope, narrowed: bool = True) -> Found:
    """The subject's items, and those listed with it. With `narrowed`, a place says which."""
    subject = clause.subject
    assert subject
    vague = not subject.is_precise or subject.is_ordinal
    within = take_range(clause, scope) if narrowed and vague else None
    if within and subject.is_general and not subject.plural:
        subject = Mention(noun=subject.noun, plural=clause.has("all"))
    found, kind = find(subject, scope, within), kind_of(subject, scope)

    def is_listed(mention: Mention) -> bool:
        return mention.listed and kind_of(mention, scope) in (*ITEM_KINDS, "part")

    for other in clause.take_all(subject.role, where=is_listed):
        if other.numbers and not other.noun and kind in ("card", "line"):
            other.noun = kind
        more = [item for item in find(other, scope).items if item not in found.items]
        found = Found([*found.items, *more])
    for other in clause.take_all("except"):
        other.noun = other.noun or ("" if other.quote else kind)
        spared = find(other, scope).items
        found = Found([item for item in found.items if item not in spared])
    if not found.items:
        raise Declined(f"The cut has no {kind} there.")
    return found


def meaning_of(found: Found, build: Builder, implied: bool = False) -> Meaning:
    """The operations for what was found, and as alternatives those for what else it could be."""
    others = []
    for other in found.others if len(found.items) == 1 else []:
        with suppress(Declined):
            others.append(list(build([other])))
    return Meaning(list(build(found.items)), others, implied, focus=[x.id for x in found.items])


def wants_removal(clause: Clause) -> bool:
    if clause.has("not"):
        return _forbids_showing(clause)
    if clause.amounts or "factor" in clause.tags:
        return False
    if clause.does("remove", "avoid", "hide") or (clause.does("use") and clause.find("without")):
        return True
    if clause.does("cut", "put", "keep") and (
        clause.has("out", "off") or (clause.says("out of") and not clause.does("duck"))
    ):
        return True
    if clause.verbs:
        lessens = clause.has("down", "up", "back") or clause.wants
        takes = (clause.says("take") and not clause.says("out of")) or (
            clause.says("pull") and clause.find(*BESIDE, "to")
        )
        return clause.does("cut") and not (lessens or takes)
    subject = clause.subject
    preceded = clause.has("no") and subject is not None and subject.follows == "flag"
    refused = subject in clause.mentions and subject and (preceded or subject.role == "without")
    reported = not clause.is_remark or clause.says("says", "said")
    return bool(clause.has("out") or refused) and reported and not clause.has("be", "unknown verb")


def _forbids_showing(clause: Clause) -> bool:
    """As in "don't show it" and "we don't need it", but not "don't put it first"."""
    if clause.has("unknown verb", "enough", "dislike") or clause.wants or clause.amounts:
        return False
    if clause.is_remark and not clause.does("avoid"):
        return False
    if not clause.verbs:
        return clause.has("wish") and not clause.has("be")
    placed = clause.does("put", "add") and clause.find(*BESIDE, "at", "to", "over")
    return clause.does_only(*SHOWING) and not (placed or clause.has("first", "last"))


def read_removal(clause: Clause, scope: Scope) -> Meaning | None:
    assert clause.subject
    kind = kind_of(clause.subject, scope)
    asked = wants_removal(clause) or (
        kind == "line" and clause.does("stop") and not clause.has("not")
    )
    disliked = clause.has("dislike", "dull") and kind in ("clip", "line") and not clause.has("not")
    disliked = disliked and not (clause.wants or clause.does("move", "lock", "swap"))
    if clause.subject.edge or not (asked or disliked):
        return None
    return meaning_of(
        targets(clause, scope),
        lambda items: [ops.Remove(id=item.id) for item in items],
        implied=not asked or clause.has("not"),
    )


def read_lock(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    assert subject
    if clause.has("not"):
        return None
    if clause.does("unlock"):
        return meaning_of(
            targets(clause, scope),
            lambda items: [ops.Unlock(id=x.id) for x in items if x.locked or len(items) == 1],
        )
    kept = (clause.does("keep") or clause.says("stay", "stays")) and not clause.wants
    if not (kept or clause.does("lock")):
        return None
    if kept and subject.is_general and subject.noun != "title" and not subject.plural:
        return Meaning()
    found = targets(clause, scope)
    only = clause.has("only", "just") or any(o.clause.says("only one") for o in scope.done)
    if kept and only and isinstance(found.items[0], Line | Card):
        cut = scope.cut
        kin: Sequence[AnyItem] = cut.lines if isinstance(found.items[0], Line) else cut.taglines
        gone = [ops.Remove(id=item.id) for item in kin if item not in found.items]
        return Meaning(list(gone), focus=[item.id for item in found.items])
    pair = next((m for o in scope.done for m in o.clause.mentions if len(m.numbers) > 1), None)
    if kept and pair and clause.has("only", "just"):
        return Meaning(
            [ops.Remove(id=x.id) for x in find(pair, scope).items if x not in found.items]
        )
    return meaning_of(
        found, lambda items: [ops.Lock(id=x.id) for x in items], implied=not clause.does("lock")
    )


def read_swap(clause: Clause, scope: Scope) -> Meaning | None:
    if not clause.does("swap") or clause.has("not"):
        return None
    items, kind = list(targets(clause, scope, narrowed=False).items), kind_of(clause.subject, scope)
    if len(items) == 1 and (other := clause.take("with", "for", "to", "", "of", "instead")):
        if other.numbers and not other.noun and kind != "clip":
            other.noun = kind
        items += find(other, scope).items
    if len(items) == 3 and clause.says("reverse", "invert"):
        del items[1]
    if len(items) != 2 or items[0] == items[1]:
        raise Declined('Name two things to swap, as in "swap clips 8 and 9".')
    return Meaning([ops.Swap(id=items[0].id, other=items[1].id)], focus=[x.id for x in items])
