"""Answers to "why not this shot?"."""

from beat_trailer.tools.editing.planning.why_not import shot_number, why_not
from beat_trailer.tools.editing.request.context import Declined, Meaning, Scope
from beat_trailer.tools.editing.request.lookup.shots import bare, shots_like
from beat_trailer.tools.editing.request.syntax.frames import Clause, Mention

MOST_EXPLAINED = 4
LEFT_OUT = (
    *("left out", "leave out", "missing", "skip", "skipped", "omit", "omitted", "unused"),
    *("excluded", "exclude", "rejected", "reject", "passed over", "kept out"),
)
PRESENT = (
    *("in the trailer", "in the cut", "in it", "in there", "use", "used", "chosen", "choose"),
    *("pick", "picked", "include", "included", "make it", "there no", "appear", "shown"),
)
"""With "not" or "no", these say that a shot is absent."""


def about_absence(clause: Clause, scope: Scope) -> Meaning | None:
    """None unless it asks why a shot is not there. Its times and numbers are then the film's."""
    if not (meant := _absent(clause)):
        return None
    material, cut = scope.material, scope.cut
    moments = meant.times
    if meant.words and not meant.is_precise:
        sure, perhaps = shots_like(scope, bare(meant.words))
        if not (moments := (sure or perhaps)[:MOST_EXPLAINED]):
            return None
    elif not (meant.is_precise or (moments := scope.memory.shots_s[:MOST_EXPLAINED])):
        raise Declined('Name the shot by its time in the film, as in "why not the shot at 3:35?"')
    shots = [shot_number(material, at_s) for at_s in moments] or meant.numbers
    found = why_not(material, cut, dict.fromkeys(shots))
    return Meaning(
        replies=[each.text for each in found],
        shots_s=moments or [(each.start_s + each.end_s) / 2 for each in found],
    )


def _absent(clause: Clause) -> Mention | None:
    """The shot that it misses. With a verb or a place, "why not" is a suggestion."""
    named = [
        m for m in clause.mentions if m.words not in ("left", "passed") and m.noun != "trailer"
    ]
    if len(named) != 1 or clause.wants or clause.amounts or clause.tags.keys() - {"ask"}:
        return None
    meant = named[0]
    of_cut = meant.numbers and (meant.is_ordinal or min(meant.numbers) < 0 or clause.says("clip"))
    if meant.noun not in ("", "clip", "it") or meant.is_part or meant.quote or meant.near or of_cut:
        return None
    if clause.says("why not"):
        only_names = not (clause.verbs or clause.flags - {"wish", "?"} or meant.indefinite)
        return meant if only_names and meant.role in ("", "at", "from") else None
    absent = clause.says(*LEFT_OUT) or (clause.has("not", "no") and clause.says(*PRESENT))
    return meant if absent and clause.tags.get("ask") == "why" else None
