"""Clauses about what the title and the other cards say."""

import re
import string

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card
from beat_trailer.tools.editing.request.actions.items import meaning_of, targets, wants_removal
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.places import take_place
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, CARDS, LENGTHS, Clause, Mention
from beat_trailer.tools.editing.request.syntax.tokens import DATE

TEXT_ROLES = ("", "to", "as", "with", "for", "by")
"""A quotation with any other preposition is a place."""

UNDER = ("under", "underneath", "beneath", "below")


def read_card_text(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.does("hear"):
        return None
    readers = (_new_date, _other_words, _title, _all_cards, _new_text, _new_card)
    return next(filter(None, (reader(clause, scope) for reader in readers)), None)


def _texts(clause: Clause) -> list[Mention]:
    return [m for m in clause.mentions if m.quote and m.role in TEXT_ROLES and m.noun != "line"]


def _is_placed(clause: Clause) -> bool:
    at = clause.find("at", where=lambda m: m.times or m.is_part)
    return bool(at or clause.find(*BESIDE) or clause.has("first", "last"))


def _new_date(clause: Clause, scope: Scope) -> Meaning | None:
    """A date alone takes the place of the date on a card, and not of all its text."""
    dates = [m for m in _texts(clause) if re.search(DATE, m.quote, re.IGNORECASE)]
    if (
        not (dates and scope.context)
        or _is_placed(clause)
        or clause.does("add")
        or clause.has("not")
    ):
        return None
    dated = [card for card in scope.cut.cards if re.search(DATE, card.text, re.IGNORECASE)]
    if len(dated) != 1 or wants_removal(clause) or clause.names("card", "title"):
        return None
    clause.take_all(where=lambda m: m.quote or m.noun in CARDS)
    new = next((m for m in dates if m.quote.lower() not in dated[0].text.lower()), dates[0]).quote
    text = re.sub(DATE, lambda _: string.capwords(new), dated[0].text, flags=re.IGNORECASE)
    text = text if re.fullmatch(DATE, new, re.IGNORECASE) else new
    return Meaning([ops.SetCard(id=dated[0].id, text=text)], focus=[dated[0].id])


def _other_words(clause: Clause, scope: Scope) -> Meaning | None:
    """A word or two of a card are changed or taken out, as in: change "friend" to "family"."""
    said = [
        m
        for m in clause.mentions
        if not m.noun and (m.quote or (m.is_description and not m.definite))
    ]
    rewords = clause.does("say", "change", "replace") or any(m.quote for m in said)
    if not (scope.context and rewords):
        return None
    refused = [m for m in said if m.role in ("not", "instead")]
    for old in refused or said:
        new = next((m for m in said if m is not old and m.role in TEXT_ROLES), None)
        of_a_card = clause.find("from", "off", where=lambda m: m.noun in CARDS)
        dropped = bool(of_a_card) and (wants_removal(clause) or clause.does("cut"))
        named = clause.find(where=lambda m: m.noun in CARDS and (m.numbers or m.noun != "card"))
        cards = find(named, scope).items if named and old.quote else scope.cut.cards
        holders = [x for x in cards if isinstance(x, Card) and _is_part_of(old, new, x)]
        if len(holders) == 1 and (new or dropped) and (old.quote or refused):
            words = (new.quote or new.words) if new else ""
            text = _as_word(old).sub(words.replace("\\", r"\\"), holders[0].text, count=1)
            clause.take_all(where=lambda m: m in said or m.noun in CARDS)
            return Meaning([ops.SetCard(id=holders[0].id, text=" ".join(text.split()))])
    return None


def _as_word(mention: Mention) -> re.Pattern[str]:
    return re.compile(rf"\b{re.escape(mention.quote or mention.words)}\b", re.IGNORECASE)


def _is_part_of(old: Mention, new: Mention | None, card: Card) -> bool:
    """And not a short name for the whole card, as it is if much more is to take its place."""
    count, new_count = (len((m.quote or m.words).split()) if m else 0 for m in (old, new))
    small = count <= (len(card.text.split()) + 1) // 2 and new_count <= count + 1
    return small and bool(_as_word(old).search(card.text))


def _title(clause: Clause, scope: Scope) -> Meaning | None:
    named = clause.is_about("title") or clause.find("as", "for", where=lambda m: m.noun == "title")
    if not (named or clause.does("rename")) or clause.has("dislike"):
        return None
    said = [
        m
        for outcome in scope.done
        for m in outcome.clause.mentions
        if m.quote and not outcome.operations
    ]
    if not (texts := _texts(clause) or (said[-1:] if clause.does("change", "rename") else [])):
        part = clause.find("before", "after", "over") or (clause.subject and clause.subject.edge)
        return (
            Meaning([ops.SetTitle(text="")])
            if named and wants_removal(clause) and not part
            else None
        )
    other_card = not named and kind_of(clause.subject, scope) == "card" and clause.names("card")
    beside = any(
        m.noun == "title" and m.role in ("before", "after", "over") for m in clause.mentions
    )
    if other_card or beside or (clause.has("not") and not clause.has("be")):
        return None
    clause.take_all(where=lambda m: m.quote or m.noun in ("title", "film", "trailer"))
    text, title = texts[-1].quote, scope.cut.title if scope.context else None
    if "style" in clause.tags and clause.take_nouns("card", "lettering"):
        return Meaning([ops.SetTitle(text=text), ops.SetCardStyle(style=clause.tags["style"])])
    if title and title.text.casefold() == text.casefold():
        return Meaning([ops.SetCard(id=title.id, text=text, case="typed")])
    return Meaning([ops.SetTitle(text=text)], focus=[title.id] if title else [])


def _all_cards(clause: Clause, scope: Scope) -> Meaning | None:
    """ "no cards", "just the title", and the texts of all the cards at once."""
    subject, texts = clause.subject, _texts(clause)
    if (
        clause.is_about("title")
        and clause.has("only", "just")
        and clause.does_only("keep", "use", "show")
    ):
        return (
            None
            if clause.wants or clause.tags or clause.amounts
            else Meaning([ops.SetTaglines(texts=[])])
        )
    if not (subject and subject.noun == "card") or clause.is_remark or _is_placed(clause):
        return None
    if subject.plural and subject.quote:
        texts = [Mention(quote=subject.quote), *(m for m in texts if m is not subject)]
    elif not subject.is_general or clause.find("in", "except"):
        return None
    if clause.has("another") or clause.does("add"):
        return None
    if not texts:
        return _no_or_new_cards(clause, scope) if subject.plural else None
    several = subject.plural and len(texts) > (subject.definite and clause.says("text", "words"))
    only_one = not (scope.context and subject.definite and len(scope.cut.taglines) > 1)
    tagline = len(texts) == 1 and only_one and clause.says("tagline") and not clause.does("put")
    if not (several or tagline) or clause.has("not") or wants_removal(clause):
        return None
    clause.take_all(where=lambda m: m.quote)
    return Meaning([ops.SetTaglines(texts=[mention.quote for mention in texts])])


def _no_or_new_cards(clause: Clause, scope: Scope) -> Meaning | None:
    if wants_removal(clause):
        closing = scope.context and any(
            c.at_frame >= scope.cut.hit_frame for c in scope.cut.taglines
        )
        return None if closing else Meaning([ops.SetTaglines(texts=[])])
    anew = clause.does("restore", "change", "refill") or clause.has("different", "back")
    of_look = {"case", "style"} & set(clause.tags) or clause.names("lettering") or clause.amounts
    return Meaning([ops.SetTaglines(texts=None)]) if anew and not of_look else None


def _new_text(clause: Clause, scope: Scope) -> Meaning | None:
    card = _card_reworded(clause, scope)
    texts = [mention for mention in _texts(clause) if mention is not card]
    if not (card and texts) or clause.has("not", "another") or wants_removal(clause):
        return None
    if clause.does("swap") and kind_of(texts[0], scope) == "card":
        return None
    if card.noun == "slate" and not any(each.role == "slate" for each in scope.cut.cards):
        return None
    clause.subject, card.used = card, True
    clause.take_all(where=lambda m: m.quote or m.noun == "card")
    if len((found := targets(clause, scope)).items) != 1:
        raise Unread
    return meaning_of(
        found, lambda cards: [ops.SetCard(id=x.id, text=texts[0].quote) for x in cards]
    )


def _card_reworded(clause: Clause, scope: Scope) -> Mention | None:
    """The card of the cut that the clause could be giving new words to."""

    def is_card(mention: Mention | None) -> bool:
        if not mention or kind_of(mention, scope) != "card" or mention.indefinite:
            return False
        return mention.definite or not mention.is_general or mention.noun == "slate"

    subject = clause.subject
    if clause.says("own", "one more", "another") or (
        clause.does("add") and not clause.is_about("slate")
    ):
        return None
    if is_card(subject) and len(_texts(clause)) > (subject in _texts(clause)):
        return None if clause.find(*BESIDE) else subject
    if _is_placed(clause):
        return None
    if old := clause.find("instead", "for", "over", "in", "as", "not", where=is_card):
        if old.noun != "title" or not clause.says(*UNDER):
            return old
        old.used = any(card.role == "slate" for card in scope.cut.cards)
        return Mention(noun="slate") if old.used else None
    if kind_of(subject, scope) != "quote":
        return None
    recalled = clause.names("it") and not clause.does("put")
    earlier = (m for outcome in scope.done for m in outcome.clause.mentions if recalled)
    return next(filter(is_card, (scope.topic, *earlier, scope.focus if recalled else None)), None)


def _new_card(clause: Clause, scope: Scope) -> Meaning | None:
    def is_fresh(mention: Mention) -> bool:
        pointed = (
            (mention.definite and not clause.says("own"))
            or mention.quote
            or (mention.numbers and not mention.indefinite)
        )
        return mention.noun in ("card", "slate") and not pointed

    named = next(filter(is_fresh, clause.mentions), None)
    fresh = named or (clause.does("add") and clause.names("card"))
    texts = [m for m in _texts(clause) if fresh or _is_new_text(m, scope)]
    if clause.is_remark or clause.has("not", "actor") or wants_removal(clause):
        return None
    if not texts and named and (clause.does("add") or clause.has("another")):
        raise Declined('Say what the card should read, as in: add a card saying "Coming soon".')
    adds = named or clause.does("add", "put", "say", "open", "close", "show") or clause.has("wish")
    if not (texts and (adds or _is_placed(clause))) or clause.does(
        "move", "swap", "lock", "keep", "hear"
    ):
        return None
    if clause.says(*UNDER) and clause.find("over", where=lambda m: m.noun == "title"):
        raise Declined(
            "A line under the title needs `--slate` when the trailer is made. "
            "Or add a card after the title."
        )
    last = clause.take(where=lambda m: m.noun == "card" and m.numbers == [-1] and m.indefinite)
    clause.take_all(where=lambda m: m in texts or m is named or m.noun == "black")
    clause.take_all("", where=lambda m: m.noun == "card")
    over = clause.find("over", where=lambda m: kind_of(m, scope) == "clip" and not m.times)
    place = take_place(clause, scope, "new card") if scope.context else None
    closes = clause.is_about("end") or (place and place.where == "end" and clause.does("close"))
    if scope.context and scope.cut.title and (closes or (last and not place)):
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


def _is_new_text(mention: Mention, scope: Scope) -> bool:
    return kind_of(Mention(quote=mention.quote), scope) == "quote"
