"""Contact sheets of the cut and of the film, from the stills that the Analyzer kept."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from beat_trailer.agents.model.sheets import contact_sheet
from beat_trailer.aligner.arrays import Flags, Ints
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.tools.editing.guard import permitted_frames
from beat_trailer.tools.editing.material import Facts, Material

TILE_PIXELS, COLUMNS, SHEET_TILES = 256 * 128, 6, 42
"""A full sheet costs most models about 1,500 tokens."""
LARGE_UP_TO, LARGE_COLUMNS = 24, 3
"""So few stills are shown at twice the area."""


def clip_sheets(
    cut: Cut, clips: Sequence[Clip], material: Material, closely: bool = False
) -> list[Image.Image]:
    """The middle of each clip, or `closely` its start, middle and end, under its number and id.

    There are two stills a second, so a short clip has fewer.
    """
    facts, stills = material.facts, material.facts.survey.stills.frames
    permitted = permitted_frames(material, cut.rules)
    tiles = []
    for clip in clips:
        shot = facts.survey.facts.shots[facts.shot_at(clip.source_frame)]
        own = np.arange(*np.searchsorted(stills, [clip.source_frame, clip.source_end]))
        if not len(own):
            own = np.arange(*np.searchsorted(stills, [shot.first_frame, shot.last_frame + 1]))
            own = own[permitted[stills[own]]]
        for share in (0, 0.5, 1) if closely else (0.5,):
            frame = clip.source_frame + share * (clip.source_end - clip.source_frame)
            label = f"{cut.clips.index(clip) + 1} = {clip.id}"
            tiles += [(own[np.abs(stills[own] - frame).argmin()], label)] if len(own) else []
    return _sheets(facts, list(dict.fromkeys(tiles)))


def film_sheets(facts: Facts, stills: Sequence[int] | Ints) -> list[Image.Image]:
    """These stills, each under its time in the film."""
    times_s = (facts.rate.seconds(facts.survey.stills.frames[still]) for still in stills)
    return _sheets(facts, [(x, f"{at_s:.1f}") for x, at_s in zip(stills, times_s, strict=True)])


def spread_stills(facts: Facts, allowed: Flags, most: int) -> Ints:
    """Up to `most` stills among these frames. Long shots get more, but short ones are not lost."""
    frames = facts.survey.stills.frames
    stills = np.flatnonzero(allowed[frames])
    if len(stills) <= most:
        return stills
    firsts = [shot.first_frame for shot in facts.survey.facts.shots]
    shots = np.searchsorted(firsts, frames[stills], "right")
    reached = np.cumsum(np.bincount(shots)[shots] ** -0.6)
    return np.unique(stills[np.searchsorted(reached, (np.arange(most) + 0.5) / most * reached[-1])])


def _sheets(facts: Facts, tiles: Sequence[tuple[int, str]]) -> list[Image.Image]:
    if not tiles:
        return []
    images = [facts.survey.stills.image(int(still)) for still, _ in tiles]
    large = len(tiles) <= LARGE_UP_TO
    width, height = images[0].size
    scale = (TILE_PIXELS * (1 + large) / (width * height)) ** 0.5
    size, labels = (round(width * scale), round(height * scale)), [label for _, label in tiles]
    pages = (slice(at, at + SHEET_TILES) for at in range(0, len(tiles), SHEET_TILES))
    columns = LARGE_COLUMNS if large else COLUMNS
    return [contact_sheet(images[page], size, columns, labels[page]) for page in pages]
