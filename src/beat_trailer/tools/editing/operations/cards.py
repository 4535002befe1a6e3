"""Operations on the title and the other cards."""

import math
from dataclasses import replace

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cut, Gap
from beat_trailer.tools.delivery.cards.fonts import check_text
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.items import added, changed, find_as, with_rules, without
from beat_trailer.tools.editing.length import reading_s, suited_taglines
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations import overlays
from beat_trailer.tools.editing.operations.entries import card_entry
from beat_trailer.tools.editing.operations.places import (
    at,
    closing_cards,
    neighbour,
    opening_cards,
    over_picture,
    title_frame,
)
from beat_trailer.tools.editing.operations.row import Row

LATEST_SHARE = 0.85
"""Of the time before the title: a card that BEAT places leaves the rest to the climax."""
SIZES = (0.4, 2.5)


def add_card(cut: Cut, op: ops.AddCard, material: Material) -> Cut:
    """A card after the title is on black if the title is, and over the picture if the title is."""
    _check(cut, op.text)
    if op.to is None and cut.mostly_gaps:
        return _waiting(cut, texts=[*cut.word_gaps.texts, op.text])
    frames = cut.rate.frame(op.seconds) if op.seconds else _reading(cut, op.text)
    card = Card(at_frame=0, frames=max(frames, 1), text=op.text)
    to = op.to or place_after_the_others(cut)
    beside = neighbour(cut, to)
    if to.where == "after" and isinstance(beside, Card) and beside in closing_cards(cut):
        if over_picture(cut, beside):
            return overlays.add_closing(cut, card, beside, material)
    elif cut.rules.cards_over_picture if op.over_picture is None else op.over_picture:
        return overlays.lay_over(cut, card, to, material)
    row = Row(cut, material)
    give = gives.MEASURED if op.seconds else gives.MEASURED._replace(miss=10)
    row.insert(replace(card_entry(card, cut.rate), give=give), to)
    if not closing_cards(cut) and row.entries[-1].item is card:
        row.may_end_early = True
    return row.settle()


def place_after_the_others(cut: Cut, to_come: int = 1) -> ops.Place:
    """The place for the next of so many cards, spread evenly from the last one to the title.

    It is a cut on a beat, outside any line.
    """
    done, limit = max((card.end_frame for card in opening_cards(cut)), default=0), title_frame(cut)
    wanted = min(done + (limit - done) / (to_come + 1), max(LATEST_SHARE * limit, done + 1))
    lines, beats = [line.placed(cut.rate) for line in cut.lines], set(edges_of(cut.steps))
    slots = [
        slot
        for slot in (*cut.clips, *cut.gaps)
        if done < slot.at_frame < limit
        and slot.at_frame in beats
        and not any(line.at_frame < slot.at_frame < line.end_frame for line in lines)
    ]
    slot = min(slots, key=lambda each: abs(each.at_frame - wanted), default=None)
    if isinstance(slot, Clip):
        return ops.Place(where="before", id=slot.id)
    return at(cut, slot.at_frame) if slot else ops.Place(where="end")


def remove_card(cut: Cut, card: Card) -> Cut:
    """Its time on black goes to new clips. From the title on, it goes to the other cards there."""
    closing = closing_cards(cut)
    cut = without(cut, card)
    if closing == [card] and (picture := [*cut.clips, *cut.gaps]):
        # The picture goes on to the end, even where it had stopped under the title.
        first = max(card.at_frame, *(each.end_frame for each in picture))
        if cut.rate.seconds(cut.frames - first) > gives.MOST_CLOSING_BLACK_S:
            return _with_gap(cut, first, cut.frames)
    if any(card.overlaps(other) for other in (*cut.clips, *cut.gaps, *cut.cards)):
        return cut
    others = [other for other in closing if card in closing and other is not card]
    if any(other.at_frame < card.at_frame for other in others):
        for other in (other for other in others if other.end_frame == card.at_frame):
            cut = changed(cut, other, frames=other.frames + card.frames)
        return cut
    later = [other for other in cut.cards if other.at_frame >= card.end_frame]
    if later and card.end_frame > cut.hit_frame:
        for other in (other for other in later if other.overlaps(later[0])):
            frames = other.end_frame - card.at_frame
            cut = changed(cut, other, at_frame=card.at_frame, frames=frames)
        return cut
    if card.at_frame > cut.hit_frame:
        return cut
    end = cut.frames if card.end_frame > cut.hit_frame else card.end_frame
    return _with_gap(cut, card.at_frame, end)


def _with_gap(cut: Cut, first: int, end: int) -> Cut:
    gap = Gap(at_frame=first, frames=end - first)
    return cut.model_copy(update={"gaps": sorted([*cut.gaps, gap], key=lambda g: g.at_frame)})


