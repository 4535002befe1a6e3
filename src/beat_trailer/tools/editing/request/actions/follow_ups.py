"""Clauses that lean on the last change: going back, less or more of it, or another choice."""

from dataclasses import replace
from typing import cast

from beat_trailer.messages import operations as ops
from beat_trailer.messages.conversation import GoTo
from beat_trailer.tools.editing.request.actions.amounts import less_of_it, more_of_it, the_other_way
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of
from beat_trailer.tools.editing.request.syntax.frames import PRONOUNS, Clause, Mention

CHOICES = (ops.Remove, ops.Replace, ops.Insert)
"""After these, "another one" asks for another shot in the same slot."""


def read_follow_up(clause: Clause, scope: Scope) -> Meaning | None:
    """An empty meaning is for a clause that only says again what an earlier one did."""
    if not scope.context:
        return None
    if version := clause.find(where=lambda m: m.noun == "version"):
        return Meaning(go_to=version.numbers[0])
    named = [mention for mention in clause.mentions if _is_named(mention)]
    if clause.says("the other", "wrong") and scope.memory.alternatives:
        named = [mention for mention in named if not mention.is_general]
    asks_more = not clause.is_remark and bool(named or clause.wants or clause.amounts)
    if any(o.meaning and o.meaning.go_to for o in scope.done) and not (
        asks_more or not clause.does_only("make", "show")
    ):
        return Meaning()
    if corrected := _meant_another(clause, scope):
        return corrected
    if clause.tags.get("follow") == "less" and any(
        m.is_description and not m.role for m in clause.mentions
    ):
        clause.flags.add("less")  # As in "not so much snow".
        return None
    if "back" in clause.tags and _goes_back(clause, named, scope):
        if clause.tags["back"] in ("undo", "base") and scope.known.previous:
            scope.context = replace(scope.known, cut=scope.known.previous)
        return Meaning(go_to=cast(GoTo, clause.tags["back"]))
    if clause.tags.get("follow") == "same" or (
        clause.says("other") and clause.says("same", "as well", "too", "match")
    ):
        return _the_same_for(clause, scope)
    if any(o.clause.has("follows up") for o in scope.done) and not asks_more:
        return Meaning()
    pointed = scope.topic and (
        clause.says("the other")
        or not (scope.topic.ids or scope.topic.is_general)
        or not scope.memory.operations
    )
    if named or pointed or any(outcome.is_order for outcome in scope.done):
        if (
            clause.tags.get("follow") == "other"
            and not scope.acted
            and clause.does_only("use", "put", "make", "list")
        ):
            clause.flags.add("different")
        return None
    if meaning := _varied(clause, scope):
        clause.flags.add("follows up")
    return meaning


def _is_named(mention: Mention) -> bool:
    """Whether it is a thing in particular. "not that mountain" only means the last change's."""
    vague = mention.noun in (*PRONOUNS, "clip", "trailer", "runner_up", "")
    return (
        mention.is_precise
        or not vague
        or (bool(mention.words) and mention.definite and mention.role != "not")
    )


def _goes_back(clause: Clause, named: list[Mention], scope: Scope) -> bool:
    """False for "put it back after 4", and where "it" is something that this request changed."""
    if clause.has("not") or clause.find("before", "after", where=lambda m: m.noun not in PRONOUNS):
        return False
    if clause.says("both", "two") and clause.tags["back"] == "undo":
        raise Declined('Undo goes back one version at a time; or name one, as in "version 2".')
    if clause.tags["back"] != "base":
        return not any(mention.is_precise or mention.words for mention in named)
    return not scope.acted and (scope.known.previous is not None or not named)


