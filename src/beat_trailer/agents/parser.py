"""The Parser: it reads the request as operations, and has them applied to the cut."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from beat_trailer.agents.context import RunContext
from beat_trailer.agents.director import direct
from beat_trailer.agents.tool_loop import Stopped
from beat_trailer.messages import operations as ops
from beat_trailer.messages.conversation import Reading
from beat_trailer.messages.cut import DEFAULT_STYLE, Cut
from beat_trailer.messages.run import Job
from beat_trailer.progress import muted, note
from beat_trailer.tools.editing.first_cut import blank_cut
from beat_trailer.tools.editing.hand_edits import adopted
from beat_trailer.tools.editing.length import natural_length
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.music.edit import longest_edit_s
from beat_trailer.tools.editing.operations.as_asked import apply_as_asked
from beat_trailer.tools.editing.request.context import Context
from beat_trailer.tools.editing.request.reader import checked, plain_operations, read_request
from beat_trailer.tools.editing.title import title_from_name

PLAIN = re.compile(r"(undo|redo|version [0-9]+)\W*", re.IGNORECASE)
"""Requests that no model could read better, and that nobody should wait for."""


class Parsed(NamedTuple):
    reading: Reading
    """With the job's own operations before those of its words."""
    start: Cut
    """What the operations were applied to."""
    cut: Cut


def parse(job: Job, material: Material, context: RunContext) -> Parsed:
    """A model that can use tools carries out the request, and otherwise the built-in reader does.

    Raises `InputError` if an operation of the job's or of the built-in reader's is refused.
    """
    request, parsed = checked(job.instruction), None
    if job.cut and (worked := job.worked):
        reading = Reading(operations=worked.operations, request=request, model=worked.by)
        return Parsed(reading, job.cut, worked.cut)
    if request and not PLAIN.fullmatch(request) and context.models.abilities("parser").tools:
        try:
            parsed = _by_model(job, request, material, context)
        except Stopped as stop:
            note(f"The parser's model was stopped, as {stop}, so the built-in reader was used.")
    reading, start, cut = parsed or _by_reader(job, request, material)
    if job.brief.subtitles and start.rules.dialogue and not cut.rules.dialogue:
        note("The subtitles are not used, because dialogue is off.")
    update = {"operations": [*job.operations, *reading.operations], "request": request}
    return Parsed(reading.model_copy(update=update), start, cut)


def _by_reader(job: Job, request: str, material: Material) -> Parsed:
    start, known = _known(job, plain_operations(request), material)
    reading, cut = read_request(request, known), known.cut
    if reading.corrects_last and known.previous:
        start = cut = known.previous.model_copy(update={"ids_given": cut.ids_given})
    return Parsed(reading, start, apply_as_asked(cut, reading.operations, material, named=True))


def _by_model(job: Job, request: str, material: Material, context: RunContext) -> Parsed:
    with muted():
        _, known = _known(job, [], material)
    reading, desk = direct(request, known, context)
    desk.tell_notes()
    # A first cut's length and title are settled only now, and so is what there is to say of them.
    start, _ = _known(job, reading.operations, material)
    return Parsed(reading, desk.start if reading.corrects_last else start, desk.cut)


def _known(job: Job, read: Sequence[ops.Operation], material: Material) -> tuple[Cut, Context]:
    """The cut that the job starts from, and what its request is read against."""
    if job.edited:
        start = adopted(job.edited, job.cut, material)
    else:
        start = job.unrendered or job.cut or _blank(job, [*job.operations, *read], material)
    cut = apply_as_asked(start, job.operations, material, named=False)
    return start, Context(cut, None if job.operations else job.previous, job.memory, material)


def _blank(job: Job, asked: Sequence[ops.Operation], material: Material) -> Cut:
    brief, facts = job.brief, material.facts
    story_s = facts.rate.seconds(facts.credits_frame)
    if lengths := [op.seconds for op in asked if isinstance(op, ops.SetLength)]:
        length_s = lengths[0]
    else:
        length_s = natural_length(story_s, longest_edit_s(facts.music, brief.music_range))
        if length_s < natural_length(story_s, math.inf):
            note(f"The trailer lasts {length_s:g} s, since the music is short.")
    if titles := [op.text for op in asked if isinstance(op, ops.SetTitle)]:
        title = titles[0].strip()
    elif material.preset.cards:
        title = title_from_name(brief.film, DEFAULT_STYLE, brief.font)
        named = f'the card reads "{title}", from the file\'s name'
        note(f"No title was given, so {named if title else 'there is no title card'}.")
    else:
        title = ""
    return blank_cut(material, brief, length_s, title, job.seen)
