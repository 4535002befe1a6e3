"""Putting the film's own picture under a line, in sync."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from beat_trailer.aligner.arrays import Flags
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip, Cut, Line, Placed
from beat_trailer.tools.editing.grid import beat_at, edges_of, shortest_clip
from beat_trailer.tools.editing.guard import permitted_frames, usable_frames
from beat_trailer.tools.editing.items import find_as, name, without
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations.entries import Entry, Tie
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.words import NoRoom, clashes, line_at
from beat_trailer.tools.editing.planning.placing import is_scrap

SHORTEST_S, LONGEST_S = 0.9, 4.5
"""How much of the line its picture must last for, and may. The rest runs on as voice-over."""
SHORTEST_ASKED_S = 0.45


def show_speaker(cut: Cut, op: ops.ShowSpeaker, material: Material) -> Cut:
    """The line shifts by less than a beat if it must, and any unlocked picture gives way.

    Frames that BEAT would not choose, such as those of a fade, are used if no others will do.
    """
    line = find_as(cut, op.id, Line)
    if _on_screen(cut, line):
        raise InputError(f"The film's own picture is under {name(cut, line)} already.")
    settled: list[Placed] = [*cut.cards, *(c for c in cut.clips if c.locked)]
    settled += [c for c in cut.clips if any(cut.in_sync(c, other) for other in cut.lines)]
    asked = permitted_frames(material, cut.rules) & ~material.facts.flags(cut.rules.bans)
    choices = usable_frames(material, cut.rules), asked & material.facts.lit
    showable = [_showable(cut, material, line, frames) for frames in choices]
    at_frame = line.placed(cut.rate).at_frame
    beat = beat_at(cut, at_frame)
    starts = sorted(
        range(max(at_frame - beat, 0), at_frame + beat), key=lambda n: abs(n - at_frame)
    )
    shifted = [line_at(line, start, cut.rate) for start in starts]
    shifted = [each for each in shifted if each == line or not clashes(cut, material, each)]
    for least_s, shown, each in product((SHORTEST_S, SHORTEST_ASKED_S), showable, shifted):
        if clip := _best(cut, each, shown, settled, least_s, lead=beat):
            return _showing(cut, material, each, clip)
    raise InputError(
        f"The film has no picture of {name(cut, line)} that lasts a beat and can be used there."
    )


def with_speaker(cut: Cut, line: Line, material: Material) -> Cut:
    """The cut with the line's own picture under it, if that disturbs only clips of BEAT's."""
    if _on_screen(cut, line):
        return cut
    settled: list[Placed] = [
        *cut.cards,
        *(c for c in cut.clips if c.locked or c.reason != "chosen"),
    ]
    shown = _showable(cut, material, line, usable_frames(material, cut.rules))
    clip = _best(cut, line, shown, settled, SHORTEST_S, lead=0)
    try:
        return _showing(cut, material, line, clip) if clip else cut
    except NoRoom:
        return cut


def _on_screen(cut: Cut, line: Line) -> bool:
    return any(cut.in_sync(clip, line) for clip in cut.clips)


def _showable(cut: Cut, material: Material, line: Line, frames: Flags) -> Flags:
    """Of these film frames, the unused ones in which no other line is spoken."""
    facts = material.facts
    shown = frames & (~facts.speech | facts.flags([line.source]))
    for clip in cut.clips:
        shown[clip.source_frames] = False
    return shown


def _best(
    cut: Cut, line: Line, shown: Flags, settled: Sequence[Placed], least_s: float, lead: int
) -> Clip | None:
    """The clip in sync that covers most of the line, and if it can be leaves no scrap beside what
    is settled. It begins at most `lead` frames before the line."""
    rate, lies, fitting = cut.rate, line.placed(cut.rate), []
    for clip in _between_beats(cut, line, lead):
        heard = min(clip.end_frame, lies.end_frame) - max(clip.at_frame, lies.at_frame)
        apart = [max(x.at_frame - clip.end_frame, clip.at_frame - x.end_frame) for x in settled]
        if (
            rate.seconds(heard) >= min(least_s, 0.8 * line.source.length_s)
            and least_s <= rate.seconds(clip.frames) <= LONGEST_S
            and shown[clip.source_frames].sum() == clip.frames
            and min(apart, default=0) >= 0
        ):
            tidy = not any(is_scrap(rate.seconds(frames)) for frames in apart)
            fitting.append(((tidy, heard, -clip.frames), clip))
    return max(fitting, key=lambda each: each[0])[1] if fitting else None


def _between_beats(cut: Cut, line: Line, lead: int) -> Iterator[Clip]:
    lies, edges = line.placed(cut.rate), edges_of(cut.steps)
    last = next((edge for edge in edges if edge >= lies.end_frame + 2), cut.hit_frame)
    offset = cut.rate.frame(line.source.start_s) - lies.at_frame
    near = [edge for edge in edges if max(lies.at_frame - lead, -offset) <= edge <= last]
    for first, end in combinations(near, 2):
        yield Clip(at_frame=first, frames=end - first, source_frame=first + offset)


def _showing(cut: Cut, material: Material, line: Line, clip: Clip) -> Cut:
    row, ties = Row(without(cut, line), material), (Tie(line, in_sync=True),)
    least = shortest_clip(cut.rate)
    row.overwrite(Entry(clip, clip.at_frame, clip.frames, gives.FIRM, least, ties=ties))
    return row.settle()
