"""The guard against misreading: what a clause says must have played a part in its operations."""

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.request.context import Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.targets import kind_of
from beat_trailer.tools.editing.request.syntax.frames import (
    BESIDE,
    CARDS,
    CUES,
    SOUNDS,
    Clause,
    Mention,
)

MOST_STRAY_WORDS = 3
"""Unknown words that may be passed over. It is twice as many where a number names the clip."""
OF_PICTURE = (ops.Move, ops.Remove, ops.Insert, ops.SetSubject)
OF_THE_WHOLE = (ops.SetLength, ops.SetPace, ops.RemoveRange, ops.Refill)


def check_accounted_for(clause: Clause, meaning: Meaning, scope: Scope) -> None:
    """Raises `Unread` if the clause has words that the meaning does not explain."""
    left = [m for m in clause.mentions if not (m.used or m is clause.subject or m.role == "not")]
    stray = sum(len(m.words.split()) for m in left if m.role not in ("for", "over", "as"))
    numbered = clause.subject is not None and bool(clause.subject.numbers)
    if (
        any(_matters(mention, clause, meaning) for mention in left)
        or stray > MOST_STRAY_WORDS * (1 + numbered)
        or any(not amount.used for amount in clause.amounts)
        or _is_of_something_else(clause, meaning, scope)
        or (clause.says("the other") and _is_of_the_same(clause, meaning, scope))
        or (_hangs_on_an_unknown_verb(clause, left) and not _needs_no_verb(clause, meaning))
    ):
        raise Unread


def _matters(mention: Mention, clause: Clause, meaning: Meaning) -> bool:
    """Whether a mention that was not used could have changed what is meant."""
    if mention.is_precise:
        return True
    if clause.is_remark:
        return False
    named = mention.noun in (*CARDS, *SOUNDS, "line") or (mention.is_part and mention.noun != "act")
    bounds = mention.role in (*BESIDE, "except", "until", "instead") and mention.noun != "it"
    unplaced = any(getattr(op, "to", True) is None for op in meaning.operations)
    whole = any(isinstance(op, OF_THE_WHOLE) for op in meaning.operations)
    pointed = mention.definite and mention.is_description and mention.role != "for"
    onto = clause.is_about("card") and mention.role == "over"
    there = mention.noun == "there" and unplaced
    exact = clause.subject is not None and (clause.subject.is_precise or clause.subject.ids)
    chooses = any(isinstance(op, ops.Insert) for op in meaning.operations) or (
        clause.is_about(*CUES) and not exact
    )
    locks = all(isinstance(op, ops.Lock) for op in meaning.operations) and not clause.does("lock")
    confined = locks and pointed and mention.role in ("in", "to", "with")
    ruled = any(isinstance(op, ops.SetSubject) for op in meaning.operations)
    part_of_it = ruled and mention.role == "of" and mention.noun in ("it", "them")
    return (
        named
        or bounds
        or there
        or confined
        or part_of_it
        or (pointed and (whole or onto or chooses or (unplaced and bool(mention.role))))
    )


def _is_of_something_else(clause: Clause, meaning: Meaning, scope: Scope) -> bool:
    """Whether it asks to go back and removes, is of a length or a level and rules on a subject,
    or is of speech and acts on the picture or its noises."""
    first = meaning.operations[0]
    if isinstance(first, ops.SetSubject) and clause.says("seconds") and not first.during:
        return True
    if isinstance(first, ops.SetSubject) and clause.want("level"):
        return True
    if isinstance(first, ops.HearFilm) and clause.does("say"):
        return True
    if "back" in clause.tags and any(isinstance(op, ops.Remove) for op in meaning.operations):
        return True
    of_clip = kind_of(clause.subject, scope) == "clip" and not clause.is_remark
    placed = any(m.role in (*BESIDE, "over") for m in clause.mentions if m is not clause.subject)
    spoken = clause.says("says", "saying", "calling") and not placed
    return of_clip and spoken and all(isinstance(op, OF_PICTURE) for op in meaning.operations)


def _is_of_the_same(clause: Clause, meaning: Meaning, scope: Scope) -> bool:
    """Whether it locks or removes what was last spoken of, having named nothing itself."""
    unnamed = all(mention.noun == "it" for mention in clause.mentions)
    same = clause.subject is not None and clause.subject in (scope.topic, scope.focus)
    return unnamed and same and isinstance(meaning.operations[0], ops.Lock | ops.Remove)


def _hangs_on_an_unknown_verb(clause: Clause, left: list[Mention]) -> bool:
    if clause.is_remark:
        return False
    if clause.has("unknown verb"):
        known_verb = not clause.does_only("make", "put", "use") and not clause.has("unknown order")
        return not (known_verb or (clause.has("speaker") and not clause.has("wish")))
    unexplained = clause.has("unknown opening") and any(m in left for m in clause.mentions[:1])
    return unexplained and not (clause.verbs or clause.wants or clause.has("be", "wish"))


def _needs_no_verb(clause: Clause, meaning: Meaning) -> bool:
    """Whether a thing with a place, a length or a comparative can mean nothing else."""
    sized = any(amount.role in ("to", "for") for amount in clause.amounts)
    compared = any(not want.implied for want in clause.wants) or "mood" in clause.tags
    placed = all(getattr(op, "to", None) for op in meaning.operations)
    return sized or compared or placed
