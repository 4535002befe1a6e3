"""Clauses about the film's own sounds."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.request.actions.items import wants_removal
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.places import take_range
from beat_trailer.tools.editing.request.lookup.shots import clips_like
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of
from beat_trailer.tools.editing.request.lookup.timeline import lying_in
from beat_trailer.tools.editing.request.syntax.frames import Clause

MORE_EFFECTS = 3
LIKELIEST = 4


def read_effects(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.want("level") or clause.does("raise", "lower") or clause.has("up", "down"):
        return None
    asked = clause.has("more", "lack", "wish") or clause.does("add", "hear", "put", "use")
    if clause.is_about("noise") and asked:
        raise Declined(
            "BEAT cannot yet add sounds of its own. It can stop the music for a moment, or "
            'play the film\'s own sound: "let me hear clip 12".'
        )
    if clause.is_about("effects") and (wants_removal(clause) or clause.does("stop")):
        if not scope.cut.effects:
            raise Declined("The cut plays none of the film's own sounds.")
        return Meaning([ops.Remove(id=effect.id) for effect in scope.cut.effects])
    heard = (
        clause.does("hear")
        and not clause.has("be")
        and kind_of(clause.subject, scope) in ("clip", "sound")
    )
    if clause.has("not") or not (heard or (clause.is_about("effects") and asked)):
        return None
    return Meaning([ops.HearFilm(id=clip.id) for clip in _clips_to_hear(clause, scope)])


def _clips_to_hear(clause: Clause, scope: Scope) -> list[Clip]:
    """Those that are named, or else the loudest that have no speech and are not heard yet."""
    cut, facts, subject = scope.cut, scope.material.facts, clause.subject
    named = clause.take(where=lambda m: kind_of(m, scope) == "clip" and (m.is_precise or m.role))
    named = named or (subject if kind_of(subject, scope) == "clip" else None)
    if named and named.is_precise:
        return [item for item in find(named, scope).items if isinstance(item, Clip)]
    free = [
        clip
        for clip in cut.clips
        if clip.speed == 1
        and not talks(facts, clip)
        and not any(clip.overlaps(sound.placed(cut.rate)) for sound in (*cut.lines, *cut.effects))
    ]
    if named:
        free = [clip for found in clips_like(scope, named.words, free) for clip in found][
            :LIKELIEST
        ]
    elif during := take_range(clause, scope):
        free = lying_in(cut, free, during)
    if not free:
        raise Declined('No such clip has a sound to give. Name one, as in "let me hear clip 12".')
    free.sort(key=lambda clip: -float(facts.survey.loudness_db[clip.source_frames].max()))
    return free[: 1 if named else MORE_EFFECTS]
