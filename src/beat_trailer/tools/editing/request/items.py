"""Clauses that do the same to any item, be it a clip, a card, a line or a stop: remove, lock, move,
swap, shorten and lengthen."""

from collections.abc import Callable, Sequence

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cut, Line
from beat_trailer.tools.editing.items import AnyItem, name, sentence
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.frames import Amount, Clause, Mention
from beat_trailer.tools.editing.request.places import LENGTHS, seconds_of, take_place, take_range
from beat_trailer.tools.editing.request.targets import Found, find, kind_of, referent

Builder = Callable[[Sequence[AnyItem]], list[ops.Operation]]

TRIMMED, HELD = 1 / 3, 0.5
"""The shares of its length that an item loses or gains when no amount is given."""
MOST_HELD_S = 2.0
MOVED_SHARE = 0.15
"""Of the clips: how many an item passes when it is only told to come earlier or later."""
SAME_S = 0.12


def read_item(clause: Clause, scope: Scope) -> Meaning | None:
    """For a clause whose subject is one or more items."""
    for reader in (_unlock, _swap, _together, _resize, _remove, _move, _lock):
        if meaning := reader(clause, scope):
            return meaning
    return None


def targets(clause: Clause, scope: Scope, narrowed: bool = True) -> Found:
    """The subject's items, and those listed with it. With `narrowed`, a place says which is meant."""
    subject = clause.subject
    assert subject
    vague = not subject.is_precise or subject.is_ordinal
    within = take_range(clause, scope) if narrowed and vague else None
    if within and vague and not (subject.words or subject.numbers or subject.plural):
        subject = Mention(noun=subject.noun, numbers=[1 if within.start_s else -1], is_ordinal=True)
    found, kind = find(subject, scope, within), kind_of(subject, scope)
    for other in clause.take_all(
        subject.role,
        where=lambda m: m.listed and kind_of(m, scope) in ("clip", "card", "line", "part"),
    ):
        if other.is_ordinal and not other.noun and kind != "clip":
            other.noun = kind
        found = Found(
            [*found.items, *(x for x in find(other, scope).items if x not in found.items)]
        )
    for other in clause.take_all("except"):
        other.noun = other.noun or ("" if other.quote else kind)
        spared = find(other, scope).items
        found = Found([item for item in found.items if item not in spared])
    return found


def meaning_of(found: Found, build: Builder, implied: bool = False) -> Meaning:
    others = []
    for other in found.others if len(found.items) == 1 else []:
        try:
            others.append(build([other]))
        except Declined:
            continue
    return Meaning(build(found.items), others, implied, focus=[item.id for item in found.items])


def wants_removal(clause: Clause) -> bool:
    if clause.has("not"):
        if (
            clause.has("unknown verb", "enough", "dislike")
            or clause.wants
            or clause.amounts
            or (clause.is_remark and not clause.does("avoid") and "can" not in clause.text.lower())
        ):
            return False
        wish = clause.has("wish") and not clause.verbs and not clause.has("be")
        return (
            bool(clause.verbs)
            and set(clause.verbs)
            <= {"show", "use", "put", "say", "hear", "add", "keep", "hide", "avoid"}
            and not (
                clause.does("put", "add")
                and clause.find("before", "after", "between", "at", "to", "over")
            )
            or wish
        )
    if clause.amounts or "factor" in clause.tags:
        return False
    if (
        clause.does("cut", "put", "keep")
        and clause.has("out", "off")
        or (clause.does("use") and clause.find("without"))
    ):
        return True
    only_cut = (
        clause.does("cut")
        and not clause.has("down", "up", "back")
        and not clause.wants
        and not clause.text.lower().startswith(("take", "pull"))
    )
    named = clause.subject is not None and clause.subject in clause.mentions
    bare = (
        not clause.verbs
        and (
            clause.has("out") or (named and (clause.has("no") or clause.subject.role == "without"))
        )
        and not clause.has("be", "unknown verb")
    )
    return clause.does("remove", "avoid", "hide") or only_cut or bare


