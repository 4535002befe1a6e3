"""The stills that stand for a film's shots: one for a short shot, more along a long take."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from beat_trailer.aligner.arrays import Flags, Floats, Ints
from beat_trailer.messages.base import Rate
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.survey.survey import Survey

CELL_S = 4.0
FEWEST_CELLS = 48
"""A short film is sampled more closely, so that there is something to choose from."""
ENOUGH_CELLS, LONGEST_CELL_S = 300, 8.0
"""In a long film, each shot still has a sample, but a long take has fewer."""
BLANK_CONTRAST = 5.0


@dataclass(frozen=True)
class Samples:
    """Each sample stands for its cell, the frames from `first` up to `end` of one shot."""

    still: Ints
    frame: Ints
    shot: Ints
    first: Ints
    end: Ints
    features: Floats
    until_frame: int
    """The frame that they were asked for up to."""


def blank_contrast(survey: Survey) -> float:
    """A frame flatter than this shows nothing. It is lower in a film that is dark throughout."""
    return float(np.clip(np.percentile(survey.contrast, 75) / 2, 1, BLANK_CONTRAST))


def lit_frames(survey: Survey) -> Flags:
    return survey.contrast > blank_contrast(survey)


def sample_shots(survey: Survey, rate: Rate, embeddings: Embeddings, until_frame: int) -> Samples:
    """The samples before `until_frame`. Which stills they are does not depend on it."""
    lit = np.flatnonzero(lit_frames(survey)[survey.stills.frames])
    lit_at = survey.stills.frames[lit]
    length_s = rate.seconds(survey.facts.frames)
    longest_s = np.clip(length_s / ENOUGH_CELLS, CELL_S, LONGEST_CELL_S)
    cell = rate.fps * np.clip(length_s / FEWEST_CELLS, 1, longest_s)
    rows = []
    for number, shot in enumerate(survey.facts.shots):
        start, stop = shot.clear_first_frame, shot.clear_last_frame + 1
        edges = np.linspace(start, stop, max(round((stop - start) / cell), 1) + 1).astype(int)
        for first, end in pairwise(edges[: np.searchsorted(edges, until_frame) + 1]):
            low, high = np.searchsorted(lit_at, [first, end])
            if low < high:
                middle = low + np.abs(lit_at[low:high] - (first + end) / 2).argmin()
                rows.append((lit[middle], lit_at[middle], number, first, end))
    still, frame, shots, firsts, ends = np.array(rows, int).reshape(-1, 5).T
    features = embeddings.stills(survey, still.tolist())
    return Samples(still, frame, shots, firsts, ends, features, until_frame)
