"""Clauses that make an item or the trailer longer or shorter."""

from collections.abc import Sequence
from typing import Literal

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.items import AnyItem, name, sentence
from beat_trailer.tools.editing.length import LONGEST_S, SHORTEST_S
from beat_trailer.tools.editing.request.actions.items import meaning_of, targets, wants_removal
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.targets import range_of
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of
from beat_trailer.tools.editing.request.syntax.frames import (
    BESIDE,
    LENGTHS,
    Amount,
    Clause,
    Mention,
)

TRIMMED, HELD = 1 / 3, 0.5
"""The shares of its length that an item loses or gains when no amount is given."""
MOST_HELD_S = 2.0
SAME_S = 0.12
SHORTER = {0.5: 0.85, 1: 0.75, 2: 0.5}
LONGER = {0.5: 1.15, 1: 1.33, 2: 2}
"""The trailer's new length over its old, by the clause's degree."""


def read_resize(clause: Clause, scope: Scope) -> Meaning | None:
    """For a clause whose subject is one or more items."""
    subject, cut = clause.subject, scope.cut
    assert subject
    if clause.does_only("keep") and clause.says("the longer", "the shorter"):
        return Meaning()
    sign, implied = _direction(clause)
    end = clause.find(
        where=lambda m: m.noun in ("start", "end") or bool(m.span and 0 in m.span and not m.role)
    )
    if (subject.edge or (end and end.span)) and wants_removal(clause):
        sign = -1
    elif end and end.span and not sign:
        raise Unread
    elif clause.does("stop") and (shift := clause.want("time")):
        sign = shift.sign
    amount = _amount(clause, scope, end)
    if not _resizes(clause, sign, amount is not None):
        return None
    edge = _edge(clause, end)

    def build(items: Sequence[AnyItem]) -> list[ops.Operation]:
        found: list[ops.Operation] = []
        for item in items:
            lies = cut.place_of(item)
            now_s = cut.rate.seconds(lies.frames)
            given = amount and Amount(
                seconds_of(amount, cut, lies.at_frame), "seconds", amount.role
            )
            by_s = (
                _measured(clause, now_s, given, sign) or _unmeasured(clause, now_s, sign)
            ) - now_s
            if now_s + by_s <= 0:
                raise Declined(sentence(f"{name(cut, item)} lasts only {now_s:.1f} s"))
            if by_s > cut.length_s / 2:
                raise Declined(sentence(f"{name(cut, item)} cannot last most of the trailer"))
            if abs(by_s) > SAME_S or by_s * sign > 0:
                longer = by_s > 0 and ops.Hold(id=item.id, by_s=min(by_s, 1800))
                found.append(longer or ops.Trim(id=item.id, by_s=-by_s, edge=edge))
        if not found:
            raise Declined(sentence(f"{name(cut, items[0])} has that length already"))
        return found

    if amount:
        amount.used = True
    return meaning_of(targets(clause, scope), build, implied and not clause.is_measured)


def read_length(clause: Clause, scope: Scope) -> Meaning | None:
    """For a clause about the whole trailer."""
    if clause.is_about("pace") or (clause.does("tighten") and not clause.amounts):
        return None
    amount = clause.take_amount("seconds") or _number_as_length(clause)
    sign, implied = (
        _direction(clause) if clause.want("length") or not clause.want("pace") else (0, False)
    )
    named = clause.names("trailer", "it") or not clause.does("hold")
    if not (named and (amount or "factor" in clause.tags or sign)):
        return None
    if implied and not amount and clause.find(where=lambda m: m.is_description and m.role != "for"):
        return None
    if amount and _only_mentions_a_time(clause):
        return None
    if amount and amount.value < SHORTEST_S and not sign and not clause.names("trailer", "it"):
        return None
    if amount and _is_the_new_length(clause, scope, amount, sign):
        return Meaning([ops.SetLength(seconds=amount.value)])
    now_s = scope.cut.length_s
    if amount and implied and not clause.has("detail"):
        amount.role = "by"
    wanted_s = _measured(clause, now_s, amount, sign)
    if not (wanted_s and amount):
        wanted_s = wanted_s or now_s * (LONGER if sign > 0 else SHORTER)[clause.degree]
        wanted_s = min(max(round(wanted_s), SHORTEST_S), LONGEST_S)
    return Meaning([ops.SetLength(seconds=round(wanted_s, 3))], implied=implied and not amount)


def is_length(mention: Mention | None, clause: Clause) -> bool:
    """Whether a time or a bare number is the trailer's length, as in "a 30" and "run 1:15"."""
    if mention is None or mention.noun or mention.words or mention.is_ordinal or mention.of_film:
        return False
    if len(mention.times or mention.numbers) != 1 or clause.wants or clause.amounts:
        return False
    if mention.indefinite:
        return (mention.times or mention.numbers)[0] >= SHORTEST_S
    others = [m for m in clause.mentions if m.noun not in ("trailer", "it") and m.role != "for"]
    sets = clause.does_only(
        "make", "last", *("trim", "hold", "cut", "put") * (mention.role == "to")
    )
    if not sets or others not in ([], [mention]):
        return False
    if mention.numbers:
        return mention.numbers[0] >= SHORTEST_S and clause.names("trailer", "it")
    return mention.role in ("", "to", "for") and not clause.is_remark


