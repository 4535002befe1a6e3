"""Telling a question from an order, and finding what it is about."""

from beat_trailer.tools.editing.request.answers.about_absence import about_absence
from beat_trailer.tools.editing.request.answers.about_cut import (
    about_clips,
    about_sound,
    about_state,
)
from beat_trailer.tools.editing.request.answers.about_film import (
    about_footage,
    about_lines,
    about_moment,
)
from beat_trailer.tools.editing.request.answers.about_items import about_items
from beat_trailer.tools.editing.request.context import Meaning, Scope, Unread
from beat_trailer.tools.editing.request.syntax.frames import Clause

OF_REASONS = ("why", "reason", "thinking", "reasoning", "rationale", "logic", "explain")
ANSWERERS = (
    about_moment,
    about_state,
    about_lines,
    about_sound,
    about_items,
    about_footage,
    about_clips,
)


def read_question(clause: Clause, scope: Scope) -> Meaning | None:
    """None if it is no question. Raises `Unread` if it is about nothing that BEAT knows."""
    answered = any(o.meaning and o.meaning.replies for o in scope.done[-1:])
    if answered and not clause.mentions and ("ask" in clause.tags or clause.says("list")):
        return Meaning()
    if meaning := about_absence(clause, scope):
        return meaning
    if not _is_question(clause, scope):
        return None
    if clause.says(*OF_REASONS):
        clause.tags["ask"] = "why"
    for answerer in (about_clips,) if clause.says("longest", "shortest", "average") else ANSWERERS:
        if meaning := answerer(clause, scope):
            return meaning
    raise Unread


def _is_question(clause: Clause, scope: Scope) -> bool:
    if ask := clause.tags.get("ask"):
        # "Is there a nice one that you could put there?" is an order.
        offers = clause.does("put", "use", "add", "replace") and clause.has("wish") and scope.topic
        return not (ask == "whether" and offers)
    if clause.says("outline") and clause.does_only("list", "show", "say"):
        return True
    shows_one = clause.mentions and clause.mentions[0].is_description and not clause.names("clip")
    if (clause.does("list") and not shows_one) or (
        clause.says("list") and not clause.does("remove")
    ):
        return True
    orders = bool(clause.verbs or clause.wants or clause.amounts or clause.tags)
    orders = orders or clause.has("wish", "more", "less", "no", "different", "another")
    return (
        clause.has("?") and clause.is_last and bool(clause.mentions) and not (orders or scope.topic)
    )
