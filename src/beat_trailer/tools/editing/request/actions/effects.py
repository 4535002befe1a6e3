"""Clauses about the film's own sounds, and the hits and swells that BEAT makes."""

from typing import Literal

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip
from beat_trailer.messages.rules import SoundPart
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.request.actions.items import wants_removal
from beat_trailer.tools.editing.request.actions.levels import STEP_DB
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.places import take_place, take_range
from beat_trailer.tools.editing.request.lookup.shots import clips_like
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of
from beat_trailer.tools.editing.request.lookup.timeline import lying_in, span_of
from beat_trailer.tools.editing.request.syntax.frames import CUES, Clause, Mention

PARTS: dict[str, SoundPart | Literal["all"]] = {
    "effects": "effects",
    "hit": "hits",
    "swell": "swells",
}
PARTS |= {"design": "all", "dynamics": "shape"}
BIG, SOFT = ("big", "huge", "massive", "heavy", "loud"), ("small", "soft", "subtle", "gentle")
MORE_EFFECTS = 3
LIKELIEST = 4


def read_effects(clause: Clause, scope: Scope) -> Meaning | None:
    if clause.want("level") or clause.does("raise", "lower") or clause.has("up", "down"):
        return None
    if clause.is_about("sound") and clause.says("own", "actual", "real", "natural", "original"):
        clause.subject = Mention(noun="effects")
    return _how_much(clause, scope) or _new_cue(clause, scope) or _of_clips(clause, scope)


def _how_much(clause: Clause, scope: Scope) -> Meaning | None:
    """A standing rule, for one kind of sound throughout."""
    subject = clause.subject
    if not (subject and subject.noun in PARTS and subject.is_general):
        return None
    placed = clause.find(where=lambda m: m.is_precise or m.is_part or m.role == "over")
    if placed or clause.says("its", "pull") or (subject.noun in CUES and not subject.plural):
        return None
    amount: Literal["none", "less", "usual", "more"]
    if wants_removal(clause) or clause.does("stop") or clause.has("off"):
        amount = "none"
    elif clause.has("less", "excess") or clause.does("limit"):
        amount = "less"
    elif (
        clause.has("back")
        or clause.does("restore")
        or (subject.noun == "design" and clause.does("add"))
    ):
        amount = "usual"
    elif clause.has("more", "lack") or clause.does("add"):
        amount = "more"
    else:
        return None
    return Meaning([ops.SetSound(of=PARTS[subject.noun], amount=amount)])


def _new_cue(clause: Clause, scope: Scope) -> Meaning | None:
    subject = clause.subject
    if not (subject and subject.noun in ("hit", "swell")) or subject.definite or subject.is_precise:
        return None
    if (
        clause.has("not", "no")
        or clause.is_remark
        or not clause.does_only("add", "put", "make", "use", "hear")
    ):
        return None
    on = clause.take(
        "over", "in", "to", "at", "for", where=lambda m: not (m.is_part or m.is_bare_time)
    )
    to = (
        ops.Place(where="before", id=find(on, scope).items[0].id)
        if on
        else take_place(clause, scope, "clip")
    )
    amount, size = clause.take_amount("seconds"), clause.says(*BIG) - clause.says(*SOFT)
    seconds = amount and min(max(amount.value, 0.3), 10)
    kind: Literal["hit", "swell"] = "hit" if subject.noun == "hit" else "swell"
    return Meaning([ops.AddCue(kind=kind, to=to, seconds=seconds, by_db=STEP_DB * size)])


def _of_clips(clause: Clause, scope: Scope) -> Meaning | None:
    """The film's sound under certain clips is played, or taken out."""
    if clause.is_about("effects") and (
        wants_removal(clause) or clause.does("stop") or clause.has("off")
    ):
        return _removed(clause, scope)
    asked = clause.has("more", "lack", "wish") or clause.does("add", "hear", "put", "use")
    heard = clause.does("hear") and kind_of(clause.subject, scope) in ("clip", "sound")
    if clause.has("not", "be") or not (heard or (clause.is_about("effects") and asked)):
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
    taken = [*cut.lines, *(() if named else cut.effects)]
    free = [
        clip
        for clip in cut.clips
        if clip.speed == 1
        and not talks(facts, clip)
        and not any(clip.overlaps(sound.placed(cut.rate)) for sound in taken)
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
