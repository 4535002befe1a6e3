"""The scenes of an outline's climax."""

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.tools.editing.planning.footage import Footage, run_worth
from beat_trailer.tools.editing.presets import Telling

LIVELY = 0.4
"""In standard deviations above the film's mean, the action that a run of the climax needs."""
FINENESS = 2
"""Action comes in short stretches, so the climax looks at smaller passages than other parts."""


def climax_passages(
    footage: Footage, telling: Telling, turn: range, told: list[range], clips: int, of_clips: int
) -> list[range]:
    """The passages with the most action, best from outside what has been `told`, as they are shown.

    It goes back for no more shots than leave the trailer in the film's order, and never to the
    turn's own scene. `clips` is how many the climax has, `of_clips` in the trailer.
    """
    fit, count, run = footage.fit(telling.roles["climax"]), len(footage), telling.climax_run_clips
    action, reached = footage.drama.qualities["action"][footage.kept], told[-1].stop
    earlier = footage.passages(range(turn.start), FINENESS)
    offered = [each for each in earlier if footage.scene[each[-1]] != footage.scene[turn.start]]
    worth = {
        each: run_worth(fit, each, run)
        + each.start / count
        - telling.told_already * any(each[len(each) // 2] in x for x in told)
        for each in (*offered, *footage.passages(range(turn.stop, count), FINENESS))
    }
    wanted, chosen, allowed = max(round(clips / run), 1), list[range](), telling.most_disorder
    for passage in sorted(worth, key=worth.__getitem__, reverse=True):
        if len(chosen) == wanted or worth[passage] < max(worth.values()) - telling.told_already:
            break
        if chosen and run_worth(action, passage, run) < LIVELY:
            continue
        # A clip that is moved lowers Kendall's tau by four times the share of pairs it upsets.
        cost = 4 * max(reached - passage.start, 0) / reached * (1 - clips / of_clips) / of_clips
        if cost * len(passage) > allowed:
            if (most := int(allowed / cost)) < min(clips, 2):
                continue
            passage = _best_part(fit, passage, max(most, 1))
        chosen.append(passage)
        allowed -= cost * len(passage)
    return _in_order(chosen, turn, wanted)


def _best_part(fit: Floats, passage: range, samples: int) -> range:
    first = int(np.convolve(fit[passage], np.ones(samples), "valid").argmax())
    return passage[first : first + samples]


def _in_order(chosen: list[range], turn: range, wanted: int) -> list[range]:
    """The escalation leads into the first of the late passages, and earlier ones are cut in after.

    Scenes share a part's time evenly, so late ones are divided to leave the earlier their share.
    """
    back = sorted((x for x in chosen if x.start < turn.start), key=lambda x: x.start)
    onward = [x for x in chosen if x not in back]
    while back and onward and len(back + onward) < wanted and len(most := max(onward, key=len)) > 1:
        onward = [x for x in onward if x != most] + [most[: len(most) // 2], most[len(most) // 2 :]]
    onward.sort(key=lambda passage: passage.start)
    first = int(len(onward) > 1)
    return [*onward[:first], *back, *onward[first:]]
