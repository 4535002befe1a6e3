"""Finding overlays by their pixels: fine strokes that hold still while the picture does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import scipy
from numpy.typing import NDArray

from beat_trailer.aligner.arrays import Flags, Ints
from beat_trailer.messages.film import shot_at
from beat_trailer.tools.analysis.survey.survey import Survey
from beat_trailer.tools.threads import cores, side_by_side

Strokes = NDArray[np.int16]
"""The Laplacian of a grey still."""
NOISE = 12
"""Strokes weaker than this are grain and compression."""
WORD, PATCH = (12, 48), (72, 144)
"""The height and width of a short word and of its surroundings, in a still's pixels."""
WORDLIKE = 1.0
"""The density of strokes that could be a word. Titles give 2 to 8."""
REACH = 6
"""How many stills away the picture without the overlay is looked for."""
MOVING = 0.15
"""A picture that keeps a smaller share of its strokes than this has moved."""
FAINT, FADED = 0.6, 0.06
"""The shares of its strength at which an overlay is fading, and is gone."""
FIXTURE_PAIRS = 9
PART, MOST_THREADS = 128, 4
"""Stills for one job. Further threads would only wait for the interpreter."""


@dataclass(frozen=True)
class Mark:
    """A patch of strokes that `still` shares with the next one. It may be a word, or brickwork."""

    density: float
    still: int
    without: int | None
    """A still of the same shot that lacks them. None if the picture moves behind them."""
    box: tuple[int, int, int, int]
    """Left, top, right and bottom."""


def find_marks(survey: Survey, end_still: int) -> list[Mark]:
    """The densest mark of each still before `end_still` that has one, watermarks aside."""
    shots = np.array([shot_at(survey.facts.shots, at) for at in survey.stills.frames[:end_still]])
    free, stills = ~_fixtures(survey, shots), range(end_still - 1)
    with side_by_side(min(cores(), MOST_THREADS)) as submit:
        parts = (_marks(survey, stills[at : at + PART], shots, free) for at in stills[::PART])
        return [mark for job in [submit(list, part) for part in parts] for mark in job.result()]


def _marks(survey: Survey, stills: range, shots: Ints, free: Flags) -> Iterator[Mark]:
    read = lru_cache(2 * REACH + 4)(partial(_strokes, survey))
    for still in stills:
        held = _held(read(still), read(still + 1)) * free
        if _density(held).max() < WORDLIKE:
            continue
        if np.count_nonzero(held) < MOVING * np.count_nonzero(abs(read(still)) > NOISE):
            yield _densest(held, still, None)
            continue
        first, end = np.searchsorted(shots, [shots[still], shots[still] + 1]).tolist()
        others = max(still - REACH, first), min(still + 1 + REACH, end - 1)
        marks = (_densest(_lacking(held, read(other)), still, other) for other in others)
        if (best := max(marks, key=lambda mark: mark.density)).density >= WORDLIKE:
            yield best


def follow(survey: Survey, mark: Mark) -> range:
    """The stills in which the mark can be seen, however faintly, across cuts too."""
    left, top, right, bottom = mark.box

    def read(still: int) -> Strokes:
        return _strokes(survey, still)[top:bottom, left:right]

    shape = _held(read(mark.still), read(mark.still + 1))
    if mark.without is not None:
        shape = _lacking(shape, read(mark.without))
    density = _density(shape)
    word = (shape != 0) & (density > density.max() / 3)
    full = read(mark.still)[word]

    def last(step: int) -> int:
        at, faint = mark.still, 0
        while 0 <= at + step < len(survey.stills):
            agreeing = np.clip(read(at + step)[word] * np.sign(full), -abs(full), abs(full))
            strength = agreeing.sum() / abs(full).sum()
            if strength <= FADED:
                # The last of a slow fade is lost among the picture's own strokes.
                return at + step * (faint > 1)
            at, faint = at + step, faint + 1 if strength < FAINT else 0
        return at

    return range(last(-1), last(1) + 1)


def _strokes(survey: Survey, still: int) -> Strokes:
    grey = np.pad(np.asarray(survey.stills.image(still, "L"), np.int16), 1, "edge")
    around = grey[:-2, 1:-1] + grey[2:, 1:-1] + grey[1:-1, :-2] + grey[1:-1, 2:]
    return 4 * grey[1:-1, 1:-1] - around


def _held(one: Strokes, other: Strokes) -> Strokes:
    """How strong the strokes are that two stills share, less what they differ by."""
    return np.maximum(np.minimum(abs(one), abs(other)) - abs(one - other) - NOISE, 0)


def _lacking(held: Strokes, other: Strokes) -> Strokes:
    """What `other` lacks of `held`. A stroke that has drifted by a pixel is not lacking."""
    wide = np.pad(abs(other), 1)
    rows = np.maximum(np.maximum(wide[:-2], wide[2:]), wide[1:-1])
    return np.maximum(held - np.maximum(np.maximum(rows[:, :-2], rows[:, 2:]), rows[:, 1:-1]), 0)


def _density(held: Strokes) -> NDArray[np.float32]:
    return scipy.ndimage.uniform_filter(np.sqrt(held), WORD, mode="constant")


def _densest(held: Strokes, still: int, without: int | None) -> Mark:
    density, size = _density(held), np.minimum(PATCH, held.shape)
    centre = np.array(np.unravel_index(density.argmax(), held.shape))
    top, left = corner = np.clip(centre - size // 2, 0, held.shape - size).tolist()
    bottom, right = (corner + size).tolist()
    return Mark(float(density.max()), still, without, (left, top, right, bottom))


def _fixtures(survey: Survey, shots: Ints) -> Flags:
    """The pixels in and around a watermark or a timecode, which far-apart shots share."""
    half = len(shots) // 2
    shared = [
        _density(_held(_strokes(survey, still), _strokes(survey, still + half)))
        for still in np.linspace(0, half, FIXTURE_PAIRS, endpoint=False).astype(int).tolist()
        if shots[still] != shots[still + half]
    ]
    if len(shared) <= FIXTURE_PAIRS // 2:
        return np.zeros(_strokes(survey, 0).shape, bool)
    return scipy.ndimage.maximum_filter(
        np.median(shared, axis=0) > WORDLIKE / 2, (2 * WORD[0], PATCH[1])
    )