def _varied(clause: Clause, scope: Scope) -> Meaning | None:
    kind, last = clause.tags.get("follow"), scope.memory.operations
    described = any(m.words and m.role not in ("for", "not", "in") for m in clause.mentions)
    plain = not (described or clause.wants or {"mood", "style", "case"} & set(clause.tags))
    other = clause.has("different", "another") or clause.names("runner_up")
    other = other and clause.words != ["better"]
    if clause.says("wrong") and scope.memory.alternatives and not clause.tags:
        kind = "other"
    if kind == "reverse":
        return Meaning(the_other_way(scope.known), corrects_last=True)
    if kind == "other" or (last and plain and other and not clause.amounts):
        return _another_choice(clause, scope)
    idle = clause.does_only("make", "put", "move", "cut") and not clause.has("be", "speaker")
    idle = plain and (idle or clause.has("pause", "excess"))
    if kind == "less" or (idle and clause.has("less", "excess")):
        return Meaning(less_of_it(scope.known), corrects_last=True)
    added = not clause.verbs and any(amount.role == "by" for amount in clause.amounts)
    too_little = plain and clause.has("not") and clause.has("enough")
    more = idle and (clause.has("more", "lack") or (last and added))
    again = kind == "more" and plain and not clause.does("unlock", "lock", "remove", "swap")
    if more or again or (last and too_little):
        return Meaning(more_of_it(clause, scope.known))
    if idle and clause.has("no") and clause.has("all") and (rules := _as_none(last)):
        return Meaning(rules)
    return None


def _as_none(last: list[ops.Operation]) -> list[ops.Operation]:
    """For "none at all", after "less snow"."""
    return [
        op.model_copy(update={"stance": "none"}) for op in last if isinstance(op, ops.SetSubject)
    ]


def _another_choice(clause: Clause, scope: Scope) -> Meaning:
    """What else the last request could have meant or brought.

    After a removal, only "the other" and "wrong" say that it was the wrong clip that went.
    """
    memory = scope.memory
    removed = all(isinstance(op, ops.Remove) for op in memory.operations)
    if (
        memory.alternatives
        and scope.known.previous
        and (clause.says("the other", "wrong") or not removed)
    ):
        return Meaning(memory.alternatives[0], memory.alternatives[1:], corrects_last=True)
    if removed and (before := scope.known.previous):
        gone = {getattr(op, "id", None) for op in memory.operations}
        for kin in (before.taglines, before.lines):
            if 0 < len(others := [x.id for x in kin if x.id not in gone]) < len(kin):
                if others[1:]:
                    raise Declined("There are several others. Undo, and name the one by its words.")
                return Meaning([ops.Remove(id=others[0])], corrects_last=True)
    fresh = [clip for clip in scope.cut.clips if clip.id in memory.focus]
    if fresh and (
        not memory.operations or any(isinstance(op, CHOICES) for op in memory.operations)
    ):
        return Meaning([ops.Remove(id=clip.id) for clip in fresh])
    if again := [op for op in memory.operations if isinstance(op, ops.Refill)]:
        return Meaning(list(again))
    raise Declined(
        "There is no other choice on hand. Give the clip's number, or describe the shot."
    )


def _the_same_for(clause: Clause, scope: Scope) -> Meaning:
    """The latest operation on an item, for other items."""
    last = [
        op for outcome in scope.done[::-1] for op in outcome.operations
    ] or scope.memory.operations
    mention = clause.take(where=lambda m: not m.is_general or m.noun in ("title", "card"))
    if clause.says("other") and scope.memory.alternatives:
        return Meaning(scope.memory.alternatives[0])
    model = next((op for op in last if getattr(op, "id", None)), None)
    if not (mention and model) or isinstance(model, ops.Replace | ops.Swap):
        raise Unread
    if (
        mention.numbers
        and not mention.noun
        and (kind := kind_of(scope.focus, scope)) in ("card", "line")
    ):
        mention.noun = kind

    return Meaning(
        [model.model_copy(update={"id": item.id}) for item in find(mention, scope).items]
    )


def _meant_another(clause: Clause, scope: Scope) -> Meaning | None:
    """As in "sorry, 11, not 12": the last change, for the item that was meant."""
    previous, last = scope.known.previous, scope.memory.operations
    named = [m for m in clause.mentions if len(m.numbers) == 1 and m.role not in ("not", "of")]
    corrects = clause.says("meant", "should have been") or (
        clause.says("not") and len(clause.mentions) == 2
    )
    if not (previous and corrects and named) or clause.verbs or len(last) != 1:
        return None
    if not getattr(last[0], "id", None):
        return None
    (item,) = find(named[0], Scope(replace(scope.known, cut=previous))).items
    return Meaning([last[0].model_copy(update={"id": item.id})], corrects_last=True)
