"""Operations that take footage out of the cut, and ban it."""

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Clip, Cut, Gap, Placed
from beat_trailer.messages.rules import Exclusion
from beat_trailer.tools.editing.grid import edges_of, shortest_clip
from beat_trailer.tools.editing.items import with_rules
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations.entries import Entry
from beat_trailer.tools.editing.operations.footage import film_frame
from beat_trailer.tools.editing.operations.lines import remove_line
from beat_trailer.tools.editing.operations.mending import mended, vacated
from beat_trailer.tools.editing.operations.places import frames_of, opening_cards
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.words import NoRoom

BY_REQUEST = "banned by request"
BAN_REACH_S = 20.0
"""A removed clip takes its shot with it, but not the whole of a long take."""
FAULT_REACH_S = 4.0
"""The frames next to a faulty clip are likely to share its fault."""
HOLE = gives.GAP._replace(grow=1, drop=0)
"""Where a range was: its neighbours take what they need of it, and new clips the rest."""


def remove_clip(cut: Cut, clip: Clip, because: str, material: Material) -> Cut:
    """Its slot becomes a gap and its shot is banned. Other clips of the same shot stay."""
    reach_s = FAULT_REACH_S if because else BAN_REACH_S
    first, end = material.facts.in_shot(clip.source_frame, clip.source_end, reach_s)
    return _banning(vacated(cut, [clip]), material.facts.span(first, end), because)


def ban_shot(cut: Cut, op: ops.BanShot, material: Material) -> Cut:
    facts, frame = material.facts, film_frame(material.facts, op.film_s)
    span = facts.span(*facts.in_shot(frame, frame + 1, BAN_REACH_S))
    return vacated(_banning(cut, span), [c for c in cut.clips if c.source(cut.rate).overlaps(span)])


def remove_range(cut: Cut, op: ops.RemoveRange, material: Material) -> Cut:
    """The range's footage is banned, and words go if their middle is in it. The title stays."""
    frames = frames_of(cut, op.during)
    first, end = (_snapped(cut, frame) for frame in (frames.start, frames.stop))
    if end <= first:
        first, end = frames.start, frames.stop
    end = min(end, cut.title.at_frame if cut.title else end)
    if end <= first:
        raise InputError("That range holds only the title; shorten or remove the title instead.")

    def inside(lies: Placed) -> bool:
        return first <= lies.at_frame + lies.frames / 2 < end

    for line in [line for line in cut.lines if inside(line.placed(cut.rate))]:
        cut = remove_line(cut, line)
    for clip in cut.clips:
        start, stop = max(first, clip.at_frame), min(end, clip.end_frame)
        if start < stop:
            offset = clip.source_frame - clip.at_frame
            cut = _banning(cut, material.facts.span(start + offset, stop + offset))
    cards = [card for card in opening_cards(cut) if inside(card)]
    row = Row(cut, material)
    row.discard(cards)
    row.lift(first, end)
    hole = Gap(at_frame=first, frames=end - first)
    # What followed the range opens the trailer, and not a shot that the user has yet to see.
    index = max(sum(entry.at_frame < first for entry in row.entries), min(row.ending, 1))
    row.entries.insert(index, Entry(hole, first, hole.frames, HOLE, shortest_clip(cut.rate)))
    return row.settle()


def without_gaps(cut: Cut, material: Material, other: Clip | None = None) -> Cut | None:
    """The cut with its own clips held longer in place of its gaps, or None if they cannot be.

    `other` is the first to be held.
    """
    row = Row(cut, material)
    row.entries = [entry for entry in row.entries if not isinstance(entry.item, Gap)]
    row.new_clips = None
    row.balance(other, sum(gap.frames for gap in cut.gaps))
    try:
        return mended(cut, row.settle(), material)
    except NoRoom:
        return None


def _snapped(cut: Cut, frame: int) -> int:
    """The nearest beat, since times are read off a clock and cuts lie on beats."""
    return min([*edges_of(cut.steps), cut.frames], key=lambda edge: abs(edge - frame))


def _banning(cut: Cut, span: Span, because: str = "") -> Cut:
    ban = Exclusion(start_s=span.start_s, end_s=span.end_s, reason=because or BY_REQUEST)
    return with_rules(cut, bans=[*cut.rules.bans, ban])
