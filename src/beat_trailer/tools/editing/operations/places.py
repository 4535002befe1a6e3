"""From the places and ranges that operations name to frames of the trailer."""

from typing import Literal

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Card, Cut
from beat_trailer.messages.operations import Place
from beat_trailer.messages.rules import Scoped
from beat_trailer.tools.editing.items import AnyItem, find

Edge = Literal["start", "end"] | None


def frame_of(cut: Cut, at_s: float | None) -> int:
    """The trailer's frame at this time. Raises `InputError` outside the trailer."""
    if at_s is None:
        raise InputError('A place "at" needs a time.')
    if not 0 <= at_s <= cut.length_s + cut.rate.seconds(1):
        raise InputError(f"The trailer lasts {cut.length_s:.4g} s, and has nothing at {at_s:g} s.")
    return min(cut.rate.frame(at_s), cut.frames - 1)


def frames_of(cut: Cut, during: Span | None) -> range:
    """The frames of a range that lie in the trailer, and with no range all of them."""
    if during is None:
        return range(cut.frames)
    frames = range(frame_of(cut, during.start_s), min(cut.rate.frame(during.end_s), cut.frames))
    if not frames:
        raise InputError("A range must end after it begins.")
    return frames


def scope_of(cut: Cut, during: Span | None) -> Scoped:
    frames = frames_of(cut, during)
    return Scoped(start=frames.start / cut.frames, end=frames.stop / cut.frames)


def at(cut: Cut, frame: float) -> Place:
    return Place(where="at", at_s=cut.rate.seconds(frame))


def neighbour(cut: Cut, place: Place) -> AnyItem | None:
    """The item that the place is before or after, or None if it is another kind of place."""
    if place.where not in ("before", "after"):
        return None
    if not place.id:
        raise InputError(f'A place "{place.where}" needs the id of an item.')
    return find(cut, place.id)


def start_for(cut: Cut, place: Place, frames: int) -> int:
    """Where something this long would begin at the place, whatever lies there now."""
    if item := neighbour(cut, place):
        lies = cut.place_of(item)
        return lies.end_frame if place.where == "after" else max(lies.at_frame - frames, 0)
    if place.where == "at":
        return frame_of(cut, place.at_s)
    return 0 if place.where == "start" else max(title_frame(cut) - frames, 0)


def title_frame(cut: Cut) -> int:
    """Where the title comes up, or with no title where the music's last hit falls."""
    return cut.title.at_frame if cut.title else cut.hit_frame


def closing_cards(cut: Cut) -> list[Card]:
    """The title, the slate, and the cards that come after either."""
    first = min((card.at_frame for card in cut.cards if card.role != "tagline"), default=cut.frames)
    return [card for card in cut.cards if card.at_frame >= first]


def opening_cards(cut: Cut) -> list[Card]:
    """The cards before the title."""
    closing = closing_cards(cut)
    return [card for card in cut.cards if card not in closing]


def slates_under(cut: Cut, card: Card) -> list[Card]:
    """The slates that share a title's frames, and go where it goes."""
    if card.role != "title":
        return []
    return [each for each in cut.cards if each.role == "slate" and each.overlaps(card)]


def over_picture(cut: Cut, card: Card) -> bool:
    return any(card.overlaps(slot) for slot in (*cut.clips, *cut.gaps))
