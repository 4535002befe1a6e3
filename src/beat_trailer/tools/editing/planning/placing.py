"""Where new lines and taglines go: in order, apart, and in the music's quieter bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from beat_trailer.aligner.arrays import Flags
from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.lines import ANSWER_WITHIN_S
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.length import reading_s

Wording = SpokenLine | str
"""A line, or the text of a tagline."""

SPREAD = (0.07, 0.66)
"""The shares of the time before the title over which they would ideally begin."""
SCRAP_S = 1.1


def is_scrap(gap_s: Any) -> Any:
    """Whether a gap between two settled slots could hold only a clip that looks like a mistake."""
    return (gap_s > 0) & (gap_s < SCRAP_S)


def place_words(
    cut: Cut, lines: list[SpokenLine], taglines: list[str]
) -> list[tuple[Wording, Placed]] | None:
    """A slot of whole steps for each, clear of the cut's own words. None if they do not all fit."""
    order, steps, rate = _interleaved(lines, taglines), cut.steps, cut.rate
    edges, starts = np.array(edges_of(steps)), np.arange(len(steps))
    energy = np.r_[0, np.cumsum([step.energy for step in steps])]
    words = [cut.place_of(each) for each in cut.words]
    held = [clip for clip in cut.clips if clip.locked or clip.reason != "chosen"]
    no_line, no_card = (np.r_[0, np.cumsum(_under(cut, each))] for each in (words, [*words, *held]))
    off_beat = np.array([{"downbeat": 0, "half bar": 0.15, "beat": 0.5}[s.stress] for s in steps])
    acts = np.unique([cut.act_at(step.at_frame) for step in steps], return_inverse=True)[1]
    targets = np.linspace(*SPREAD, len(order)) if len(order) > 1 else [0.25]

    best = np.zeros(0)
    trail: list[tuple[np.ndarray, np.ndarray]] = []
    for item, last, target in zip(order, [None, *order], targets, strict=False):
        is_card = isinstance(item, str)
        frames = (
            rate.frame(reading_s(item)) + 1
            if isinstance(item, str)
            else rate.frame(item.length_s) + 2
        )
        ends = np.minimum(np.searchsorted(edges, edges[:-1] + frames), len(steps))
        cost = (energy[ends] - energy[starts]) / (ends - starts) + off_beat
        if is_card:
            cost += np.r_[off_beat, 0][ends]
        cost += 2.5 * np.abs(edges[:-1] / edges[-1] - target) + 0.4 * (acts != acts[ends - 1])
        # The first image and the last, held one play clean.
        cost[(ends == len(steps)) | (starts == 0)] = np.inf
        blocked = no_card if is_card else no_line
        cost[blocked[ends] > blocked[starts]] = np.inf
        before = starts
        if trail:
            gap_s = (edges[:-1] - edges[trail[-1][0], None]) / rate.fps
            spacing = gap_s if _answers(item, last) else 0.4 * np.maximum(2 - gap_s, 0)
            through = np.where(gap_s >= 0, best[:, None] + spacing + 2.0 * is_scrap(gap_s), np.inf)
            before, cost = through.argmin(axis=0), cost + through.min(axis=0)
        best = cost
        trail.append((ends, before))

    if trail and not np.isfinite(best.min()):
        return None
    slots, start = [], int(best.argmin()) if trail else 0
    for ends, before in reversed(trail):
        slots.append(Placed(at_frame=edges[start], frames=edges[ends[start]] - edges[start]))
        start = int(before[start])
    return list(zip(order, slots[::-1], strict=True))


def _under(cut: Cut, items: Sequence[Placed]) -> Flags:
    return np.array(
        [
            any(x.at_frame < s.end_frame and s.at_frame < x.end_frame for x in items)
            for s in cut.steps
        ]
    )


def _answers(line: Wording, before: Wording | None) -> bool:
    if not (isinstance(line, SpokenLine) and isinstance(before, SpokenLine)):
        return False
    asked = line.question_s is not None and abs(line.question_s - before.start_s) < 0.5
    return asked or 0 <= line.start_s - before.end_s < ANSWER_WITHIN_S


def _interleaved(lines: list[SpokenLine], taglines: list[str]) -> list[Wording]:
    """Taglines spread among the lines and after them, never inside an exchange."""
    exchanges: list[list[Wording]] = []
    for line, before in zip(lines, [None, *lines], strict=False):
        if _answers(line, before):
            exchanges[-1].append(line)
        else:
            exchanges.append([line])
    ranked = [((index + 0.5) / len(exchanges), group) for index, group in enumerate(exchanges)]
    ranked += [((index + 1) / len(taglines), [text]) for index, text in enumerate(taglines)]
    return [item for _, group in sorted(ranked, key=lambda pair: pair[0]) for item in group]
