"""Cutting faster or slower, in the whole trailer or in a range of it."""

from dataclasses import replace
from math import inf

import numpy as np

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.rules import Pace
from beat_trailer.progress import note
from beat_trailer.tools.editing.grid import MOST_PACE_STEPS, PACE_STEP, beat_at, jitter, pace_at
from beat_trailer.tools.editing.items import with_rules
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.entries import FIRM, Give
from beat_trailer.tools.editing.operations.needs import clip_ranks
from beat_trailer.tools.editing.operations.places import frames_of, scope_of
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.slots import Filler

PACED = Give(move=0, drift=0.3, resize=0, stretch=3, scrap=0, drop=inf)


def set_pace(cut: Cut, op: ops.SetPace, material: Material) -> Cut:
    """Faster, each clip gives up time to new ones. Slower, the weakest give theirs to the rest.

    Words, locked clips and all that is outside the range stay exactly as they are.
    """
    if not op.steps:
        return cut
    frames = frames_of(cut, op.during)
    now = pace_at(cut, (frames.start + frames.stop) // 2)
    if not (steps := float(np.clip(now + op.steps, -MOST_PACE_STEPS, MOST_PACE_STEPS)) - now):
        raise InputError("The pace is at its limit already.")
    pace, faster = Pace(steps=steps, **scope_of(cut, op.during).model_dump()), steps > 0
    row, ranks = Row(with_rules(cut, paces=[*cut.rules.paces, pace]), material), clip_ranks(cut)
    row.new_clips = Filler(price=0, longest_s=12, scrap=3) if faster else None
    owed = 0.0
    for index, entry in enumerate(row.entries):
        clip = entry.item
        middle = clip.at_frame + clip.frames // 2
        if not isinstance(clip, Clip) or clip.locked or entry.ties or middle not in frames:
            row.update(index, give=FIRM)
            continue
        # A clip lasts whole beats, so what rounding leaves over is passed on to the next.
        beat, slack = beat_at(cut, clip.at_frame), jitter(cut.rate, clip.frames)
        exact = clip.frames * PACE_STEP**steps + owed
        wanted = max(round(exact / beat), 1) * beat
        owed = max(exact - wanted, -beat / 2)
        entry = replace(entry, give=PACED, frames=wanted, keeps="middle")
        if faster:
            entry = replace(entry, most=clip.frames + slack)
        else:
            entry = replace(entry, least=max(clip.frames - slack, entry.least))
            if clip.reason != "request" and clip not in (cut.clips[0], cut.clips[-1]):
                entry = replace(entry, give=PACED._replace(drop=0.2 + 0.5 * ranks[clip.id]))
        row.entries[index] = entry
    paced = row.settle()
    if paced.clips == cut.clips and not cut.gaps:
        why = "as short as the beat allows" if faster else "as long as their shots allow"
        note(f"The clips there are locked, in sync with a line, or {why}, so none has changed.")
        return cut
    return paced
