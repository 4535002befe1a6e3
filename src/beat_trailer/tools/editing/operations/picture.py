"""Operations that rearrange and retime clips, and the cards that share their row."""

from dataclasses import replace

import numpy as np

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Card, Clip, Cut, Placed
from beat_trailer.progress import note
from beat_trailer.tools.editing.grid import beat_at, jitter
from beat_trailer.tools.editing.items import changed, find_as, name, sentence
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations.entries import MOST_CLOSING_BLACK_S, Entry, Keeps
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.operations.places import Edge, closing_cards
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.words import NoRoom

SHORTEST_CARD_S = 1.0
MOST_STRAYED_S = 4.0
OTHER_EDGE = 24.0
"""The drift of an entry with one edge named. A beat of it costs less than a new clip."""
KEEPS: dict[Edge, Keeps] = {None: "time", "start": "end", "end": "start"}
"""By the edge that gains or loses frames."""


def move(cut: Cut, item: Clip | Card, to: ops.Place, material: Material) -> Cut:
    """Move a clip, or a card on black. It keeps its length."""
    if to.id == item.id:
        raise InputError(sentence(f"{name(cut, item)} cannot be put next to itself"))
    row = Row(cut, material)
    entry = row.entries.pop(row.index_of(item)).as_requested()
    row.insert(replace(entry, give=gives.PLACED, keeps="start"), to)
    try:
        return row.settle()
    except NoRoom:
        beat = max(step.frames for step in cut.steps)
        if isinstance(item, Clip) and len(row.rooms()[row.index_of(item)]) < beat:
            raise NoRoom(
                f"The shot of {name(cut, item)} is shorter than a beat of the music there; choose "
                "another place or another shot."
            ) from None
        raise


def swap(cut: Cut, one: Clip | Card, other: Clip | Card, material: Material) -> Cut:
    """Neighbours keep their lengths. Any others take each other's, so that nothing else moves."""
    row = Row(cut, material)
    places = row.index_of(one), row.index_of(other)
    slots = [row.entries[index] for index in places]
    apart = abs(places[0] - places[1]) > 1 and type(one) is type(other)
    for index, slot, entry in zip(places, slots, slots[::-1], strict=True):
        takes_length = apart and not entry.ties
        row.entries[index] = replace(
            entry.as_requested(),
            at_frame=slot.at_frame,
            frames=slot.frames if takes_length else entry.frames,
            give=gives.PLACED._replace(move=0.2, resize=1 if apart else 8, stretch=1),
            keeps="start" if entry.ties else "middle",
        )
    return row.settle()


def trim(
    cut: Cut,
    item: Clip | Card,
    by_s: float,
    edge: Edge,
    material: Material,
    other: Clip | None = None,
) -> Cut:
    """Shorten a clip, or a card on black. A title keeps the last hit, and a little black may
    follow it."""
    row, rate = Row(cut, material), cut.rate
    index = row.index_of(item)
    entry = _measured(row.entries[index], item.frames - rate.frame(by_s), edge)
    entry = replace(entry, most=item.frames - jitter(rate) - 1)
    if isinstance(item, Card):
        entry = replace(entry, least=min(entry.least, rate.frame(SHORTEST_CARD_S)))
    if isinstance(item, Card) and item.role != "tagline":
        at_frame = max(min(cut.hit_frame, item.end_frame - entry.frames), item.at_frame)
        entry = replace(entry, at_frame=at_frame, give=entry.give._replace(drift=10))
        row.may_end_early = True
        entry = _lasting_out(cut, item, entry)
    row.entries[index] = entry
    row.balance(other, item.frames - entry.frames)
    beat = beat_at(cut, item.at_frame)
    try:
        trimmed = _settled_in_place(row, item, by_s)
    except NoRoom:
        if entry.ties and edge == "start":
            raise NoRoom(
                f"The line of {name(cut, item)} has no room to begin earlier; trim its end instead."
            ) from None
        if entry.most >= max(entry.least + beat, 2 * beat):
            raise
        raise InputError(
            sentence(f"{name(cut, item)} is as short as it can be there; remove it instead")
        ) from None
    if find_as(trimmed, item.id, type(item)).frames > item.frames - rate.frame(by_s) + beat:
        note(sentence(f"{name(cut, item)} cannot lose all of {by_s:.2g} s"))
    return trimmed


