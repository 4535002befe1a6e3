"""The passages of action that an outline builds to."""

from typing import NamedTuple

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.tools.editing.planning.footage import Footage, run_worth
from beat_trailer.tools.editing.presets import Telling

LIVELY = 0.4
"""In standard deviations above the film's mean, the action that a run of the climax needs."""
FINENESS = 2
"""Action comes in short stretches, so the climax looks at smaller passages than other parts."""


class Action(NamedTuple):
    """Each in film order."""

    earlier: list[range]
    """From before the turn."""
    late: list[range]


def action_passages(
    footage: Footage, telling: Telling, turn: range, told: list[range], clips: int, of_clips: int
) -> Action:
    """The passages with the most action, best from outside what has been `told`.

    The earlier ones hold no more shots than leave the trailer in the film's order, and none of the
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
    back, late, allowed = list[range](), list[range](), telling.most_disorder
    for passage in sorted(worth, key=worth.__getitem__, reverse=True):
        if len(late) == max(round(clips / run), 1):
            break
        if worth[passage] < max(worth.values()) - telling.told_already:
            break
        if (back or late) and run_worth(action, passage, run) < LIVELY:
            continue
        if passage.start >= turn.stop:
            late.append(passage)
            continue
        # A clip that is moved lowers Kendall's tau by four times the share of pairs it upsets.
        cost = 4 * max(reached - passage.start, 1) / reached * (1 - clips / of_clips) / of_clips
        if (most := int(allowed / max(cost, 1e-9))) >= min(clips, len(passage), 2):
            back.append(_best_part(fit, passage, int(np.clip(most, 1, len(passage)))))
            allowed -= cost * len(back[-1])
    return Action(*(sorted(each, key=lambda passage: passage.start) for each in (back, late)))


def lively_samples(footage: Footage, passage: range) -> int:
    return int((footage.drama.qualities["action"][footage.kept[passage]] >= LIVELY).sum())


def _best_part(fit: Floats, passage: range, samples: int) -> range:
    first = int(np.convolve(fit[passage], np.ones(samples), "valid").argmax())
    return passage[first : first + samples]
