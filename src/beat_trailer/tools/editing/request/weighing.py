"""Joining what a request's clauses mean: an order outranks a complaint, and a number a guess."""

from collections.abc import Sequence

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.request.context import Meaning, Outcome
from beat_trailer.tools.editing.request.discourse import own_subject
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, CARDS, SOUNDS

RECUTS = (ops.SetPace, ops.SetLength, ops.SetMood, ops.SetSubject, ops.Refill)
ONCE_EACH = (
    "remove",
    "trim",
    "hold",
    "slip",
    "insert",
    "add_line",
    "move",
    "set_pace",
    "set_length",
    "set_level",
    "set_music_range",
)
"""Of two of these on the same thing, the later says it again or corrects it."""


def standing(outcomes: list[Outcome]) -> list[Meaning]:
    """The meanings that no other clause outranks, in order."""
    return [
        outcome.meaning
        for index, outcome in enumerate(outcomes)
        if outcome.meaning and not _gives_way(outcome, outcomes[:index], outcomes[index + 1 :])
    ]


def distinct(operations: Sequence[ops.Operation]) -> list[ops.Operation]:
    """Each once. Locks come last, so that they hold what the same request has made."""
    seen: dict[object, ops.Operation] = {}
    for op in operations:
        matter = (op.op, *(getattr(op, field, None) for field in ("id", "during", "of", "film_s")))
        seen[matter if op.op in ONCE_EACH else op.model_dump_json()] = op
    replaced = {op.id for op in seen.values() if isinstance(op, ops.Replace)}
    gone = replaced | {op.id for op in seen.values() if isinstance(op, ops.Remove)}
    edited = {op.id for op in seen.values() if isinstance(op, ops.Trim | ops.Hold | ops.Move)}
    kept = [
        op
        for op in seen.values()
        if not (isinstance(op, ops.Lock) and op.id in gone)
        and not (isinstance(op, ops.Remove) and op.id in replaced | edited)
    ]
    if any(isinstance(op, RECUTS) for op in kept):
        return kept
    return sorted(kept, key=lambda op: isinstance(op, ops.Lock))


def _gives_way(outcome: Outcome, earlier: list[Outcome], later: list[Outcome]) -> bool:
    if not outcome.operations:
        return False
    if _is_the_purpose(outcome, earlier):
        return True
    if outcome.is_order:
        unplaced = any(getattr(op, "to", True) is None for op in outcome.operations)
        placed_later = any(o.clause.joint == "reason" and o.clause.find(*BESIDE) for o in later[:1])
        slips = any(isinstance(op, ops.Slip) for op in outcome.operations)
        held_end = any(o.clause.does("keep") and o.clause.says("out point") for o in later)
        if (unplaced and placed_later) or (slips and held_end):
            return True
        if unplaced and any(o.problem and o.clause.names("it") for o in later[:1]):
            return True
        if (
            outcome.meaning
            and outcome.meaning.corrects_last
            and any(o.meaning and o.meaning.go_to for o in later)
        ):
            return True
        moves = [
            any(isinstance(op, ops.Move) for op in o.operations) for o in (*earlier[-1:], outcome)
        ]
        if moves == [True, True] and not outcome.clause.verbs and outcome.clause.words[0] == "last":
            return True  # "Last thing before the title" says again where the other is to go.
        swapped = {id_ for o in earlier if o.clause.does("swap") for id_ in _ids(o)}
        explains = outcome.clause.has("first", "last") and _ids(outcome) & swapped
        return bool(explains) or any(_restates(other, outcome) for other in later)
    others = [*earlier, *later]
    if any(o.meaning and (o.meaning.go_to or o.meaning.corrects_last) for o in others):
        return True
    if all(isinstance(op, ops.Lock) for op in outcome.operations):
        # "keep the first" beside another order only warns, unless that order would recut it.
        changes = [op for o in others for op in o.operations if not isinstance(op, ops.Lock)]
        touched = any(_ids(outcome) & _ids(o) for o in others if o.is_order)
        touched = touched or any(o.problem for o in later)
        return touched or (bool(changes) and not any(isinstance(op, RECUTS) for op in changes))
    if any(_takes_it_back(other) for other in later):
        return True
    if _ids(outcome):
        return _complaint_of_item_gives_way(outcome, earlier, later)
    return _general_complaint_gives_way(outcome, earlier, later)


def _ids(outcome: Outcome) -> set[str]:
    named = (getattr(op, field, None) for op in outcome.operations for field in ("id", "other"))
    return set(filter(None, named))


def _is_the_purpose(outcome: Outcome, earlier: list[Outcome]) -> bool:
    """As "I want to see her get angry" is after "hold clip 4": it explains, and recuts nothing."""
    clause = outcome.clause
    wished = clause.has("wish") and clause.does("show", "hear") and clause.joint in (",", ".")
    recuts = all(isinstance(op, ops.SetMood | ops.SetSubject) for op in outcome.operations)
    follows = any(other.is_order and _ids(other) for other in earlier[-1:])
    return wished and recuts and follows and not clause.has("more", "less", "no", "not")


def _restates(later: Outcome, first: Outcome) -> bool:
    """As "clip 4 goes first" does after "lead with her face"."""
    guess, exact = first.clause.subject, later.clause.subject
    vague = any(
        mention.is_description for mention in (guess, *first.clause.mentions[:1]) if mention
    )
    if not (vague and exact and exact.numbers and later.is_order):
        return False
    placings = [
        [op for op in o.operations if isinstance(op, ops.Move | ops.Insert)] for o in (first, later)
    ]
    if not all(placings):
        # A wish for "a face in frame one" is granted by the move that follows it.
        return bool(placings[1]) and first.clause.has("wish") and later.clause.joint == "."
    new_sentence = later.clause.joint == "." and placings[0][0].to == placings[1][0].to
    return new_sentence or (later.clause.joint == "then" and not first.clause.does("add"))


def _takes_it_back(outcome: Outcome) -> bool:
    """As "and that is how I like it" does after "the music is loud"."""
    clause = outcome.clause
    own = own_subject(clause)
    praises = clause.has("praise") and not clause.has("not", "wish") and not outcome.operations
    return praises and (own is None or own.noun == "it")


def _complaint_of_item_gives_way(
    outcome: Outcome, earlier: list[Outcome], later: list[Outcome]
) -> bool:
    """To whatever else is asked of the same item, be it understood or not."""
    same = [o for o in (*earlier, *later) if _ids(outcome) & _ids(o)]
    if any(other.is_order or other in later for other in same):
        return True
    if not (following := next((o for o in later if o.problem or o.operations), None)):
        return False
    own = own_subject(following.clause)
    has_own = own is not None and (own.is_precise or own.noun in (*CARDS, "line", "music"))
    return bool(following.problem) or not has_own or following.clause.does("open", "close")


def _general_complaint_gives_way(
    outcome: Outcome, earlier: list[Outcome], later: list[Outcome]
) -> bool:
    """To any order, and to an earlier complaint. One of the sound only gives way to its like."""
    orders = [op for o in (*earlier, *later) if o.is_order for op in o.operations]
    if outcome.clause.is_about(*SOUNDS):
        unheard = any(other.problem for other in later)
        return unheard or any(isinstance(op, ops.SetLevel | ops.StopMusic) for op in orders)
    of_subjects = all(isinstance(op, ops.SetSubject) for op in outcome.operations)
    repeats = not of_subjects and any(other.operations for other in earlier)
    return bool(orders) or repeats or any(other.problem for other in later)
