"""Clauses about dissolves, fades, flashes and black."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Clip, Transition
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.places import END, take_place
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of
from beat_trailer.tools.editing.request.syntax.frames import LENGTHS, Clause

OPENINGS: dict[str, Transition] = {
    "dissolve": "dissolve",
    "fade_in": "fade",
    "flash": "flash",
    "hard_cut": "cut",
}
BLACK_S = 0.5


def read_transition(clause: Clause, scope: Scope) -> Meaning | None:
    verb = next((verb for verb in clause.verbs if verb in (*OPENINGS, "fade")), None)
    if verb is None:
        return _black(clause, scope)
    if clause.has("no", "not") or clause.does("remove"):
        return _plain_cuts(OPENINGS.get(verb, "fade"), clause, scope)
    clause.take_nouns("black", "title", "end", "start")
    cut, named = scope.cut, [m for m in clause.mentions if kind_of(m, scope) in ("clip", "it")]
    clause.take_all(where=named.__contains__)
    clips = [x for mention in named for x in find(mention, scope).items if isinstance(x, Clip)]
    if verb == "fade":
        return Meaning([ops.SetTransition(id=(clips or cut.clips[-1:])[0].id, kind="fade out")])
    if not (clips or verb == "fade_in"):
        raise Declined('Say into which clip, as in "dissolve from clip 3 to clip 4".')
    into = (clips or cut.clips[:1])[-1]
    if len(clips) == 1 and named[0].role in ("after", "from"):
        into = cut.clip_after(into) or into
    return Meaning([ops.SetTransition(id=into.id, kind=OPENINGS[verb])], focus=[into.id])


def _plain_cuts(kind: Transition, clause: Clause, scope: Scope) -> Meaning:
    named = clause.take(where=lambda m: m.is_precise)
    among = find(named, scope).items if named else scope.cut.clips
    if not (opened := [x for x in among if isinstance(x, Clip) and x.opens_with == kind != "cut"]):
        raise Declined(f"No clip there opens with a {kind}.")
    return Meaning([ops.SetTransition(id=clip.id, kind="cut") for clip in opened])


def _black(clause: Clause, scope: Scope) -> Meaning | None:
    black = next((m for m in clause.mentions if m.noun == "black" and not m.words), None)
    if not black or black.role not in ("", "to", "of") or clause.says("white"):
        return None
    recolours = clause.subject is not black and clause.does("make", "change")
    if recolours or clause.has("be", "not", "no") or clause.does("remove"):
        return None
    black.used, amount = True, clause.take_amount(*LENGTHS)
    place = take_place(clause, scope, "clip")
    if place is None and clause.joint != "." and scope.done and scope.done[-1].clause.does("close"):
        place = END
    elif place is None and clause.joint == "then" and scope.topic:
        place = ops.Place(where="after", id=find(scope.topic, scope).items[-1].id)
    if place is None:
        raise Declined('Say where, as in "a beat of black before the title".')
    return Meaning(
        [ops.AddBlack(to=place, seconds=seconds_of(amount, scope.cut) if amount else BLACK_S)]
    )
