"""Operations on spoken lines."""

from math import inf

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import SAMPLE_RATE, clock
from beat_trailer.messages.cut import Cut, Line
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.progress import note
from beat_trailer.tools.analysis.dialogue.lines import ANSWER_WITHIN_S, SHARED_PAUSE_S
from beat_trailer.tools.editing.grid import edges_of, step_at
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.items import (
    AnyItem,
    added,
    find_as,
    name,
    sentence,
    with_rules,
    without,
)
from beat_trailer.tools.editing.length import suited_lines
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations.mending import without_mute_mouths
from beat_trailer.tools.editing.operations.places import at, closing_cards, neighbour, start_for
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.speaker import with_speaker
from beat_trailer.tools.editing.operations.words import NoRoom, free_starts, line_at

NEAR_ENOUGH_S, FARTHEST_S = 0.8, 3.0
"""A line takes a free beat this near its place before the picture gives way, and this far after."""


def add_line(cut: Cut, op: ops.AddLine, material: Material) -> Cut:
    """A line that the cut has already is moved there. Asking for a banned line lifts its ban."""
    spoken = spoken_at(cut, material, op.film_s)
    line = next((x for x in cut.lines if spoken.is_among([x.source])), None)
    if line is None:
        source_sample = cut.rate.sample(cut.rate.frame(spoken.start_s))
        samples = round(spoken.end_s * SAMPLE_RATE) - source_sample
        line = Line(at_sample=0, samples=samples, source_sample=source_sample, text=spoken.text)
        banned = [span for span in cut.rules.banned_lines if not spoken.is_among([span])]
        cut = move_line(with_rules(cut, banned_lines=banned), line, op.to, material)
    elif op.to:
        cut = move_line(cut, line, op.to, material)
    else:
        note(sentence(f"{name(cut, line)} is in the cut already"))
    line = next(x for x in cut.lines if x.source_sample == line.source_sample)
    return with_speaker(cut, line, material) if op.on_screen else cut


def move_line(cut: Cut, line: Line, to: ops.Place | None, material: Material) -> Cut:
    """Other lines and cards make room where they must. With no place, it finds a quiet one."""
    if to and to.id == line.id:
        raise InputError("A line cannot be put next to itself.")
    line, rest = line.model_copy(update={"reason": "request"}), without(cut, line)
    to = to or _beside_its_neighbour(rest, line)
    if to is None:
        return _somewhere_quiet(rest, line, material)
    wanted, beside = _wanted_start(rest, to, line), neighbour(rest, to)
    if line.id in {x.id for x in cut.lines} and wanted == line.placed(cut.rate).at_frame:
        return cut
    rest = without_mute_mouths(cut, rest, material)
    free = free_starts(rest, material, line)
    if to.where == "before":
        free = [start for start in free if start <= wanted]
    elif to.where == "after":
        free = [start for start in free if start >= wanted]
    nearest = min(free, key=lambda start: abs(start - wanted), default=wanted)
    away_s = cut.rate.seconds(abs(nearest - wanted)) if free else inf
    if away_s > NEAR_ENOUGH_S:
        try:
            return _making_room(rest, material, line_at(line, wanted, cut.rate), beside)
        except NoRoom:
            if away_s > FARTHEST_S:
                raise
    return added(rest, line_at(line, nearest, cut.rate))


def swap_lines(cut: Cut, one: Line, other: Line, material: Material) -> Cut:
    """Each starts where the other did, or as soon after as the other's length allows."""
    first, second = sorted((one, other), key=lambda line: line.at_sample)
    early, late = first.placed(cut.rate), second.placed(cut.rate)
    cut = without_mute_mouths(cut, without(cut, first, second), material)
    cut = move_line(cut, second, at(cut, early.at_frame), material)
    if find_as(cut, second.id, Line).placed(cut.rate).end_frame >= late.at_frame:
        return move_line(cut, first, ops.Place(where="after", id=second.id), material)
    return move_line(cut, first, at(cut, late.at_frame), material)


def remove_line(cut: Cut, line: Line) -> Cut:
    """It is banned, so that BEAT does not choose it again."""
    return with_rules(without(cut, line), banned_lines=[*cut.rules.banned_lines, line.source])


