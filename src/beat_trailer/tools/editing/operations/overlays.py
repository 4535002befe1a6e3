"""Cards that lie over the picture. They keep their own time, and other words make room for them."""

from collections.abc import Sequence

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Cut
from beat_trailer.tools.editing.grid import edges_of, whole_beats
from beat_trailer.tools.editing.items import added, name, sentence, without
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.entries import SHORTEST_TITLE_S
from beat_trailer.tools.editing.operations.picture import SHORTEST_CARD_S
from beat_trailer.tools.editing.operations.places import (
    Edge,
    closing_cards,
    neighbour,
    over_picture,
    slates_under,
    start_for,
)
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.words import NoRoom, clashes, free_starts

NEAR_ENOUGH_S = 1.5
"""A card takes a free beat this near its place before other words give way."""


def lay_over(cut: Cut, card: Card, to: ops.Place, material: Material) -> Cut:
    """Put a new or a present card over the picture, on a beat at or near the place."""
    if to.id == card.id:
        raise InputError("A card cannot be put next to itself.")
    cut, card = without(cut, card), card.model_copy(update={"reason": "request"})
    beside, closing = neighbour(cut, to), closing_cards(cut)
    if to.where == "after" and isinstance(beside, Card) and beside in closing:
        if over_picture(cut, beside):
            return add_closing(cut, card, beside, material)
        raise InputError("No picture follows the title, so add a new card there instead.")
    wanted = start_for(cut, to, card.frames)
    limit = min((each.at_frame for each in closing), default=cut.frames)
    starts = [edge for edge in edges_of(cut.steps) if edge + card.frames <= limit]
    if to.where == "after":
        starts = [start for start in starts if start >= wanted] or starts[-1:]
    elif to.where == "before":
        starts = [start for start in starts if start <= wanted]
    if not starts:
        raise NoRoom(f'The card "{card.text}" is too long for this trailer.')

    def nearest(among: Sequence[int]) -> Card:
        return _at(card, min(among, key=lambda start: abs(start - wanted)), card.frames)

    free = sorted(set(starts).intersection(free_starts(cut, material, card)))
    if free and abs(nearest(free).at_frame - wanted) <= cut.rate.frame(NEAR_ENOUGH_S):
        return added(cut, nearest(free))
    try:
        return _making_room(cut, [nearest(starts)], material)
    except NoRoom:
        if not free:
            raise
        return added(cut, nearest(free))


def swap(cut: Cut, one: Card, other: Card, material: Material) -> Cut:
    """Each takes the other's start, and keeps its own length."""
    cut = without(cut, one, other)
    for card, slot in sorted([(one, other), (other, one)], key=lambda pair: pair[1].at_frame):
        to = ops.Place(where="at", at_s=cut.rate.seconds(slot.at_frame))
        if cut.title and slot.at_frame > cut.title.at_frame:
            to = ops.Place(where="after", id=closing_cards(cut)[-1].id)
        cut = lay_over(cut, card, to, material)
    return cut


def resize(cut: Cut, card: Card, by_s: float, edge: Edge, material: Material) -> Cut:
    """Lengthen a card by whole beats, or with a negative time shorten it.

    A title grows at its start, and shrinks there until it is back on the last hit. Any other
    card changes at its end, unless `edge` is its start.
    """
    early_title = card.role != "tagline" and (by_s > 0 or card.at_frame < cut.hit_frame)
    at_start = card.role == "tagline" and edge == "start"
    if early_title or at_start:
        by = card.at_frame - whole_beats(cut, card.at_frame, -by_s)
    else:
        by = whole_beats(cut, card.end_frame, by_s) - card.end_frame
    if by_s > 0:
        frames = card.frames + (by or cut.rate.frame(by_s))
        if at_start and card not in closing_cards(cut) and frames <= card.end_frame:
            longer = _at(card, card.end_frame - frames, frames)
            longer = longer.model_copy(update={"reason": "request"})
            return _making_room(without(cut, card), [longer], material)
        return with_length(cut, card, frames, material)
    frames = max(card.frames + by, cut.rate.frame(SHORTEST_CARD_S))
    if frames >= card.frames:
        raise InputError(sentence(f"{name(cut, card)} is as short as it can be"))
    start = min(card.end_frame - frames, cut.hit_frame) if early_title else card.at_frame
    start = card.end_frame - frames if at_start else start
    group = [card.model_copy(update={"reason": "request"}), *slates_under(cut, card)]
    return added(without(cut, *group), *(_at(each, start, frames) for each in group))


def with_length(cut: Cut, card: Card, frames: int, material: Material) -> Cut:
    """It changes at its end if that is free, or else at its start."""
    group = [card.model_copy(update={"reason": "request"}), *slates_under(cut, card)]
    rest = without(cut, *group)
    for start in (card.at_frame, card.end_frame - frames):
        if start >= 0 and not clashes(rest, material, _at(card, start, frames)):
            return added(rest, *(_at(each, start, frames) for each in group))
    if card in (closing := closing_cards(cut)):
        return _closing(cut, closing, {card.id: frames}, material)
    limit = min((each.at_frame for each in closing), default=cut.frames)
    if frames > limit:
        raise NoRoom
    return _making_room(rest, [_at(group[0], min(card.at_frame, limit - frames), frames)], material)


def add_closing(cut: Cut, card: Card, after: Card, material: Material) -> Cut:
    """Put a card after the title or a later card. The title gets shorter, then comes earlier."""
    closing = closing_cards(cut)
    index = sum(each.at_frame < after.end_frame for each in closing)
    first, spare = closing[0], cut.frames - max(each.end_frame for each in closing)
    least = min(cut.rate.frame(SHORTEST_TITLE_S), first.frames)
    frames = {first.id: max(first.frames - max(card.frames - spare, 0), least)}
    return _closing(cut, [*closing[:index], card, *closing[index:]], frames, material)


def _closing(cut: Cut, cards: list[Card], frames: dict[str, int], material: Material) -> Cut:
    """The cards laid end to end up to the trailer's last frame, some with new lengths by id."""
    slates = slates_under(cut, cut.title) if cut.title else []
    laid, end = [], cut.frames
    for card in reversed([card for card in cards if card not in slates]):
        length = frames.get(card.id, card.frames)
        if (end := end - length) < 0:
            raise NoRoom
        laid += [_at(each, end, length) for each in (card, *slates_under(cut, card))]
    return _making_room(without(cut, *cards), laid, material)


def _making_room(cut: Cut, cards: list[Card], material: Material) -> Cut:
    row = Row(cut, material)
    for card in cards:
        row.reserve(card)
    return row.settle()


def _at(card: Card, at_frame: int, frames: int) -> Card:
    return card.model_copy(update={"at_frame": at_frame, "frames": frames})