def _unlock(clause: Clause, scope: Scope) -> Meaning | None:
    if not clause.does("unlock") or clause.has("not"):
        return None
    return meaning_of(
        targets(clause, scope),
        lambda items: [ops.Unlock(id=x.id) for x in items if x.locked or len(items) == 1],
    )


def _lock(clause: Clause, scope: Scope) -> Meaning | None:
    assert clause.subject
    stays = clause.does("last") and "stay" in clause.text.lower() and not clause.wants
    kept = (clause.does("keep") or stays) and not clause.has("not") and not clause.wants
    if clause.does("lock") and not clause.has("not"):
        kept = False
    elif not kept:
        return None
    subject = clause.subject
    if kept and not (
        subject.is_precise
        or subject.words
        or subject.is_part
        or subject.noun == "title"
        or subject.plural
    ):
        return Meaning()
    if (
        kept
        and (
            subject.noun in ("title", "slate")
            or not subject.is_precise
            and subject.noun in ("card", "line")
            and not subject.words
        )
        and scope.acted
        and not clause.has("only", "just")
    ):
        return Meaning()
    found = targets(clause, scope)
    if kept and clause.has("only", "just") and not isinstance(found.items[0], Clip):
        kin: Sequence[AnyItem] = (
            scope.cut.lines if isinstance(found.items[0], Line) else scope.cut.taglines
        )
        return Meaning([ops.Remove(id=item.id) for item in kin if item not in found.items])
    return meaning_of(found, lambda items: [ops.Lock(id=item.id) for item in items], implied=kept)


def _remove(clause: Clause, scope: Scope) -> Meaning | None:
    assert clause.subject
    disliked = (
        clause.has("dislike", "dull")
        and not clause.has("not")
        and kind_of(clause.subject, scope) == "clip"
        and not clause.verbs[1:]
    )
    if not (
        wants_removal(clause)
        or (disliked and not clause.wants and not clause.does("move", "lock", "swap"))
    ):
        return None
    if clause.subject.edge:
        return None
    implied = not wants_removal(clause) or clause.has("not")
    return meaning_of(
        targets(clause, scope), lambda items: [ops.Remove(id=x.id) for x in items], implied
    )


def _swap(clause: Clause, scope: Scope) -> Meaning | None:
    if not clause.does("swap") or clause.has("not"):
        return None
    found = targets(clause, scope, narrowed=False)
    items, kind = list(found.items), kind_of(clause.subject, scope)
    if len(items) == 1 and (other := clause.take("with", "for", "to", "", "before", "after")):
        if other.role in ("before", "after") or (
            other.noun == "clip" and not other.is_precise and not other.words
        ):
            side = other if other.role in ("before", "after") else clause.take("before", "after")
            cut, index = (
                scope.cut,
                scope.cut.clips.index(items[0]) if items[0] in scope.cut.clips else None,
            )
            if side is None or index is None or side.noun != "it":
                raise Unread
            items.append(
                cut.clips[
                    max(index - 1, 0)
                    if side.role == "before"
                    else min(index + 1, len(cut.clips) - 1)
                ]
            )
        else:
            other.noun = other.noun or (kind if other.is_ordinal else "")
            items += find(referent(other, scope), scope).items
    if len(items) != 2 or items[0] == items[1]:
        raise Declined('Name two things to swap, as in "swap clips 8 and 9".')
    return Meaning([ops.Swap(id=items[0].id, other=items[1].id)], focus=[item.id for item in items])


def _together(clause: Clause, scope: Scope) -> Meaning | None:
    if not clause.has("together") or clause.find("before", "after", "to") or not clause.verbs:
        return None
    items = targets(clause, scope).items
    if len(items) < 2:
        return None
    return Meaning(_after_one_another(items), focus=[item.id for item in items])


def _after_one_another(items: Sequence[AnyItem]) -> list[ops.Operation]:
    pairs = zip(items, items[1:], strict=False)
    return [ops.Move(id=item.id, to=ops.Place(where="after", id=last.id)) for last, item in pairs]