def _direction(clause: Clause) -> tuple[int, bool]:
    """1 for longer, -1 for shorter or 0, and whether that is only implied."""
    measured, want = clause.is_measured, clause.want("length", "pace")
    takes_off = clause.does("cut", "remove") and (measured or clause.has("down"))
    if takes_off or clause.does("trim", "tighten", "lower"):
        return -1, False
    if want:
        return want.sign * (1 if want.scale == "length" else -1), want.implied
    if clause.does("hold") or (clause.does("add", "raise") and measured):
        return 1, False
    if clause.amounts and clause.typed_sign:
        clause.amounts[0].role = "by"
        return clause.typed_sign, False
    if measured and (
        clause.has("off", "less") or (clause.subject and clause.subject.role == "off")
    ):
        return -1, False
    return int(measured and any(amount.role == "by" for amount in clause.amounts)), False


def _resizes(clause: Clause, sign: int, measured: bool) -> bool:
    moves = (clause.want("time") or clause.does("move", "delay")) and not clause.does(
        "trim", "stop"
    )
    if clause.has("not", "no") or (moves and not clause.want("length")):
        return False
    if sign:
        return True
    stated = clause.has("be") and not clause.has("wish")
    return (measured or clause.is_measured) and not (stated or clause.find(*BESIDE))


def _amount(clause: Clause, scope: Scope, end: Mention | None) -> Amount | None:
    """As given, or as "to 3", "its first second" or "the same length as clip 4" give it."""
    if amount := next((a for a in clause.amounts if a.unit in LENGTHS), None):
        return amount
    if end and end.span:
        return Amount(abs(sum(end.span)), "seconds", "by")
    assert clause.subject
    if (
        clause.subject.plural
        and not clause.verbs
        and (each := clause.take("at", where=lambda m: m.is_bare_time))
    ):
        return Amount(each.times[0], "seconds", "to")
    if (clause.has("same") or clause.says("as long as")) and (model := clause.take("as")):
        return Amount(range_of(model, scope).length_s, "seconds", "to")

    def is_seconds(mention: Mention) -> bool:
        bare = len(mention.numbers) == 1 and not (mention.noun or mention.is_ordinal)
        return bare and mention is not clause.subject and not mention.listed

    if clause.does("trim", "hold", "cut", "last", "make", "use") and (
        number := clause.take("to", "for", "by", "", where=is_seconds)
    ):
        return Amount(number.numbers[0], "seconds", number.role or "to")
    return None


def _edge(clause: Clause, end: Mention | None) -> Literal["start", "end"] | None:
    assert clause.subject
    if end:
        end.used = True
    said = clause.subject.edge or (
        end and (end.noun or ("end" if end.span and end.span[0] else "start"))
    )
    if said == "start":
        return "start"
    return "end" if said or clause.want("time") else None


def _measured(clause: Clause, now_s: float, given: Amount | None, sign: int) -> float | None:
    """The length that an amount in seconds or a factor asks for, or None if there is neither."""
    if "factor" in clause.tags:
        return now_s * float(clause.tags["factor"])
    if percent := clause.take_amount("percent"):
        return now_s * (
            percent.value / 100 if percent.role == "to" else 1 + sign * percent.value / 100
        )
    if given is None:
        return None
    if clause.has("back") and clause.does("make", "put", "add", "restore"):
        return now_s + given.value
    if clause.has("most", "least"):
        return (min if clause.has("most") else max)(given.value, now_s)
    if _is_a_difference(clause, given, now_s, sign):
        return now_s + (sign or 1) * given.value or -1
    return given.value


def _is_a_difference(clause: Clause, given: Amount, now_s: float, sign: int) -> bool:
    """True for "a second longer" and "trim a second"; false for "hold it for 3 seconds"."""
    if given.role in ("to", "by") or not sign:
        return given.role == "by"
    want = clause.want("length", "pace")
    compared = want and not want.implied and not clause.has("detail") and given.role != "for"
    if (
        compared
        or clause.has("off", "more", "less")
        or clause.does("add")
        or any(m.role == "off" for m in clause.mentions)
    ):
        return True
    if sign > 0:
        return given.value <= now_s
    return bool(clause.verbs) and given.role != "for" and not clause.has("detail")


def _unmeasured(clause: Clause, now_s: float, sign: int) -> float:
    if sign > 0:
        return now_s + min(HELD * now_s, MOST_HELD_S) * clause.degree
    return now_s * (1 - min(TRIMMED * clause.degree**0.6, 0.6))


def _number_as_length(clause: Clause) -> Amount | None:
    named = clause.subject if is_length(clause.subject, clause) else None
    named = named or clause.take("", "to", "for", where=lambda m: is_length(m, clause))
    return Amount((named.times or named.numbers)[0], "seconds", "to") if named else None


def _only_mentions_a_time(clause: Clause) -> bool:
    """As in "my brother watched it for 30 seconds"."""
    if clause.verbs or clause.wants or clause.has("wish") or clause.names("trailer"):
        return clause.has("too") and clause.is_remark and not clause.want("length")
    others = [
        m for m in clause.mentions if not (m.used or m.role in ("for", "of") or m.noun == "mood")
    ]
    return clause.has("be", "speaker") or bool(others)


def _is_the_new_length(clause: Clause, scope: Scope, amount: Amount, sign: int) -> bool:
    """Whether the amount is the length itself, and no difference or limit."""
    if clause.has("most"):
        return not scope.context
    if amount.role == "to" or not sign or clause.has("least"):
        return True
    differs = amount.role == "by" or clause.wants or clause.has("off", "less") or clause.does("add")
    if differs or clause.find("off") or amount.value < SHORTEST_S:
        return False
    return clause.names("trailer") or not clause.verbs or amount.value >= scope.cut.length_s / 2
