"""Clauses about what the cards say and how they are set."""

import re

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.frames import CARDS, Clause, Mention
from beat_trailer.tools.editing.request.items import meaning_of, targets, wants_removal
from beat_trailer.tools.editing.request.places import LENGTHS, seconds_of, take_place
from beat_trailer.tools.editing.request.targets import Found, find, kind_of

STYLES = "classic, epic, action, future, modern, elegant, dread or playful"
STYLE_NAMES = STYLES.replace(",", "").replace(" or ", " ").split()
SIZE_STEP = 1.25
DATE = re.compile(
    r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d.*", re.IGNORECASE
)


def read_cards(clause: Clause, scope: Scope) -> Meaning | None:
    for reader in (_title, _case, _style, _size, _all_cards, _new_text, _new_card):
        if meaning := reader(clause, scope):
            return meaning
    return None


def _is_about(clause: Clause, scope: Scope, *kinds: str) -> bool:
    return kind_of(clause.subject, scope) in kinds or clause.names(*kinds)


def _texts(clause: Clause) -> list[Mention]:
    """The quotations that are not a place, in order."""
    roles = ("", "to", "as", "with", "for", "instead")
    return [m for m in clause.mentions if m.quote and m.role in roles and m.noun != "line"]


def _title(clause: Clause, scope: Scope) -> Meaning | None:
    named = clause.subject is not None and clause.subject.noun == "title"
    named = named or clause.find("as", "for", where=lambda m: m.noun == "title") is not None
    texts = [m for m in _texts(clause) if m.role != "instead"]
    if (
        clause.has("dislike")
        or (clause.has("not") and not clause.has("be"))
        or not (named or clause.does("rename"))
    ):
        return None
    if not texts:
        removed = named and wants_removal(clause) and not clause.find("before", "after", "over")
        return (
            Meaning([ops.SetTitle(text="")])
            if removed and clause.subject and not clause.subject.edge
            else None
        )
    if clause.does("rename") and kind_of(clause.subject, scope) == "card" and not named:
        return None
    if clause.does("add", "put") and clause.find("before", "after", "over"):
        return None
    clause.take_all(where=lambda m: m.quote or m.noun in ("title", "film", "trailer"))
    text, title = texts[0].quote, scope.cut.title if scope.context else None
    if "style" in clause.tags and clause.take(
        "with", "in", where=lambda m: m.noun in ("card", "lettering")
    ):
        return Meaning([ops.SetTitle(text=text), ops.SetCardStyle(style=clause.tags["style"])])
    if title and title.text.casefold() == text.casefold():
        return Meaning([ops.SetCard(id=title.id, text=text, case="typed")])
    return Meaning([ops.SetTitle(text=text)], focus=[title.id] if title else [])


def _cards_meant(clause: Clause, scope: Scope) -> Found:
    if kind_of(clause.subject, scope) == "card":
        return targets(clause, scope)
    if mention := clause.take(where=lambda m: m.noun in CARDS):
        return find(mention, scope)
    return Found(list(scope.cut.cards))


def _case(clause: Clause, scope: Scope) -> Meaning | None:
    if (case := clause.tags.get("case")) is None or (
        clause.has("be") and not clause.has("wish", "not", "too")
    ):
        return None
    if clause.has("not", "no", "too", "dislike") or clause.does("remove"):
        case = "typed"
    found = _cards_meant(clause, scope)
    return meaning_of(found, lambda cards: [ops.SetCard(id=card.id, case=case) for card in cards])  # type: ignore[arg-type]


def _style(clause: Clause, scope: Scope) -> Meaning | None:
    said = clause.text.lower().split()
    lettering = _is_about(clause, scope, "lettering") or "style" in said
    style = clause.tags.get("style") or (
        next((word for word in said if word in STYLE_NAMES), None) if lettering else None
    )
    if not (
        lettering or (style and _is_about(clause, scope, "card", "title") and not _texts(clause))
    ):
        return None
    complaint = clause.has("too", "not", "dislike", "less", "against mood") or (
        clause.has("be") and not clause.has("wish")
    )
    if style and not complaint:
        clause.take_all(where=lambda m: m.noun in ("lettering", *CARDS) or m.is_description)
        return Meaning([ops.SetCardStyle(style=style)])
    if (
        lettering
        and not complaint
        and not clause.want("size")
        and (clause.verbs or clause.has("wish"))
    ):
        raise Declined(f"Name a style for the lettering: {STYLES}.")
    return None


def _size(clause: Clause, scope: Scope) -> Meaning | None:
    want = clause.want("size")
    if not want or not _is_about(clause, scope, "card", "lettering") or clause.has("not", "only"):
        return None
    factor = SIZE_STEP ** (want.sign * clause.degree)
    return meaning_of(
        _cards_meant(clause, scope),
        lambda cards: [ops.SetCard(id=c.id, size_by=factor) for c in cards],
        want.implied,
    )


