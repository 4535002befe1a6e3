"""Operations on levels, stops and the film's own sounds."""

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import MOST_GAIN_DB, Card, Clip, Cue, Cut, FilmSound, Heard, Line
from beat_trailer.tools.editing.grid import beat_at, edges_of, whole_beats
from beat_trailer.tools.editing.items import (
    AnyItem,
    added,
    changed,
    find,
    find_as,
    name,
    sentence,
    without,
)
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.operations.places import Edge, frames_of, start_for


def set_level(cut: Cut, op: ops.SetLevel, material: Material) -> Cut:
    """Levels add up, so that the opposite change takes one back."""
    if op.id:
        return _level_of_item(cut, find(cut, op.id), op)
    if op.of == "music" and op.during:
        return _level_of_music(cut, _cue(cut, frames_of(cut, op.during)), op.by_db)
    kind = "effects" if op.of == "effects" else "lines"
    sounds: list[FilmSound] = getattr(cut, kind)
    if op.during:
        lies = _cue(cut, frames_of(cut, op.during)).placed(cut.rate)
        if not (inside := [x for x in sounds if x.placed(cut.rate).overlaps(lies)]):
            raise InputError(f"That range has no {kind}.")
        for sound in inside:
            cut = _level_of_item(cut, sound, op)
        return cut
    if op.of != "music" and not sounds and not cut.mostly_gaps and not cut.word_gaps.lines:
        raise InputError(f"The cut has no {kind}.")
    field = "duck_db" if op.of == "ducking" else f"{op.of}_db"
    levels = cut.levels.model_copy(update={field: summed_db(getattr(cut.levels, field), op.by_db)})
    return cut.model_copy(update={"levels": levels})


def stop_music(cut: Cut, op: ops.StopMusic, material: Material) -> Cut:
    return added(cut, _cue(cut, frames_of(cut, op.during)).model_copy(update={"kind": "stop"}))


def move_cue(cut: Cut, cue: Cue, to: ops.Place) -> Cut:
    """It keeps its length, to the nearest beat."""
    frames = cue.placed(cut.rate).frames
    first = min(start_for(cut, to, frames), cut.frames - frames)
    new = _cue(cut, range(first, first + frames))
    return changed(cut, cue, at_sample=new.at_sample, samples=new.samples)


def resize_cue(cut: Cut, cue: Cue, by_s: float, edge: Edge) -> Cut:
    """With no `edge`, a stop keeps the beat that the music comes back on, and any other cue its
    start. One that cannot grow that way grows the other.
    """
    lies = cue.placed(cut.rate)
    first, end = lies.at_frame, lies.end_frame
    at_start = edge == "start" if edge else cue.kind == "stop"
    if not edge and by_s > 0 and (first == 0 if at_start else end >= cut.frames):
        at_start = not at_start
    beat = min(beat_at(cut, first), lies.frames)
    if at_start:
        first = min(whole_beats(cut, first, -by_s), end - beat)
    else:
        end = max(whole_beats(cut, end, by_s), first + beat)
    if end - first == lies.frames:
        length = "long" if by_s > 0 else "short"
        raise InputError(sentence(f"{name(cut, cue)} is as {length} as it can be"))
    at_sample = cut.rate.sample(first)
    return changed(cut, cue, at_sample=at_sample, samples=cut.rate.sample(end) - at_sample)


def hear_film(cut: Cut, op: ops.HearFilm, material: Material) -> Cut:
    """The clip's sound for all of its length takes the place of any part of it."""
    clip, rate = find_as(cut, op.id, Clip), cut.rate
    if material.facts.film.sound is None:
        raise InputError("The film has no sound.")
    if talks(material.facts, clip) or clip.speed < 1:
        cause = "is slowed down" if clip.speed < 1 else "has speech; add that as a line instead"
        raise InputError(f"The film's sound cannot go under {name(cut, clip)}, which {cause}.")
    at_sample = rate.sample(clip.at_frame)
    effect = FilmSound(
        at_sample=at_sample,
        samples=rate.sample(clip.end_frame) - at_sample,
        source_sample=rate.sample(clip.source_frame),
        featured=True,
    )
    return added(without(cut, *(x for x in cut.effects if cut.in_sync(clip, x))), effect)


def _level_of_item(cut: Cut, item: AnyItem, op: ops.SetLevel) -> Cut:
    if op.of in ("music", "ducking") and isinstance(item, Line):
        return changed(cut, item, duck_db=summed_db(item.duck_db, op.by_db))
    if op.of in ("dialogue", "effects") and isinstance(item, FilmSound):
        return changed(cut, item, gain_db=summed_db(item.gain_db, op.by_db))
    if op.of == "music" and isinstance(item, Clip | Card):
        return _level_of_music(cut, _cue(cut, range(item.at_frame, item.end_frame)), op.by_db)
    if op.of == "music" and isinstance(item, Cue) and item.kind == "level":
        return _level_of_music(cut, item, op.by_db)
    raise InputError(f"The level of the {op.of} cannot be set for {name(cut, item)}.")


def _level_of_music(cut: Cut, cue: Cue, by_db: float) -> Cut:
    """A cue for just the same time is changed, and goes if it comes to nothing."""
    cue = next((x for x in cut.cues if x.kind == "level" and _span(x) == _span(cue)), cue)
    gain_db = summed_db(cue.gain_db, by_db)
    return changed(cut, cue, gain_db=gain_db) if gain_db else without(cut, cue)


def _cue(cut: Cut, frames: range) -> Cue:
    """A cue from the beat nearest to the first frame to the nearest later one to the end.

    Well after the last hit there are no beats, and the frames are taken as they are.
    """
    first, end, edges = frames.start, frames.stop, edges_of(cut.steps)
    if end <= cut.hit_frame + beat_at(cut, end) / 2 and first < cut.hit_frame:
        end = min(edges[1:], key=lambda edge: abs(edge - frames.stop))
    if first < cut.hit_frame:
        first = min((edge for edge in edges if edge < end), key=lambda at: abs(at - frames.start))
    at_sample = cut.rate.sample(first)
    return Cue(at_sample=at_sample, samples=cut.rate.sample(end) - at_sample)


def _span(sound: Heard) -> tuple[int, int]:
    return sound.at_sample, sound.at_sample + sound.samples


def summed_db(level_db: float, by_db: float) -> float:
    return round(min(max(level_db + by_db, -MOST_GAIN_DB), MOST_GAIN_DB), 2)
