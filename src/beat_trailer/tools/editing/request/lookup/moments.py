"""The moments of the film that a mention of new footage could mean."""

from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.tools.editing.items import AnyItem
from beat_trailer.tools.editing.request.context import Declined, Scope, Unread
from beat_trailer.tools.editing.request.lookup.shots import new_shots
from beat_trailer.tools.editing.request.lookup.targets import find, is_film_time
from beat_trailer.tools.editing.request.syntax.frames import Clause, Mention

INTO_SHOT_S = 0.15


def moments_of(
    new: Mention, clause: Clause, scope: Scope, old: AnyItem | None = None
) -> list[float]:
    """Best first. `old` is the clip that it is to replace."""

    def is_source(mention: Mention) -> bool:
        return bool(mention.times) and (mention.role == "from" or is_film_time(mention, scope))

    cut, number = scope.cut, next(iter(new.numbers), 1)
    if timed := new if new.times else clause.take("from", "at", "", "in", "of", where=is_source):
        return [_shown_at(timed.times[0], scope)]
    if new.span:
        return [new.span[0] + (new.span[1] - new.span[0]) / 4]
    if new.noun == "runner_up" and isinstance(old, Clip):
        runners_up = cut.scores[old.id].runners_up if old.id in cut.scores else []
        if not 1 <= number <= len(runners_up):
            raise Declined(f"That clip has {len(runners_up)} runners-up to choose from.")
        return [moment_in(each.source_frame, old, cut) for each in runners_up[number - 1 :]]
    if (offered := scope.memory.shots_s) and (
        new.noun == "it" or (new.is_ordinal and not new.noun)
    ):
        return offered[number - (number > 0) :] or offered
    if new.numbers:
        clips = (item for item in find(new, scope).items if isinstance(item, Clip))
        return [moment_in(clip.source_frame, clip, cut) for clip in clips]
    if not new.words:
        raise Unread
    return new_shots(scope, new.words)


def moment_in(source_frame: int, clip: Clip, cut: Cut) -> float:
    """The moment to ask for, so that a clip of this length starts at about this frame."""
    return cut.rate.seconds(source_frame + clip.frames // 4)


def _shown_at(at_s: float, scope: Scope) -> float:
    """A whole second means the shot that begins in it, since lists round a start down."""
    cut, shots = scope.cut, scope.material.facts.survey.facts.shots
    frames = [*(c.source_frame for c in cut.clips), *(shot.clear_first_frame for shot in shots)]
    starts = [start for start in map(cut.rate.seconds, frames) if at_s <= start < at_s + 1]
    return (max(starts, default=at_s) if at_s == int(at_s) else at_s) + INTO_SHOT_S