def _move(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.has("not") or clause.does("lock", "keep", "remove", "replace", "change"):
        return None
    if (
        clause.subject
        and clause.subject.noun == "card"
        and not clause.subject.definite
        and clause.text.lower().startswith(("a ", "an "))
    ):
        return None
    cut, kind, shift = scope.cut, kind_of(clause.subject, scope), clause.want("time")
    asks = clause.does(
        "move",
        "put",
        "open",
        "close",
        "delay",
        "start",
        "add",
        "last",
        "say",
        "hear",
        "use",
        "make",
        "cut",
        "show",
    ) or clause.has("wish")
    terse = (
        not clause.verbs
        and not clause.has("be")
        and clause.subject is not None
        and clause.subject.is_precise
    )
    if not (asks or terse or shift) or (clause.is_remark and not shift):
        return None
    if place := take_place(clause, scope, kind):
        clause.take("before", where=lambda m: m.noun == "title" and place.where == "end")
        found = targets(clause, scope, narrowed=False)
        clause.take("not", "instead")
        if place.id in [item.id for item in found.items]:
            raise Unread
        return meaning_of(
            found, lambda items: [ops.Move(id=items[0].id, to=place), *_after_one_another(items)]
        )
    moves = clause.does("move", "put", "cut")
    sign = (
        shift.sign
        if shift
        else 1
        if clause.does("delay") or moves and clause.has("down")
        else -1
        if moves and clause.has("up")
        else 0
    )
    if not sign:
        if clause.does("move"):
            raise Declined('Say where to, as in "after clip 9", "to 0:30" or "earlier".')
        return None
    amount = clause.take_amount(*LENGTHS)
    count = clause.take(
        where=lambda m: len(m.numbers) == 1 and not m.is_ordinal and m is not clause.subject
    )

    def build(items: Sequence[AnyItem]) -> list[ops.Operation]:
        by_s = seconds_of(amount, cut) if amount else None
        to = _shifted(
            cut,
            items[0 if sign < 0 else -1],
            sign,
            by_s,
            count.numbers[0] if count else None,
            clause.degree,
        )
        return [ops.Move(id=items[0].id, to=to), *_after_one_another(items)]

    return meaning_of(targets(clause, scope), build, bool(shift and shift.implied))


def _shifted(
    cut: Cut, item: AnyItem, sign: int, by_s: float | None, count: int | None, degree: float
) -> ops.Place:
    at_frame = cut.place_of(item).at_frame
    if not isinstance(item, Clip | Card) or by_s:
        by_s = by_s or (count or 1.5 * degree**1.5)
        extra_s = cut.rate.seconds(item.frames) if isinstance(item, Clip | Card) and sign > 0 else 0
        return ops.Place(
            where="at",
            at_s=min(max(cut.rate.seconds(at_frame) + sign * by_s + extra_s, 0), cut.length_s),
        )
    passed = [
        c for c in cut.clips[::sign] if c.id != item.id and sign * (c.at_frame - at_frame) >= 0
    ]
    if not passed:
        raise Declined(
            sentence(f"{name(cut, item)} cannot come any {'later' if sign > 0 else 'earlier'}")
        )
    steps = count or max(round(MOVED_SHARE * degree**1.5 * len(cut.clips)), 1)
    return ops.Place(
        where="after" if sign > 0 else "before", id=passed[min(steps, len(passed)) - 1].id
    )


def direction(clause: Clause) -> tuple[int, bool]:
    """1 for longer, -1 for shorter or 0, and whether that is only implied."""
    want = clause.want("length", "pace")
    measured = (
        any(a.unit in (*LENGTHS, "percent") for a in clause.amounts) or "factor" in clause.tags
    )
    if clause.does("trim", "tighten", "lower") or (
        clause.does("cut", "remove") and (measured or clause.has("down"))
    ):
        return -1, False
    if want:
        return want.sign * (1 if want.scale == "length" else -1), want.implied
    if clause.does("hold") or (clause.does("add", "raise") and measured):
        return 1, False
    if measured and clause.has("off", "less"):
        return -1, False
    return int(measured and any(amount.role == "by" for amount in clause.amounts)), False


def new_length(
    clause: Clause, now_s: float, given_s: float | None, role: str, sign: int
) -> float | None:
    """The length that an amount or a factor asks for, or None if the clause gives neither."""
    if "factor" in clause.tags:
        return now_s * float(clause.tags["factor"])
    if percent := next((a for a in clause.amounts if a.unit == "percent"), None):
        percent.used = True
        return now_s * (
            percent.value / 100 if percent.role == "to" else 1 + sign * percent.value / 100
        )
    if given_s is None:
        return None
    want = clause.want("length", "pace")
    compared = bool(want and not want.implied and not clause.has("detail")) and role != "for"
    if clause.has("most") or clause.has("least"):
        return min(given_s, now_s) if clause.has("most") else max(given_s, now_s)
    if role == "to" or not sign and role != "by":
        return given_s
    if (
        role == "by"
        or compared
        or clause.has("off", "more", "less")
        or clause.does("add")
        or clause.find("off")
    ):
        return now_s + (sign or 1) * given_s
    if sign > 0:
        return given_s if given_s > now_s else now_s + given_s
    return given_s if role == "for" or not clause.verbs or clause.has("detail") else now_s - given_s


def _resize(clause: Clause, scope: Scope) -> Meaning | None:
    subject, cut = clause.subject, scope.cut
    assert subject
    sign, implied = direction(clause)
    if subject.edge and wants_removal(clause):
        sign = -1
    timed = (clause.want("time") or clause.does("move", "delay")) and not clause.does(
        "trim", "stop"
    )
    measured = (
        any(a.unit in (*LENGTHS, "percent") for a in clause.amounts) or "factor" in clause.tags
    )
    if clause.has("not") or (timed and not clause.want("length")) or not (sign or measured):
        return None
    if not sign and (
        clause.find("before", "after", "between") or clause.has("be") and not clause.has("wish")
    ):
        return None
    if clause.does("stop") and (want := clause.want("time")):
        sign = want.sign
    amount = clause.take_amount(*LENGTHS)
    if amount is None and (
        number := clause.take("to", "for", "by", where=lambda m: len(m.numbers) == 1 and not m.noun)
    ):
        amount = Amount(number.numbers[0], "seconds", number.role)
    end = clause.take(where=lambda m: m.noun in ("start", "end") and m is not subject)
    edge = subject.edge or (end.noun if end else "") or ("end" if clause.want("time") else "")

    def build(items: Sequence[AnyItem]) -> list[ops.Operation]:
        found: list[ops.Operation] = []
        for item in items:
            lies = cut.place_of(item)
            now_s, given_s = (
                cut.rate.seconds(lies.frames),
                amount and seconds_of(amount, cut, lies.at_frame),
            )
            wanted_s = new_length(clause, now_s, given_s, amount.role if amount else "", sign)
            if wanted_s is None:
                share = (
                    HELD * clause.degree if sign > 0 else -min(TRIMMED * clause.degree**0.6, 0.6)
                )
                wanted_s = now_s + min(share * now_s, MOST_HELD_S * clause.degree)
            if wanted_s <= 0:
                raise Declined(sentence(f"{name(cut, item)} lasts only {now_s:.1f} s"))
            if wanted_s > now_s + SAME_S or (wanted_s > now_s and sign > 0):
                found.append(ops.Hold(id=item.id, by_s=min(wanted_s - now_s, 1800)))
            elif wanted_s < now_s - SAME_S or (wanted_s < now_s and sign < 0):
                found.append(ops.Trim(id=item.id, by_s=now_s - wanted_s, edge=edge or None))  # type: ignore[arg-type]
        if not found:
            raise Declined(sentence(f"{name(cut, items[0])} has that length already"))
        return found

    return meaning_of(targets(clause, scope), build, implied and not measured)
