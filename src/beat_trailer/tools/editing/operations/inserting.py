"""Operations that bring a moment of the film into the cut."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.progress import note
from beat_trailer.tools.editing.grid import beat_at, shortest_clip, step_at, wanted_lengths
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.items import changed, find_as, name, sentence, with_rules
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations import picture
from beat_trailer.tools.editing.operations.entries import Entry
from beat_trailer.tools.editing.operations.footage import film_frame, run_at, talks
from beat_trailer.tools.editing.operations.mending import vacated
from beat_trailer.tools.editing.operations.places import at, start_for
from beat_trailer.tools.editing.operations.row import Row

NEW_CLIP_S = (1.2, 2.5)
"""The least and the most that an inserted clip lasts, unless it is told."""
LATEST_SHARE = 0.95
"""Of the time before the title: a clip in story order leaves the rest to the last image."""
LOOSE = gives.PLACED._replace(resize=2)
"""A new clip that was given no length."""


def insert(cut: Cut, op: ops.Insert, material: Material) -> Cut:
    """A moment that a clip shows already is not doubled: that clip is taken in its stead."""
    run = _free_run(cut, material, op.film_s)
    if isinstance(run, Clip):
        return _reused(cut, run, op, material)
    share = LATEST_SHARE * min(cut.rate.frame(op.film_s) / story_end(material, cut.rules), 1)
    to = op.to or at(cut, share * cut.hit_frame)
    seconds = op.seconds or (NEW_CLIP_S[1] if op.lock and not op.to else _natural_s(cut, to))
    clip = _clip_around(cut, film_frame(material.facts, op.film_s), run, cut.rate.frame(seconds))
    row = Row(_unbanned(cut, clip), material)
    entry = _entry(clip.model_copy(update={"locked": op.lock}), material)
    row.insert(replace(entry, give=gives.MEASURED if op.seconds else LOOSE), to)
    row.balance(find_as(cut, op.other, Clip) if op.other else None, -clip.frames)
    if op.seconds and len(run) + beat_at(cut, 0) < cut.rate.frame(op.seconds):
        note(f"That shot has only {cut.rate.seconds(len(run)):.1f} s that can be used.")
    return row.settle()


def replace_clip(cut: Cut, op: ops.Replace, material: Material) -> Cut:
    """Another clip that shows the moment gives it up, and BEAT chooses anew for that slot."""
    old = find_as(cut, op.id, Clip)
    cut = vacated(cut, [old])
    while isinstance(run := _free_run(cut, material, op.film_s), Clip):
        cut = vacated(cut, [run])
    avoid = [old.source(cut.rate)]
    gaps = [gap.model_copy(update={"avoid": gap.avoid + avoid}) for gap in cut.gaps]
    clip = _clip_around(cut, film_frame(material.facts, op.film_s), run, old.frames)
    row = Row(_unbanned(cut, clip).model_copy(update={"gaps": gaps}), material)
    entry = _entry(clip.model_copy(update={"at_frame": old.at_frame}), material)
    give = gives.PLACED._replace(move=0.3)
    row.entries[row.index_at(old.at_frame)] = replace(entry, frames=old.frames, give=give)
    return row.settle()


def _reused(cut: Cut, clip: Clip, op: ops.Insert, material: Material) -> Cut:
    if not op.to or op.to.id == clip.id:
        note(sentence(f"{name(cut, clip)} shows that part of the film already"))
    else:
        cut = picture.move(cut, clip, op.to, material)
    clip = find_as(cut, clip.id, Clip)
    by_s = op.seconds - cut.rate.seconds(clip.frames) if op.seconds else 0
    if 2 * abs(cut.rate.frame(by_s)) > beat_at(cut, clip.at_frame):
        try:
            if by_s > 0:
                cut = picture.hold(cut, clip, by_s, None, material)
            else:
                cut = picture.trim(cut, clip, -by_s, None, material)
        except InputError as error:
            note(str(error))
    clip = find_as(cut, clip.id, Clip)
    frame = film_frame(material.facts, op.film_s)
    if op.to and op.to.id != clip.id and not clip.source_frame <= frame < clip.source_end:
        by_s = cut.rate.seconds(frame - clip.frames // 4 - clip.source_frame)
        with suppress(InputError):
            cut = picture.slip(cut, ops.Slip(id=clip.id, by_s=by_s), material)
        clip = find_as(cut, clip.id, Clip)
    return changed(cut, clip, reason="request", locked=clip.locked or op.lock)


def _free_run(cut: Cut, material: Material, film_s: float) -> range | Clip:
    """The unused frames around the moment, or the clip that leaves too few of them."""
    run = run_at(cut, material, film_s)
    frame = int(np.clip(film_frame(material.facts, film_s), run.start, run.stop - 1))
    others = [c for c in cut.clips if c.source_frame < run.stop and run.start < c.source_end]
    if not others:
        return run
    nearest = min(others, key=lambda c: max(c.source_frame - frame, frame - c.source_end + 1))
    first = max([run.start, *(c.source_end for c in others if c.source_frame <= frame)])
    end = min([run.stop, *(c.source_frame for c in others if c.source_end > frame)])
    return range(first, end) if end - first >= cut.rate.frame(NEW_CLIP_S[0]) else nearest


def _clip_around(cut: Cut, frame: int, run: range, frames: int) -> Clip:
    """A clip inside the run, with this film frame a quarter of the way in if it can be."""
    frames = min(max(frames, shortest_clip(cut.rate)), len(run))
    start = np.clip(frame - frames // 4, run.start, run.stop - frames)
    return Clip(at_frame=0, frames=frames, source_frame=int(start))


def _entry(clip: Clip, material: Material) -> Entry:
    facts = material.facts
    least, mouths = shortest_clip(facts.rate), talks(facts, clip)
    return Entry(clip, clip.at_frame, clip.frames, LOOSE, least, keeps="start", talks=mouths)


def _unbanned(cut: Cut, clip: Clip) -> Cut:
    shown = clip.source(cut.rate)
    return with_rules(cut, bans=[ban for ban in cut.rules.bans if not ban.overlaps(shown)])


def _natural_s(cut: Cut, to: ops.Place) -> float:
    """How long a new clip should last there."""
    step = step_at(cut, start_for(cut, to, 1))
    return float(np.clip(wanted_lengths(cut, [step])[0], *NEW_CLIP_S))
