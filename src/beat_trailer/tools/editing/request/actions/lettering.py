"""Clauses about how the cards are set: their case, size and style."""

from typing import cast

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Case
from beat_trailer.tools.delivery.cards.styles import STYLES
from beat_trailer.tools.editing.request.actions.items import meaning_of, targets
from beat_trailer.tools.editing.request.context import Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.targets import Found, find, kind_of
from beat_trailer.tools.editing.request.syntax.frames import CARDS, Clause

SIZE_STEP = 1.25


def read_lettering(clause: Clause, scope: Scope) -> Meaning | None:
    return _case(clause, scope) or _size(clause, scope) or _style(clause, scope)


def _is_about(clause: Clause, scope: Scope, *kinds: str) -> bool:
    return kind_of(clause.subject, scope) in kinds or clause.names(*kinds)


def _cards_meant(clause: Clause, scope: Scope) -> Found:
    clause.take_nouns("lettering")
    if mention := clause.take(where=lambda m: m.noun in CARDS and not m.listed and m.role):
        return find(mention, scope)
    if kind_of(clause.subject, scope) == "card":
        return targets(clause, scope)
    if scope.lost or any(outcome.problem for outcome in scope.done):
        raise Unread
    return (
        find(scope.topic, scope)
        if scope.topic and kind_of(scope.topic, scope) == "card"
        else Found(scope.cut.cards)
    )


def _case(clause: Clause, scope: Scope) -> Meaning | None:
    if "case" not in clause.tags or (clause.is_remark and not clause.has("not", "too", "dislike")):
        return None
    refused = clause.has("not", "no", "too", "dislike") or clause.does("remove")
    case = "typed" if refused else cast(Case, clause.tags["case"])
    return meaning_of(
        _cards_meant(clause, scope), lambda cards: [ops.SetCard(id=x.id, case=case) for x in cards]
    )


def _size(clause: Clause, scope: Scope) -> Meaning | None:
    want = clause.want("size")
    if not want or clause.has("not") or "style" in clause.tags:
        return None
    if not _is_about(clause, scope, "card", "lettering") or clause.has("only"):
        return None
    factor = SIZE_STEP ** (want.sign * clause.degree)
    return meaning_of(
        _cards_meant(clause, scope),
        lambda cards: [ops.SetCard(id=card.id, size_by=factor) for card in cards],
        want.implied,
    )


def _style(clause: Clause, scope: Scope) -> Meaning | None:
    """With no style named, the next one is tried, and "the other one" goes on through the rest."""
    lettering = _is_about(clause, scope, "lettering") or clause.says("style")
    style = (
        next((word for word in reversed(clause.words) if word in STYLES), "") if lettering else ""
    )
    style = style or clause.tags.get("style", "")
    lettering = lettering or bool(style and scope.topic and scope.topic.noun == "lettering")
    of_cards = _is_about(clause, scope, "card") and not any(m.quote for m in clause.mentions)
    against = clause.has("not", "less", "against mood") or clause.is_remark
    if not (lettering or (style and of_cards)) or (against and not clause.has("dislike", "less")):
        return None
    clause.take_all(where=lambda m: m.noun in ("lettering", *CARDS) or m.is_description)
    if style and not against:
        return Meaning([ops.SetCardStyle(style=style)])
    if not (
        clause.has("different", "another", "dislike", "less") or clause.does("change", "replace")
    ):
        return None
    first, *others = (each for each in STYLES if each not in (scope.cut.card_style, style))
    alternatives: list[list[ops.Operation]] = [[ops.SetCardStyle(style=each)] for each in others]
    return Meaning([ops.SetCardStyle(style=first)], alternatives, implied=clause.is_remark)
