"""Shots, from the cuts, fades and dissolves between them."""

from itertools import pairwise
from typing import Literal

import numpy as np

from beat_trailer.aligner.arrays import runs
from beat_trailer.messages.film import Shot
from beat_trailer.tools.analysis.survey.cuts import TinyFrames
from beat_trailer.tools.analysis.survey.dissolves import find_dissolves
from beat_trailer.tools.analysis.survey.fades import Transition, find_fades


def find_shots(tiny_frames: TinyFrames, cuts: list[int]) -> list[Shot]:
    fades = list(find_fades(tiny_frames, cuts))
    dissolves = list(find_dissolves(tiny_frames, cuts, fades))
    return tile(len(tiny_frames.luma), cuts, fades + dissolves)


def tile(frames: int, cuts: list[int], transitions: list[Transition]) -> list[Shot]:
    """Shots that cover every frame once, each with its longest run that no transition touches."""
    openings: dict[int, Literal["cut", "dissolve", "fade"]] = dict.fromkeys([0, *cuts], "cut")
    clear = np.ones(frames, bool)
    for transition in transitions:
        clear[transition.first : transition.last + 1] = False
        if transition.middle is not None:
            openings.setdefault(transition.middle, transition.kind)
        elif transition.kind == "fade" and transition.first in openings:
            openings[transition.first] = "fade"
    shots = []
    for start, end in pairwise([*sorted(openings), frames]):
        spans = (start + runs(clear[start:end])).tolist()
        middle = (start + end) // 2
        first, stop = max(spans, key=lambda run: run[1] - run[0], default=(middle, middle + 1))
        shots.append(
            Shot(
                first_frame=start,
                last_frame=end - 1,
                opens_with=openings[start],
                clear_first_frame=first,
                clear_last_frame=stop - 1,
            )
        )
    return shots