def set_card(cut: Cut, op: ops.SetCard, material: Material) -> Cut:
    """A card grows if its new text needs longer to read than it has, and than the old did."""
    card = find_as(cut, op.id, Card)
    had = max(card.frames, _reading(cut, card.text))
    fields: dict[str, object] = {"reason": "request", "case": op.case or card.case}
    if op.size_by:
        fields["size"] = round(min(max(card.size * op.size_by, SIZES[0]), SIZES[1]), 2)
    if op.text is not None and op.text != card.text:
        _check(cut, op.text)
        fields |= {"text": op.text, "image": None}
    cut = changed(cut, card, **fields)
    card = find_as(cut, card.id, Card)
    needed = _reading(cut, card.text)
    if card.role != "tagline" or had >= needed:
        return cut
    row = Row(cut, material)
    if (index := row.index(card)) is None:
        return overlays.with_length(cut, card, needed, material)
    row.update(index, frames=needed, least=needed)
    return row.settle()


def set_title(cut: Cut, op: ops.SetTitle, material: Material) -> Cut:
    """A cut with no title gets one on the music's last hit, above the slate if there is one."""
    if not op.text.strip():
        return remove_card(cut, cut.title) if cut.title else cut
    if cut.title:
        return set_card(cut, ops.SetCard(id=cut.title.id, text=op.text), material)
    _check(cut, op.text)
    slate = next((card for card in cut.cards if card.role == "slate"), None)
    first, end = (slate.at_frame, slate.end_frame) if slate else (cut.hit_frame, cut.frames)
    title = Card(at_frame=first, frames=end - first, text=op.text, role="title")
    if slate:
        return added(cut, title)
    row = Row(cut, material)
    if cut.rules.cards_over_picture:
        row.reserve(title)
    else:
        row.lift(first, end)
        row.entries.append(card_entry(title, cut.rate))
    return row.settle()


def set_slate(cut: Cut, op: ops.SetSlate, material: Material) -> Cut:
    """A slate that carries the logo stays when its text goes."""
    slate = next((card for card in cut.cards if card.role == "slate"), None)
    if not op.text.strip():
        if slate and cut.logo:
            return changed(cut, slate, text="")
        return remove_card(cut, slate) if slate else cut
    if slate:
        return set_card(cut, ops.SetCard(id=slate.id, text=op.text), material)
    _check(cut, op.text)
    if not (title := cut.title):
        raise InputError("There is no title for it to go under; set a title, or add a card.")
    return added(
        cut, Card(at_frame=title.at_frame, frames=title.frames, text=op.text, role="slate")
    )


def set_taglines(cut: Cut, op: ops.SetTaglines, material: Material) -> Cut:
    """The present cards take the new texts in order, and any further ones follow them."""
    texts = [text for text in op.texts or [] if text.strip()]
    for text in texts:
        _check(cut, text)
    present = [card.id for card in opening_cards(cut)]
    for id_ in present[len(texts) :]:
        cut = remove_card(cut, find_as(cut, id_, Card))
    for id_, text in zip(present, texts, strict=False):
        cut = set_card(cut, ops.SetCard(id=id_, text=text), material)
    further = texts[len(present) :]
    if present:
        cut, further = add_in_order(cut, further, material), []
    count = max(suited_taglines(cut.length_s), 1) if op.texts is None else 0
    return with_rules(_waiting(cut, texts=further, cards=count), taglines=op.texts is None)


def add_in_order(cut: Cut, texts: list[str], material: Material) -> Cut:
    """The cut with these cards after its own, and before the title."""
    for done, text in enumerate(texts):
        to = place_after_the_others(cut, len(texts) - done)
        cut = add_card(cut, ops.AddCard(text=text, to=to), material)
    return cut


def set_card_style(cut: Cut, op: ops.SetCardStyle, material: Material) -> Cut:
    check_text([*(card.text for card in cut.cards), *cut.word_gaps.texts], op.style, cut.font)
    return _waiting(cut.model_copy(update={"card_style": op.style}), style=False)


def _waiting(cut: Cut, **fields: object) -> Cut:
    """The cut with these word gaps. The user's own cards take the place of BEAT's unwritten."""
    if fields.get("texts"):
        cut, fields = with_rules(cut, taglines=False), {"cards": 0} | fields
    return cut.model_copy(update={"word_gaps": cut.word_gaps.model_copy(update=fields)})


def _check(cut: Cut, text: str) -> None:
    if not text.strip():
        raise InputError("A card needs some text; to be rid of one, remove it.")
    check_text([text], cut.card_style, cut.font)


def _reading(cut: Cut, text: str) -> int:
    return math.ceil(reading_s(text) * cut.rate.fps)