def hold(
    cut: Cut,
    item: Clip | Card,
    by_s: float,
    edge: Edge,
    material: Material,
    other: Clip | None = None,
) -> Cut:
    """Lengthen a clip, or a card on black. If it falls a beat short or more, a note says why."""
    row, rate = Row(cut, material), cut.rate
    index, beat = row.index_of(item), beat_at(cut, item.at_frame)
    wanted = min(item.frames + rate.frame(by_s), cut.frames)
    row.entries[index] = _measured(row.entries[index], wanted, edge)
    row.update(index, least=item.frames + jitter(rate) + 1)
    row.balance(other, item.frames - wanted)
    row.may_end_early = isinstance(item, Card) and not closing_cards(cut)
    available = len(row.rooms()[index]) / item.speed if isinstance(item, Clip) else np.inf
    try:
        held = _settled_in_place(row, item, by_s)
    except NoRoom:
        if available > item.frames + beat:
            raise
        raise InputError(
            f"The shot of {name(cut, item)} has no more frames that can be used, so it cannot be "
            "held; put a longer shot in its place, or another beside it."
        ) from None
    frames = find_as(held, item.id, type(item)).frames
    if frames + 0.75 * beat < wanted:
        why = "its shot has no more frames" if available < wanted else "there is no more room"
        gained_s = rate.seconds(frames - item.frames)
        note(sentence(f"{name(cut, item)} is held {gained_s:.1f} s longer, not {by_s:g} s: {why}"))
    return held


def slip_room(cut: Cut, clip: Clip, material: Material) -> range:
    """The film frames that the clip can be slipped over, its own among them.

    Raises `InputError` if it must stay in sync with a line.
    """
    if any(cut.in_sync(clip, line) for line in cut.lines) and talks(material.facts, clip):
        raise InputError(
            sentence(f"{name(cut, clip)} is in sync with its line; remove or move the line first")
        )
    row = Row(cut, material)
    row.update(row.index_of(clip), frames=gives.ENDLESS, ties=())
    return row.rooms()[row.index_of(clip)]


def slip(cut: Cut, op: ops.Slip, material: Material) -> Cut:
    """It goes as far as the shot allows, and a note says if that is less than was asked."""
    clip = find_as(cut, op.id, Clip)
    room, length = slip_room(cut, clip, material), clip.source_end - clip.source_frame
    if not (by := cut.rate.frame(op.by_s)):
        return cut
    start = int(np.clip(clip.source_frame + by, room.start, room.stop - length))
    side = "later" if by > 0 else "earlier"
    if start == clip.source_frame:
        raise InputError(f"The shot of {name(cut, clip)} has no {side} frames that can be used.")
    if start != clip.source_frame + by:
        slipped_s = cut.rate.seconds(abs(start - clip.source_frame))
        note(f"The shot of {name(cut, clip)} allows only {slipped_s:.1f} s {side}.")
    return changed(cut, clip, source_frame=start, reason="request")


def add_black(cut: Cut, op: ops.AddBlack, material: Material) -> Cut:
    row, frames = Row(cut, material), max(cut.rate.frame(op.seconds), 1)
    row.insert(Entry(Placed(at_frame=0, frames=frames), 0, frames, gives.MEASURED), op.to)
    if not row.entries[-1].id:
        row.may_end_early = True
    return row.settle()


def _lasting_out(cut: Cut, title: Card, entry: Entry) -> Entry:
    """The entry of a trimmed title, which with the cards after it must nearly reach the end."""
    others = sum(card.frames for card in closing_cards(cut) if card.at_frame >= title.end_frame)
    least = cut.frames - cut.rate.frame(MOST_CLOSING_BLACK_S) - others - entry.at_frame
    if least > entry.most:
        raise InputError(
            sentence(
                f"{name(cut, title)} must last while the music dies away, or the trailer would "
                "end on a long black; add a card after it instead"
            )
        )
    return replace(entry, least=max(entry.least, least), frames=max(entry.frames, least))


def _settled_in_place(row: Row, item: Clip | Card, by_s: float) -> Cut:
    """Raises `NoRoom` if its new length only fits beats far away, which would upset the cut."""
    cut = row.settle()
    moved = find_as(cut, item.id, type(item)).at_frame - item.at_frame
    if abs(moved) > cut.rate.frame(by_s + MOST_STRAYED_S):
        raise NoRoom
    return cut


def _measured(entry: Entry, frames: int, edge: Edge) -> Entry:
    """The entry with a new length. If an edge is named, the other stays where it is if it can."""
    frames = max(frames, 1)
    give = gives.MEASURED._replace(move=entry.give.move, drift=OTHER_EDGE if edge else 0)
    at_frame = entry.item.end_frame - frames if edge == "start" else entry.at_frame
    return replace(
        entry.as_requested(), at_frame=at_frame, frames=frames, give=give, keeps=KEEPS[edge]
    )
