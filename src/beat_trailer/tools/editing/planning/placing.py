"""Where new lines and taglines go: in the story's order, in quieter bars, and before the climax."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.messages.music import Step
from beat_trailer.tools.analysis.dialogue.payoffs import grouped, is_open
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.length import reading_s

Wording = SpokenLine | str
"""A line, or the text of a tagline."""

SPREAD = (0.06, 0.74)
"""The shares of the time before the title over which they would ideally begin."""
CLIMAX_FROM = 0.76
"""Words may run to this share, however early the music's climax begins."""
FINALE_FROM, FINALE_CARD = 0.9, (0.73, 0.81)
"""A card from this far into the story opens the climax, and lies between these shares."""
BY_STORY = 0.7
"""How far words leave an even spread, for the place that their scene has in the story."""
AHEAD = 0.03
"""The share of the trailer by which words may freely come before that place."""
FIRST_IMAGE_S, LAST_IMAGE_S = 2.5, 1.2
"""These play clean. The first gives way in a short trailer."""
REPLY_S, REVEAL_S, LONGEST_PAUSE_S = 0.3, 0.9, 1.6
"""The pause before a reply, and before what a statement held back."""
APART_S, BEFORE_CARD_S = 2.0, 1.2
"""The picture that is wanted before an exchange, and before a card."""
SCRAP_S = 1.1


def is_scrap(gap_s: Any) -> Any:
    """Whether a gap between two settled slots could hold only a clip that looks like a mistake."""
    return (gap_s > 0) & (gap_s < SCRAP_S)


def place_in_trailer(story_share: float) -> float:
    """The share of the time before the title at which this much of the story has been told."""
    return float(np.interp(story_share, (0, 1), SPREAD))


def place_words(
    cut: Cut,
    lines: list[SpokenLine],
    taglines: list[str],
    shares: Mapping[Wording, float] | None = None,
    aims: Mapping[Wording, float] | None = None,
) -> list[tuple[Wording, Placed]] | None:
    """A slot of whole steps for each, clear of the cut's own words. None if they do not all fit.

    `shares` says how far through the story a line is spoken, or what a tagline names is seen.
    `aims` outranks it, with the share of the time before the title at which words should begin.
    """
    shares, aims, steps, rate = shares or {}, aims or {}, cut.steps, cut.rate
    groups = _in_order(lines, taglines, shares)
    if aims:
        groups = sorted(((aims.get(x[0], at), x) for at, x in groups), key=lambda pair: pair[0])
    order = [item for _, group in groups for item in group]
    targets = [None if n else target for target, group in groups for n in range(len(group))]
    edges, starts = np.array(edges_of(steps)), np.arange(len(steps))
    energy = np.r_[0, np.cumsum([step.energy for step in steps])]
    words = [cut.place_of(each) for each in cut.words]
    held = [clip for clip in cut.clips if clip.locked or clip.reason != "chosen"]
    no_line, no_card = (np.r_[0, np.cumsum(_under(cut, each))] for each in (words, [*words, *held]))
    off_beat = np.array([{"downbeat": 0, "half bar": 0.15, "beat": 0.5}[s.stress] for s in steps])
    acts = np.unique([cut.act_at(step.at_frame) for step in steps], return_inverse=True)[1]
    climax_s = np.r_[0, np.cumsum([_climax_s(cut, step) for step in steps])]
    too_early = edges[:-1] < min(rate.frame(FIRST_IMAGE_S), 0.12 * edges[-1])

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
        is_late = item not in aims and shares.get(item, 0) >= FINALE_FROM
        opens_climax = is_card and is_late and len(order) > 1
        if opens_climax:
            cost += 25 * np.maximum(FINALE_CARD[0] - edges[:-1] / edges[-1], 0)
            cost += 25 * np.maximum(edges[ends] / edges[-1] - FINALE_CARD[1], 0)
        elif target is None:
            cost *= 0.3  # Inside an exchange, the pause matters more than the beat.
        else:
            away = np.abs(edges[:-1] / edges[-1] - target)
            cost += (15 if item in aims else 2.5) * away + 30 * np.maximum(away - 0.12, 0) ** 2
            if (trail or is_card) and item not in aims and (share := shares.get(item, 0)) > 0.5:
                # Words from the story's second half must not get ahead of its pictures.
                cost += 25 * np.maximum(place_in_trailer(share) - AHEAD - edges[:-1] / edges[-1], 0)
        cost += 0.3 * (acts != acts[ends - 1]) + 2.0 * too_early
        cost += (0 if opens_climax or item in aims else 0.5 if is_card else 2.0) * (
            climax_s[ends] - climax_s[starts]
        )
        cost[(edges[ends] > edges[-1] - rate.frame(LAST_IMAGE_S)) | (starts == 0)] = np.inf
        blocked = no_card if is_card else no_line
        cost[blocked[ends] > blocked[starts]] = np.inf
        before = starts
        if trail:
            gap_s = (edges[:-1] - edges[trail[-1][0], None]) / rate.fps
            if target is None and isinstance(last, SpokenLine):
                since_s = (edges[:-1] - edges[:-1, None]) / rate.fps
                spacing = _pause_cost(since_s - last.length_s, last)
            else:
                apart_s = BEFORE_CARD_S if is_card and not isinstance(last, str) else APART_S
                spacing = 0.8 * np.maximum(apart_s - gap_s, 0)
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


def _climax_s(cut: Cut, step: Step) -> float:
    late = step.at_frame >= CLIMAX_FROM * cut.hit_frame and cut.act_at(step.at_frame) == "climax"
    return cut.rate.seconds(step.frames) * late


def _pause_cost(pause_s: Floats, last: SpokenLine) -> Floats:
    natural_s = REVEAL_S if is_open(last.text) else REPLY_S
    return 1.5 * np.abs(pause_s - natural_s) + 10 * np.maximum(pause_s - LONGEST_PAUSE_S, 0)


def _in_order(
    lines: list[SpokenLine], taglines: list[str], shares: Mapping[Wording, float]
) -> list[tuple[float, Sequence[Wording]]]:
    """Each exchange and tagline, with the share of the trailer at which it would ideally begin.

    Lines keep their order, and so do taglines, which never come inside an exchange.
    """
    ranked: list[tuple[float, Sequence[Wording]]] = []
    kinds: list[tuple[Sequence[Sequence[Wording]], float]]
    kinds = [(grouped(lines), 0.5), ([[text] for text in taglines], 1.0)]
    for groups, lag in kinds:
        ranks = [shares.get(x[0], (n + lag) / len(groups)) for n, x in enumerate(groups)]
        ranked += zip(accumulate(ranks, max), groups, strict=True)
    ranked.sort(key=lambda pair: pair[0])
    evenly = np.linspace(0, 1, len(ranked)).tolist() if len(ranked) > 1 else [0.3]
    pulls = [BY_STORY * (group[0] in shares) for _, group in ranked]
    if len(ranked) > 1 and isinstance(ranked[0][1][0], SpokenLine):
        pulls[0] = 0  # The first exchange opens the trailer, which leaves the story its room.
    return [
        (place_in_trailer(pull * rank + (1 - pull) * even), group)
        for (rank, group), even, pull in zip(ranked, evenly, pulls, strict=False)
    ]
