"""Clauses about the film's own sounds."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.request.actions.items import wants_removal
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.places import take_range
from beat_trailer.tools.editing.request.lookup.shots import clips_like
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of
from beat_trailer.tools.editing.request.lookup.timeline import lying_in, span_of
from beat_trailer.tools.editing.request.syntax.frames import Clause, Mention

MORE_EFFECTS = 3
LIKELIEST = 4


def read_effects(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.want("level") or clause.does("raise", "lower") or clause.has("up", "down"):
        return None
    if clause.is_about("sound") and clause.says("own", "actual", "real", "natural", "original"):
        clause.subject = Mention(noun="effects")
    asked = clause.has("more", "lack", "wish") or clause.does("add", "hear", "put", "use")
    if clause.is_about("noise") and asked:
        raise Declined(
            "BEAT cannot yet add sounds of its own. It can stop the music for a moment, or "
            'play the film\'s own sound: "let me hear clip 12".'
        )
    if clause.is_about("effects") and (
        wants_removal(clause) or clause.does("stop") or clause.has("off")
    ):
        return _removed(clause, scope)
    heard = (
        clause.does("hear")
        and not clause.has("be")
        and kind_of(clause.subject, scope) in ("clip", "sound")
    )
    if clause.has("not") or not (heard or (clause.is_about("effects") and asked)):
        return None
    return Meaning([ops.HearFilm(id=clip.id) for clip in _clips_to_hear(clause, scope)])


def _removed(clause: Clause, scope: Scope) -> Meaning:
    cut, topic = scope.cut, scope.done[-1].clause if scope.done and not clause.find() else clause
    clips = [m for m in topic.mentions if m.is_precise and kind_of(m, scope) == "clip"]
    clause.take_all(where=clips.__contains__)
    spans = [span_of(cut, [clip]) for mention in clips for clip in find(mention, scope).items]
    effects = [x for x in cut.effects if not spans or any(map(span_of(cut, [x]).overlaps, spans))]
    if not effects:
        raise Declined("The cut plays none of the film's own sounds there.")
    return Meaning([ops.Remove(id=effect.id) for effect in effects])


def _clips_to_hear(clause: Clause, scope: Scope) -> list[Clip]:
    """Those that are named, or else the loudest that have no speech and are not heard yet."""
    cut, facts, subject = scope.cut, scope.material.facts, clause.subject
    named = clause.take(where=lambda m: kind_of(m, scope) == "clip" and (m.is_precise or m.role))
    named = named or next((m for m in (subject, scope.topic) if kind_of(m, scope) == "clip"), None)
    if named and (named.is_precise or named.near):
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
