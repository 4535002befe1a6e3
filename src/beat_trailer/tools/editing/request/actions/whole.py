"""Clauses about the trailer or a part of it: its pace and mood, and choosing its shots again."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.request.actions.items import wants_removal
from beat_trailer.tools.editing.request.actions.lengths import is_length, read_length
from beat_trailer.tools.editing.request.context import Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.places import take_range
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of, range_of
from beat_trailer.tools.editing.request.lookup.timeline import seconds_of
from beat_trailer.tools.editing.request.syntax.frames import LENGTHS, Clause, Mention

PACE_STEPS = {0.5: 0.6, 1: 1, 2: 2}
"""By the clause's degree."""
OPPOSITES = {
    **dict.fromkeys(["dark", "bleak"], "bright"),
    **dict.fromkeys(["scary", "eerie", "ominous", "aggressive", "dangerous"], "gentle"),
    **dict.fromkeys(["intense", "tense", "energetic", "action-packed", "dramatic"], "calm"),
    **dict.fromkeys(["calm", "gentle"], "intense"),
    **dict.fromkeys(["cheerful", "funny", "bright"], "dark"),
    **{"sad": "hopeful", "cold": "warm", "warm": "cold"},
}


def read_whole(clause: Clause, scope: Scope) -> Meaning | None:
    """It may ask for several things at once, as "a dark, fast 30 second teaser" does."""
    if clause.has("not") and not clause.has("enough"):
        return None
    subject, kind = clause.subject, kind_of(clause.subject, scope)
    if subject and kind in ("part", "trailer") and (meaning := _its_clips(subject, clause, scope)):
        return meaning
    clips = kind == "clip" and not is_length(subject, clause)
    bounded = kind == "part" or (clips and subject and (subject.is_precise or subject.near))
    during = during_of(clause, scope, subject if bounded else None)
    length = None if during or clips else read_length(clause, scope)
    if not (
        found := list(
            filter(None, [length, _pace(clause, during, clips), _mood(clause, scope, during)])
        )
    ):
        anew = (
            clause.has("different", "another")
            and (clause.has("all") or clips)
            and not clause.names("them")
        )
        return Meaning([ops.Refill(during=during)]) if anew or clause.does("refill") else None
    clause.take_nouns("trailer")
    operations = [op for meaning in found for op in meaning.operations]
    return Meaning(operations, implied=all(meaning.implied for meaning in found))


def during_of(clause: Clause, scope: Scope, part: Mention | None = None) -> Span | None:
    """The range that the clause speaks of: `part`, its own, or one that an earlier clause named."""
    if not scope.context:
        return None
    topic = scope.topic
    rest = clause.take_nouns("rest") or clause.is_about("rest")
    if rest and topic and not clause.find("of") and not (kept := range_of(topic, scope)).start_s:
        return Span(start_s=kept.end_s, end_s=scope.cut.length_s)
    if part and not (part.noun == "act" and not part.words and clause.find()):
        return range_of(part, scope)
    if span := take_range(clause, scope):
        return span
    unplaced = clause.subject is None or (
        clause.is_about("pace", "mood", "clip") and not scope.acted
    )
    inherits = part or (unplaced and clause.joint != "then")
    return range_of(topic, scope) if inherits and topic and topic.is_part else None


def _its_clips(part: Mention, clause: Clause, scope: Scope) -> Meaning | None:
    """Removing, choosing again, locking or unlocking all that a part shows."""
    if clause.wants or "mood" in clause.tags or not scope.context:
        return None
    if clause.does("lock", "unlock", "keep") and not wants_removal(clause):
        return _locks(part, clause, scope)
    if part.noun == "act":
        part = clause.take("from", "between", where=lambda m: m.span) or part
    if part.noun == "trailer":
        return None
    taken = clause.does("trim") or (clause.does("cut") and clause.find("off", "from"))
    if part.span and (wants_removal(clause) or (taken and not clause.amounts)):
        clause.take_all(where=lambda m: m.noun in ("trailer", "clip", "act") and m.is_general)
        return Meaning([ops.RemoveRange(during=range_of(part, scope))])
    shortens = clause.does("cut", "trim", "remove") and part.noun in ("start", "end")
    if shortens and (amount := clause.take_amount(*LENGTHS)):
        length_s, cut = seconds_of(amount, scope.cut), scope.cut
        end_s = length_s if part.noun == "start" else cut.rate.seconds(cut.hit_frame)
        return Meaning(
            [ops.RemoveRange(during=Span(start_s=max(end_s - length_s, 0), end_s=end_s))]
        )
    if (
        wants_removal(clause)
        or clause.does("change", "replace", "refill")
        or clause.has("different")
    ):
        if part.role and part is scope.topic:
            raise Unread  # In "the flash near the end: remove it", the end is not what goes.
        return Meaning([ops.Refill(during=range_of(part, scope))])
    return None


def _locks(part: Mention, clause: Clause, scope: Scope) -> Meaning | None:
    cut, whole = scope.cut, part.noun == "trailer"
    if whole and not clause.does("lock", "unlock"):
        return None
    if clause.does("unlock"):
        items = cut.items() if whole else find(part, scope).items
        return Meaning([ops.Unlock(id=item.id) for item in items if item.locked])
    clips = cut.clips if whole else find(part, scope).items
    locks = [ops.Lock(id=clip.id) for clip in clips if not clip.locked]
    return Meaning(list(locks), implied=not clause.does("lock"))


def _pace(clause: Clause, during: Span | None, clips: bool) -> Meaning | None:
    sign, implied = _pace_sign(clause, of_pace=clause.names("pace") or clips or during is not None)
    if not sign:
        return None
    clause.take_all(where=lambda m: m.noun in ("pace", "clip") and m.is_general)
    return Meaning(
        [ops.SetPace(steps=sign * PACE_STEPS[clause.degree], during=during)], implied=implied
    )


def _pace_sign(clause: Clause, of_pace: bool) -> tuple[int, bool]:
    """With `of_pace`, words of length are about the clips, as in "a shorter opening"."""
    if want := clause.want("pace"):
        return want.sign, want.implied
    named = clause.names("pace")
    if named and (mood := clause.tags.get("mood")) in ("calm", "gentle", "energetic", "intense"):
        return -1 if mood in ("calm", "gentle") else 1, False
    if clause.does("tighten") or (of_pace and clause.does("trim", "raise")):
        return 1, False
    if of_pace and (length := clause.want("length")):
        return -length.sign, length.implied
    if named and clause.has("up", "more", "down", "less"):
        return 1 if clause.has("up", "more") else -1, False
    if of_pace and clause.does("hold", "lower"):
        return -1, False
    return int(clause.has("dull") and not clause.has("not")), True


def _mood(clause: Clause, scope: Scope, during: Span | None) -> Meaning | None:
    named = [
        m.words.lower() for m in clause.mentions if m.noun == "mood" and len(m.words.split()) == 1
    ]
    if not (mood := clause.tags.get("mood") or next(iter(named), None)):
        return None
    if clause.names("pace") or any(o.clause.has("ducking") for o in scope.done):
        return None
    implied = clause.has("lack", "enough")
    if clause.has("against mood", "excess", "less", "too", "no") or clause.does("limit"):
        mood, implied = OPPOSITES.get(mood), not clause.has("less", "no")
    elif clause.is_remark and not implied:
        return None
    clause.take_nouns("mood")
    op = mood and ops.SetMood(word=mood, during=during, strength=clause.degree)
    return Meaning([op], implied=implied) if op else None
