"""The Parser: it reads the request as operations, and has them applied to the cut."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from beat_trailer.agents.model.client import Models
from beat_trailer.agents.reader import read_with_model
from beat_trailer.messages import operations as ops
from beat_trailer.messages.conversation import Reading
from beat_trailer.messages.cut import DEFAULT_STYLE, Cut
from beat_trailer.messages.run import Job
from beat_trailer.progress import note
from beat_trailer.tools.editing.first_cut import blank_cut
from beat_trailer.tools.editing.hand_edits import adopted
from beat_trailer.tools.editing.length import natural_length
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.music.edit import longest_edit_s
from beat_trailer.tools.editing.operations.as_asked import apply_as_asked
from beat_trailer.tools.editing.request.context import Context
from beat_trailer.tools.editing.request.reader import plain_operations
from beat_trailer.tools.editing.title import title_from_name


class Parsed(NamedTuple):
    reading: Reading
    """With the job's own operations before those of its words."""
    start: Cut
    """What the operations were applied to."""
    cut: Cut


def parse(job: Job, material: Material, models: Models) -> Parsed:
    """Raises `InputError` if an operation is refused."""
    start = _start(job, material)
    cut = apply_as_asked(start, job.operations, material, named=False)
    previous = None if job.operations else job.previous
    reading = read_with_model(job.instruction, Context(cut, previous, job.memory, material), models)
    if reading.corrects_last and previous:
        start = cut = previous.model_copy(update={"ids_given": cut.ids_given})
    cut = apply_as_asked(cut, reading.operations, material, named=True)
    if job.brief.subtitles and start.rules.dialogue and not cut.rules.dialogue:
        note("The subtitles are not used, because dialogue is off.")
    operations = [*job.operations, *reading.operations]
    return Parsed(reading.model_copy(update={"operations": operations}), start, cut)


def _start(job: Job, material: Material) -> Cut:
    if job.edited:
        return adopted(job.edited, job.cut, material)
    asked = [*job.operations, *plain_operations(job.instruction)]
    return job.unrendered or job.cut or _blank(job, asked, material)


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
