"""Why each shot that could not be chosen was out of the running."""

from beat_trailer.messages.rules import Rules
from beat_trailer.messages.run import ExcludedShot
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.guard import exclusions, usable_frames
from beat_trailer.tools.editing.material import Material

TOO_SHORT = "too short, clear of its transitions"


def excluded_shots(material: Material, rules: Rules) -> list[ExcludedShot]:
    facts, usable, found = material.facts, usable_frames(material, rules), []
    reasons = exclusions(material, rules)
    for number, shot in enumerate(facts.survey.facts.shots):
        frames = slice(shot.first_frame, shot.last_frame + 1)
        if usable[frames].sum() >= shortest_clip(facts.rate):
            continue
        span = facts.span(frames.start, frames.stop)
        covers = {
            each.reason: min(each.end_s, span.end_s) - max(each.start_s, span.start_s)
            for each in reasons
            if each.overlaps(span)
        }
        lit = facts.lit[frames].mean() > 0.5
        unusable = TOO_SHORT if lit else "blank"
        reason = max(covers, key=covers.__getitem__, default=unusable)
        # A rule that touches a little of a shot is not why one that had no room anyway is out.
        no_room = (facts.clear & facts.lit)[frames].sum() < shortest_clip(facts.rate)
        if no_room and covers.get(reason, 0) < span.length_s / 2:
            reason = unusable
        found.append(ExcludedShot(**span.model_dump(), shot=number, reason=reason))
    return found
