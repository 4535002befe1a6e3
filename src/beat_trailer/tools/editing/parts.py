"""Where the outline's parts lie in a cut, what is heard in them, and how they read."""

from itertools import pairwise

import numpy as np

from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Cut, Placed
from beat_trailer.messages.outline import Outline, Part, PartName
from beat_trailer.tools.editing.grid import step_at

HEADINGS: dict[PartName, str] = {
    "hook": "The hook",
    "who": "Who",
    "want": "What they want",
    "obstacle": "What stands in the way",
    "escalation": "The escalation",
    "climax": "The climax",
    "last image": "The last image",
}
NO_OUTLINE = "This cut has no outline; choosing all of its shots again gives it one."


def placed_parts(cut: Cut) -> list[tuple[Part, range]]:
    """Each part with its frames of the trailer. They tile it, the last taking in the title."""
    if not cut.outline:
        return []
    parts = sorted(cut.outline.parts, key=lambda part: part.start)
    edges = [0, *(round(part.start * cut.hit_frame) for part in parts[1:]), cut.frames]
    return [(part, range(*ends)) for part, ends in zip(parts, pairwise(edges), strict=True)]


def kendall_tau(cut: Cut) -> float:
    """1 if the clips are in the film's order, and -1 if in the opposite."""
    sources = np.array([clip.source_frame for clip in cut.clips])
    first, second = np.triu_indices(len(sources), 1)
    return float(np.sign(sources[second] - sources[first]).mean()) if len(first) else 1.0


def with_lines_noted(cut: Cut) -> Cut:
    """The cut with each part of its outline naming the lines that begin in it."""
    starts = [(line.placed(cut.rate).at_frame, line.text) for line in cut.lines]
    parts = [
        part.model_copy(update={"lines": [text for at, text in starts if at in frames]})
        for part, frames in placed_parts(cut)
    ]
    return cut.model_copy(update={"outline": Outline(parts=parts)}) if parts else cut


def with_parts_around(cut: Cut, words: list[tuple[float, Placed]]) -> Cut:
    """The cut with its parts' edges moved, so that each holds the words that were planned for it.

    `words` has the share of the trailer at which each was wanted, and the slot that it got.
    """
    parts, earliest = [], 0
    for part, frames in placed_parts(cut):
        own = [slot for share, slot in words if round(share * cut.hit_frame) in frames]
        start = max(min([frames.start, *(slot.at_frame for slot in own)]), earliest)
        parts.append(part.model_copy(update={"start": min(start / cut.hit_frame, 1)}))
        earliest = max([step_at(cut, start).end_frame, *(slot.end_frame for slot in own)])
    return cut.model_copy(update={"outline": Outline(parts=parts)}) if parts else cut


def describe_outline(cut: Cut) -> list[str]:
    """A line for each part: its time, its scenes, its characters and what is said in it."""
    said = []
    for part, frames in placed_parts(with_lines_noted(cut)):
        during = _times(*map(cut.rate.seconds, (frames.start, min(frames.stop, cut.hit_frame))))
        lines = "".join(f' "{line}"' for line in part.lines)
        said.append(f"{HEADINGS[part.name]}, {during}: from {_sources(part)}.{lines}")
    return said or [NO_OUTLINE]


def changed_parts(before: Cut, after: Cut) -> list[str]:
    """A sentence for each part of the outline that now has other scenes or characters."""
    was = {part.name: (part.scenes, part.characters) for part, _ in placed_parts(before)}
    return [
        f'The part "{part.name}" now draws on {_sources(part)}.'
        for part, _ in placed_parts(after)
        if part.name in was and was[part.name] != (part.scenes, part.characters)
    ]


def _sources(part: Part) -> str:
    scenes = ", ".join(_times(scene.start_s, scene.end_s) for scene in part.scenes) or "any part"
    cast = ", ".join(map(str, part.characters))
    return f"{scenes} of the film" + (cast and f", with character{'s' * (' ' in cast)} {cast}")


def _times(start_s: float, end_s: float) -> str:
    return f"{clock(start_s)} to {clock(end_s)}"
