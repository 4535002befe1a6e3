"""Reading a request: each of its clauses in turn, and then what they come to together."""

from dataclasses import replace

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.conversation import Reading
from beat_trailer.tools.editing.request import discourse, weighing
from beat_trailer.tools.editing.request.actions.follow_ups import read_follow_up
from beat_trailer.tools.editing.request.actions.meanings import read_clause
from beat_trailer.tools.editing.request.answers.questions import read_question
from beat_trailer.tools.editing.request.context import (
    Context,
    Declined,
    Meaning,
    Outcome,
    Scope,
    Unread,
)
from beat_trailer.tools.editing.request.offers import offer
from beat_trailer.tools.editing.request.syntax.frames import Clause
from beat_trailer.tools.editing.request.syntax.parsing import parse
from beat_trailer.tools.editing.request.syntax.speech_acts import asks, only_presses

MAX_CHARACTERS = 2000


def read_request(text: str, context: Context) -> Reading:
    """Raises `InputError` for a request that names what the cut does not have, such as clip 99."""
    return _read(checked(text), Scope(context))


def plain_operations(text: str) -> list[ops.Operation]:
    """Those of the request's operations that need no cut, such as a length or a title."""
    return _read(checked(text), Scope(None)).operations


def checked(text: str) -> str:
    """The request with its spacing evened out and unprintable characters dropped."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The request has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}; "
            "give it in several parts."
        )
    lines = (" ".join(line.split()) for line in text.splitlines())
    printable = (
        "".join(c for c in line if c.isprintable() or c in "\u200c\u200d") for line in lines
    )
    return "\n".join(filter(None, printable))


def _read(text: str, scope: Scope) -> Reading:
    clauses = parse(text, [item.text for item in scope.cut.words] if scope.context else [])
    supposed = {clause.sentence for clause in clauses if clause.has("if")}
    for clause in clauses:
        outcome = Outcome(clause)
        try:
            if clause.sentence not in supposed or "ask" in clause.tags:
                outcome.meaning = _meaning(clause, scope)
            elif asks(clause):
                raise Unread
        except Declined as problem:
            is_aside = clause.is_remark and "ask" not in clause.tags and len(clauses) > 1
            outcome.problem = (
                None if is_aside and not _is_worth_saying(problem, clause) else problem
            )
        except InputError:
            if not clause.is_remark:
                raise
        discourse.move_on(outcome, scope)
    return _reading(scope, text)


def _meaning(clause: Clause, scope: Scope) -> Meaning | None:
    granted = any(outcome.operations for outcome in scope.done[-1:])
    asked = any(o.problem or o.is_order for o in scope.done) or not asks(clause)
    if (clause.joint == "reason" and asked) or (granted and only_presses(clause)):
        return None
    if _leans_on_a_failure(clause, scope):
        raise Unread
    meaning = (
        read_follow_up(clause, scope) or read_question(clause, scope) or read_clause(clause, scope)
    )
    if meaning is None and asks(clause) and not (scope.done and only_presses(clause)):
        raise Unread
    return meaning


def _leans_on_a_failure(clause: Clause, scope: Scope) -> bool:
    """Whether it shares the verb of a clause that was not understood, or that asks for nothing, as
    in "don't make it louder and faster"."""
    if (
        scope.done
        and clause.joint == ","
        and scope.done[-1].problem
        and _only_places(scope.done[-1].clause)
    ):
        return True
    if (
        not scope.done
        or clause.joint != "and"
        or clause.verbs
        or clause.has("wish", "no", "more", "less")
    ):
        return False
    last = scope.done[-1]
    if isinstance(last.problem, Unread):
        return not clause.is_remark
    return last.meaning is None and not clause.mentions and last.clause.has("not", "be", "story")


def _only_places(clause: Clause) -> bool:
    """Whether it has no verb, and so only says where or of what the next clause speaks."""
    return not (clause.verbs or clause.wants or clause.is_remark or clause.has("wish"))


def _is_worth_saying(problem: Declined, clause: Clause) -> bool:
    """Of a remark: only why a complaint could not be acted on."""
    return bool(clause.wants) and not isinstance(problem, Unread)


def _reading(scope: Scope, text: str) -> Reading:
    meanings = weighing.standing(scope.done)
    operations = weighing.distinct([op for meaning in meanings for op in meaning.operations])
    replies = [reply for m in meanings if not (operations and m.implied) for reply in m.replies]
    problems = [o for o in scope.done if o.problem and not (operations and o.clause.is_remark)]
    if scope.done and not (meanings or problems):
        fullest = max((o.clause for o in scope.done), key=lambda clause: len(clause.mentions))
        problems = [Outcome(replace(fullest, text=text.rstrip(".")), problem=Unread())]
    unread = [o.clause for o in problems if isinstance(o.problem, Unread)]
    replies += dict.fromkeys(str(o.problem) or offer(o.clause) for o in problems)
    go_to = next((meaning.go_to for meaning in meanings if meaning.go_to), None)
    corrects = any(meaning.corrects_last for meaning in meanings)
    if go_to and operations:
        if go_to not in ("undo", "base") or not scope.known.previous:
            later = "Ask for the rest once that version is the present one."
            return Reading(go_to=go_to, replies=[later])
        go_to, corrects = None, True
    return Reading(
        operations=operations,
        corrects_last=corrects and bool(operations),
        go_to=go_to,
        alternatives=_alternatives(meanings),
        focus=next((meaning.focus for meaning in reversed(meanings) if meaning.focus), []),
        shots_s=[at_s for meaning in meanings for at_s in meaning.shots_s],
        replies=replies,
        unread=[clause.text for clause in unread],
    )


def _alternatives(meanings: list[Meaning]) -> list[list[ops.Operation]]:
    """The whole request, with each other reading of the last clause that has any."""
    varied = next((meaning for meaning in reversed(meanings) if meaning.alternatives), Meaning())
    return [
        weighing.distinct([op for m in meanings for op in (other if m is varied else m.operations)])
        for other in varied.alternatives
    ]