def _all_cards(clause: Clause, scope: Scope) -> Meaning | None:
    """ "no cards", "just the title", and the texts of all the cards at once."""
    subject, texts = clause.subject, _texts(clause)
    if (
        subject
        and subject.noun == "title"
        and clause.has("only", "just")
        and not clause.wants
        and not clause.does("hold", "trim", "lock")
    ):
        return Meaning([ops.SetTaglines(texts=[])])
    if subject and subject.noun == "card" and subject.plural and subject.quote:
        texts, subject = [Mention(quote=subject.quote), *texts], Mention(noun="card", plural=True)
    if (
        subject is None
        or subject.noun != "card"
        or subject.is_precise
        or subject.words
        or clause.is_remark
    ):
        return None
    if (
        clause.find("before", "after", "between", "at", "in", "except")
        or clause.has("another")
        or clause.does("add")
    ):
        return None
    if subject.plural and not texts and wants_removal(clause):
        if scope.context and any(c.at_frame >= scope.cut.hit_frame for c in scope.cut.taglines):
            return None
        return Meaning([ops.SetTaglines(texts=[])])
    if (
        subject.plural
        and not texts
        and (clause.does("restore", "change", "refill") or clause.has("different", "back"))
    ):
        return Meaning([ops.SetTaglines(texts=None)])
    several = subject.plural and len(texts) > (subject.definite and "text" in clause.text.lower())
    single = (
        len(texts) == 1
        and not subject.plural
        and not clause.does("put")
        and (not scope.context or len(scope.cut.taglines) < 2 or not subject.definite)
        and "tagline" in clause.text.lower().replace(" ", "")
    )
    if (several or single) and not clause.has("not") and not wants_removal(clause):
        clause.take_all(where=lambda m: m.quote)
        return Meaning([ops.SetTaglines(texts=[m.quote for m in texts])])
    return None


def _new_text(clause: Clause, scope: Scope) -> Meaning | None:
    subject, texts = clause.subject, _texts(clause)
    if subject and subject.quote and kind_of(subject, scope) == "quote":
        old = clause.find(
            "instead",
            "for",
            "over",
            "in",
            "as",
            "not",
            where=lambda m: kind_of(m, scope) == "card" and (m.definite or m.is_precise),
        )
        topic = (
            scope.topic
            if kind_of(scope.topic, scope) == "card" and not clause.does("add")
            else None
        )
        if (
            topic is None
            and old is None
            and not clause.does("add", "put")
            and scope.context
            and not scope.topic
            and clause.names("it")
        ):
            focus = [c.id for c in scope.cut.cards if c.id in scope.known.memory.focus]
            topic = Mention(ids=focus) if len(focus) == 1 else None
        subject = old or topic
    texts = [m for m in texts if m is not subject and m.role != "instead"]
    if (
        not texts
        or kind_of(subject, scope) != "card"
        or clause.has("not", "another")
        or clause.find("before", "after", "between")
        and not (subject and subject.definite)
    ):
        return None
    assert subject
    if (
        not (subject.definite or subject.is_precise or subject.words or subject.noun == "slate")
        or (subject.is_ordinal and clause.text.lower().startswith(("a ", "an ")))
        or (clause.does("add") and subject.noun != "slate")
    ):
        return None
    if wants_removal(clause) or clause.does("swap") and kind_of(texts[0], scope) == "card":
        return None
    if subject.noun == "slate" and not any(card.role == "slate" for card in scope.cut.cards):
        return None
    clause.subject, subject.used = subject, True
    clause.take_all(where=lambda m: m.quote or m.noun == "card")
    found = targets(clause, scope)
    if len(found.items) != 1:
        raise Unread
    return meaning_of(
        found,
        lambda cards: [ops.SetCard(id=c.id, text=_text_for(c, texts[0].quote)) for c in cards],
    )


def _text_for(card: object, text: str) -> str:
    """A date alone takes the place of the slate's date, and not of all its text."""
    if (
        isinstance(card, Card)
        and card.role == "slate"
        and DATE.match(text)
        and DATE.search(card.text)
    ):
        return DATE.sub(lambda _: text, card.text)
    return text


def _new_card(clause: Clause, scope: Scope) -> Meaning | None:
    texts = [
        m
        for m in _texts(clause)
        if m.role != "instead"
        and (
            m.noun == "card"
            or kind_of(m, scope) == "quote"
            or clause.find("", "as", where=lambda c: c.noun == "card" and not c.definite)
            or (clause.subject and clause.subject.noun == "card" and not clause.subject.definite)
        )
    ]
    named = clause.find(
        "",
        "as",
        "over",
        "in",
        "with",
        where=lambda m: m.noun in ("card", "slate") and not m.is_precise,
    )
    if (
        not texts
        or clause.is_remark
        or clause.has("not", "actor")
        or wants_removal(clause)
        or clause.does("move", "swap", "lock", "keep", "hear")
    ):
        if (
            named
            and not named.definite
            and not texts
            and (clause.does("add") or clause.has("another"))
            and not clause.has("not")
        ):
            raise Declined('Say what the card should read, as in: add a card saying "Coming soon".')
        return None
    if not (
        named
        or clause.does("add", "put", "say", "open", "close", "show")
        or clause.has("wish")
        or clause.find("before", "after", "between", "at")
    ):
        return None
    for mention in (*texts, named):
        if mention:
            mention.used = True
    clause.take_all("over", where=lambda m: m.noun == "black")
    over = clause.find("over", where=lambda m: kind_of(m, scope) == "clip" and not m.times)
    place = take_place(clause, scope, "new card") if scope.context else None
    if (
        place
        and place.where == "end"
        and scope.cut.title
        and not clause.find("before")
        and clause.does("close")
    ):
        place = ops.Place(where="after", id=scope.cut.cards[-1].id)
    amount = clause.take_amount(*LENGTHS)
    seconds = seconds_of(amount, scope.cut) if amount else None
    ordered = texts[::-1] if place and place.where in ("after", "start") else texts
    on_picture = True if over and place else None
    return Meaning(
        [
            ops.AddCard(text=m.quote, to=place, seconds=seconds, over_picture=on_picture)
            for m in ordered
        ]
    )
