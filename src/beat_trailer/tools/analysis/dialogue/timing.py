"""Bringing subtitles into step with a film's speech by their times alone."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import scipy

from beat_trailer.aligner.arrays import Flags, Floats, Ints
from beat_trailer.messages.base import Span
from beat_trailer.tools.analysis.dialogue.sentences import Cue

NEAR_S = 0.75
"""A cue scores 1 where it starts with speech, and nothing this far away."""
STEP_S = 0.1
FURTHEST_S = 300.0
HOUR_S = 3600
SPEEDS = (1, 1.001, 1 / 1.001, 25 / 24, 24 / 25, 25 * 1.001 / 24, 24 / 25 / 1.001)
"""Between 23.976, 24 and 25 frames a second."""
MOVE, LEAP = 3.5, 4.5
"""The score that a shift or another speed must gain, and a change of shift on the way. Chance
seldom gains as much."""
LEAP_CUES = 3
"""Where the shift leaps is known only to within this many cues."""
AROUND_S = 24.0
OVER_CHANCE = 1.3
"""A cue gains only what it scores over this many times the mean around it. Otherwise cues whose
speech was not detected would be drawn to the busiest talk."""
IN_STEP = 0.6
"""The usual score of a cue that is in step."""
DOUBT = 0.5
"""The cost of going out of step, or back, so that one stray cue condemns nothing."""
SAME_TALK_S = 6.0


@dataclass(frozen=True)
class Timing:
    cues: list[Cue]
    """All of them, at their likeliest times."""
    in_step: list[Cue]
    """Those that, with their neighbours, start when speech does."""
    moved_s: tuple[float, float]
    """The least and the most that was added to a cue's start."""


def retime(cues: list[Cue], speech: list[Span]) -> Timing:
    """Undo a shift, another frame rate, and scenes of several cues that are missing or added."""
    onsets_s = np.array([span.start_s for span in speech])
    starts_s = np.array([cue.start_s for cue in cues])
    # Editing programs count from the timeline's first frame, which is often 01:00:00:00.
    origins_s = dict.fromkeys([max(starts_s[0], 0) // HOUR_S * HOUR_S, 0])
    grid_s = np.arange(0, onsets_s[-1] + AROUND_S, STEP_S)
    curve = _scores(grid_s, onsets_s)
    by_chance = scipy.ndimage.uniform_filter1d(curve, round(AROUND_S / STEP_S))
    tries = []
    for origin_s, speed in product(origins_s, SPEEDS):
        scaled_s = (starts_s - origin_s) * speed
        score, shifts_s = _shifts(scaled_s, curve - OVER_CHANCE * by_chance)
        tries.append((score - MOVE * (speed != 1), scaled_s + shifts_s, shifts_s, speed))
    _, best_s, shifts_s, speed = max(tries, key=lambda tried: tried[0])
    chance = np.interp(best_s, grid_s, by_chance)
    kept = _in_step(_scores(best_s, onsets_s) - (chance + IN_STEP) / 2, best_s)
    kept &= _clear_of_leaps(best_s, shifts_s)
    # Cues are loose, so a small shift helps to judge them but is no reason to move them.
    best_s = np.where(np.abs(best_s - starts_s).max() <= NEAR_S, starts_s, best_s)
    moved = [
        replace(cue, start_s=start_s, end_s=start_s + (cue.end_s - cue.start_s) * speed)
        for cue, start_s in zip(cues, best_s.tolist(), strict=True)
    ]
    in_step = [cue for cue, keep in zip(moved, kept, strict=True) if keep]
    added_s = (best_s - starts_s).round(1)
    return Timing(_in_order(moved), _in_order(in_step), (added_s.min(), added_s.max()))


def _in_order(cues: list[Cue]) -> list[Cue]:
    return sorted(cues, key=lambda cue: cue.start_s)


def _scores(starts_s: Floats, onsets_s: Floats) -> Floats:
    nearest_s = onsets_s[np.searchsorted((onsets_s[1:] + onsets_s[:-1]) / 2, starts_s)]
    return np.maximum(1 - np.abs(nearest_s - starts_s) / NEAR_S, 0)


def _shifts(starts_s: Floats, curve: Floats) -> tuple[float, Floats]:
    """The best total of `curve`, which has a value for each step, and each cue's shift for it."""
    reach = round(FURTHEST_S / STEP_S)
    shifts_s = np.arange(-reach, reach + 1) * STEP_S
    # Padded with more than the reach of silence, which is all that a cue beyond the film meets.
    curve = np.pad(curve, len(shifts_s))
    firsts = np.rint(starts_s / STEP_S).astype(int) + reach + 1
    firsts = np.clip(firsts, 0, len(curve) - len(shifts_s))

    totals = -MOVE * (np.abs(shifts_s) > NEAR_S) - 1e-4 * np.abs(shifts_s)
    since: Ints = np.zeros(len(shifts_s), int)
    leaders: list[tuple[int, int]] = []
    for index, first in enumerate(firsts):
        leap = totals.max() - LEAP
        since[totals < leap] = index
        totals = np.maximum(totals, leap) + curve[first : first + len(shifts_s)]
        leaders.append((int(totals.argmax()), since[totals.argmax()]))
    found, end = np.zeros(len(starts_s), int), len(starts_s)
    while end:
        shift, start = leaders[end - 1]
        found[start:end], end = shift, start
    return float(totals.max()), shifts_s[found]


def _clear_of_leaps(starts_s: Floats, shifts_s: Floats) -> Flags:
    """Which cues are not beside a leap of the shift, nor were moved onto a longer run of cues."""
    clear = np.ones(len(starts_s), bool)
    leaps = np.flatnonzero(np.abs(np.diff(shifts_s)) > 2 * NEAR_S) + 1
    for leap in leaps:
        clear[max(leap - LEAP_CUES, 0) : leap + LEAP_CUES] = False
    runs = np.split(starts_s, leaps)
    sizes = np.concatenate([np.full(len(run), len(run)) for run in runs])
    for run in runs:
        clear &= (sizes >= len(run)) | (starts_s < run[0]) | (starts_s > run[-1])
    return clear


def _in_step(evidence: Floats, starts_s: Floats) -> Flags:
    """Which cues lie in runs whose evidence is for them, less those beside a run that is not."""

    def lead(values: Floats) -> Floats:
        """How far the cues before each speak for it."""
        leads = [0.0]
        for value in values[:-1]:
            leads.append(min(max(leads[-1] + value, -DOUBT), DOUBT))
        return np.array(leads)

    kept = lead(evidence) + evidence + lead(evidence[::-1])[::-1] > 0
    # Where a conversation goes out of step is known only to within a cue.
    close = np.abs(np.diff(starts_s)) < SAME_TALK_S
    return kept & ~np.r_[close & ~kept[1:], False] & ~np.r_[False, close & ~kept[:-1]]