def find_lines(cut: Cut, op: ops.FindLines, material: Material) -> Cut:
    count = op.count or max(suited_lines(cut.length_s) - len(cut.lines), 1)
    gaps = cut.word_gaps.model_copy(update={"lines": count, "counted": op.count is not None})
    return with_rules(cut.model_copy(update={"word_gaps": gaps}), dialogue=True)


def no_dialogue(cut: Cut, op: ops.NoDialogue, material: Material) -> Cut:
    gaps = cut.word_gaps.model_copy(update={"lines": 0, "counted": False})
    return with_rules(cut.model_copy(update={"lines": [], "word_gaps": gaps}), dialogue=False)


def spoken_at(cut: Cut, material: Material, film_s: float) -> SpokenLine:
    lines = story_script(material, cut.rules).lines
    nearest = min(lines, key=lambda x: max(x.start_s - film_s, film_s - x.end_s), default=None)
    if nearest is None or not nearest.start_s - 1 <= film_s <= nearest.end_s + 1:
        raise InputError(
            f"No whole line that may be used is spoken at {clock(film_s)} of the film."
        )
    return nearest


def _beside_its_neighbour(cut: Cut, line: Line) -> ops.Place | None:
    """A line that follows or leads to one of the cut's in the film goes beside it."""

    def follows(later: Line, earlier: Line) -> bool:
        return 0 <= later.source.start_s - earlier.source.end_s + SHARED_PAUSE_S < ANSWER_WITHIN_S

    places = [ops.Place(where="after", id=x.id) for x in cut.lines if follows(line, x)]
    places += [ops.Place(where="before", id=x.id) for x in cut.lines if follows(x, line)]
    return places[0] if places else None


def _somewhere_quiet(cut: Cut, line: Line, material: Material) -> Cut:
    """In film order among the other lines if it can be, on a downbeat, and off the first image."""

    def cost(start: int) -> float:
        step, sample = step_at(cut, start), cut.rate.sample(start)
        disorder = sum(
            (x.at_sample < sample) != (x.source_sample < line.source_sample) for x in cut.lines
        )
        weak_beat = 0.3 if step.stress == "beat" else 0
        return 2 * disorder + step.energy + weak_beat + (1 if start == 0 else 0)

    if free := free_starts(cut, material, line):
        return added(cut, line_at(line, min(free, key=cost), cut.rate))
    start = min(_possible_starts(cut, line), key=cost)
    return _making_room(cut, material, line_at(line, start, cut.rate), None)


def _possible_starts(cut: Cut, line: Line) -> list[int]:
    """The beats from which the line ends before the title, whatever else is in its way."""
    limit = min((card.at_frame for card in closing_cards(cut)), default=cut.frames)
    frames = line.placed(cut.rate).frames
    if not (starts := [edge for edge in edges_of(cut.steps) if edge + frames < limit]):
        raise NoRoom(f'The line "{line.text}" is too long for this trailer; lengthen the trailer.')
    return starts


def _wanted_start(cut: Cut, to: ops.Place, line: Line) -> int:
    """The beat that the place asks for, or the last from which the line still fits."""
    if to.where == "after" and neighbour(cut, to) in closing_cards(cut):
        raise InputError("No line is heard after the title; ask for it before the title.")
    starts = _possible_starts(cut, line)
    wanted = start_for(cut, to, line.placed(cut.rate).frames + 1)
    if to.where == "at":
        return min(starts, key=lambda start: abs(start - wanted))
    if to.where == "start":
        return starts[:2][-1]  # The picture has a beat to fade in.
    if to.where == "after":
        return next((start for start in starts if start >= wanted), starts[-1])
    return max(start for start in starts if start <= wanted)


def _making_room(cut: Cut, material: Material, line: Line, beside: AnyItem | None) -> Cut:
    """What the line was put beside stays if it can."""
    row = Row(cut, material)
    row.reserve(line)
    if beside is None or cut.place_of(beside).overlaps(line.placed(cut.rate)):
        return row.settle()
    row.reserved.add(beside.id)
    if (index := row.index(beside)) is not None:
        row.update(index, give=gives.FIRM)
    try:
        return row.settle()
    except NoRoom:
        return _making_room(cut, material, line, None)
