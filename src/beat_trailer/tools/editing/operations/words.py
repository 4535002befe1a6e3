"""Keeping lines, and cards that lie over the picture, apart and off other people's mouths."""

from collections.abc import Collection, Sequence

import numpy as np

from beat_trailer.aligner.arrays import Flags
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Card, Cut, Line
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.items import name
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.footage import talks

Words = Line | Card

NO_ROOM = "There is no room for that; remove a card or a line, or lengthen the trailer."


class NoRoom(InputError):
    """No layout keeps the locks, the words and the length."""

    def __init__(self, message: str = NO_ROOM) -> None:
        super().__init__(message)


def line_at(line: Line, at_frame: int, rate: Rate) -> Line:
    """The line moved by whole frames, so that it stays in sync with a clip that moves as far."""
    shift = rate.sample(at_frame) - rate.sample(line.placed(rate).at_frame)
    return line.model_copy(update={"at_sample": max(line.at_sample + shift, 0)})


def words_at(words: Words, at_frame: int, rate: Rate) -> Words:
    if isinstance(words, Line):
        return line_at(words, at_frame, rate)
    return words.model_copy(update={"at_frame": at_frame})


def blocked_for(cut: Cut, material: Material, words: Words) -> Flags:
    """The frames that other words take and, for a line, those where another mouth moves."""
    blocked = np.zeros(cut.frames, bool)
    others = [cut.place_of(each) for each in cut.words if each.id != words.id]
    if isinstance(words, Line):
        others += [c for c in cut.clips if talks(material.facts, c) and not cut.in_sync(c, words)]
    for other in others:
        blocked[other.at_frame : other.end_frame] = True
    return blocked


def clashes(cut: Cut, material: Material, words: Words) -> bool:
    """Whether the words lie on frames that are blocked for them, or run past the end."""
    lies = cut.place_of(words)
    blocked = blocked_for(cut, material, words)[lies.at_frame : lies.end_frame]
    return lies.end_frame > cut.frames or bool(blocked.any())


def overlapping(cut: Cut, words: Words) -> set[str]:
    """The ids of the other words that share frames with these. A title and a slate may."""
    lies = cut.place_of(words)
    others = [each for each in cut.words if each.id != words.id]
    if isinstance(words, Card) and words.role != "tagline":
        others = [each for each in others if isinstance(each, Line) or each.role == "tagline"]
    return {each.id for each in others if cut.place_of(each).overlaps(lies)}


def free_starts(cut: Cut, material: Material, words: Words) -> list[int]:
    """The beats that the words could begin on, as the rest of the cut lies."""
    blocked, frames = blocked_for(cut, material, words), cut.place_of(words).frames
    if isinstance(words, Line):
        frames += 1  # Its samples can reach into one frame more.
    return [
        edge
        for edge in edges_of(cut.steps)
        if edge + frames <= cut.frames and not blocked[edge : edge + frames].any()
    ]


def settle_words(
    cut: Cut, material: Material, floating: Sequence[Words], reserved: Collection[str], earlier: Cut
) -> Cut:
    """The cut with the floating words added, each where it was or on the nearest free beat.

    Those with a reserved id stay, as does one that `earlier` had in a clash already. Raises
    `NoRoom` if one has nowhere to go, or if two that are reserved meet.
    """
    crowded = []
    for words in sorted(floating, key=lambda x: (x.id not in reserved, cut.place_of(x).at_frame)):
        if words.id in reserved:
            if overlapping(cut, words) - _overlapping_before(earlier, words):
                raise NoRoom
            cut = _with(cut, words)
        elif not clashes(cut, material, words) or (
            words in earlier.words and clashes(earlier, material, words)
        ):
            cut = _with(cut, words)
        else:
            crowded.append(words)
    for words in crowded:
        cut = _with(cut, words_at(words, _nearest_free(cut, material, words), cut.rate))
    return cut


def _overlapping_before(earlier: Cut, words: Words) -> set[str]:
    was = next((each for each in earlier.words if each.id == words.id), None)
    return overlapping(earlier, was) if was else set()


def _nearest_free(cut: Cut, material: Material, words: Words) -> int:
    """The nearest of the free beats that change its order among the lines least."""
    if not (starts := free_starts(cut, material, words)):
        raise NoRoom(f"That leaves no room for {name(cut, words)}; remove it first.")
    was = cut.place_of(words).at_frame
    others = [line.placed(cut.rate).at_frame for line in cut.lines]

    def distance(start: int) -> tuple[int, int]:
        passed = sum(min(start, was) < other < max(start, was) for other in others)
        return passed, abs(start - was)

    return min(starts, key=distance)


def _with(cut: Cut, words: Words) -> Cut:
    """Unlike `added`, this leaves the ids and the order for later."""
    field = "lines" if isinstance(words, Line) else "cards"
    return cut.model_copy(update={field: [*getattr(cut, field), words]})
