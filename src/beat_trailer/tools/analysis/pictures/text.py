"""Where burnt-in titles, logos and leaders start and end."""

from pathlib import Path

import numpy as np

from beat_trailer.aligner.arrays import Flags
from beat_trailer.messages.base import Rate
from beat_trailer.messages.film import shot_at
from beat_trailer.progress import note, stage
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.qualities import degree, has_text
from beat_trailer.tools.analysis.pictures.samples import Samples
from beat_trailer.tools.analysis.pictures.strokes import Mark, find_marks, follow
from beat_trailer.tools.analysis.pictures.wording import LETTERING
from beat_trailer.tools.analysis.survey.survey import Survey

VERSION = 2
LETTERING_LEAD, DENSE = 0.006, 2.5
"""A dense mark is text if it leads by this much. A sparser one must lead by as much more."""
STILLS_PER_MISS, FEWEST_MISSES = 100, 8
"""Marks are read, densest first, until one for this many stills has proved not to be text."""
SAME_MARK = 4
"""Marks within this many stills of a miss, and at its place, are the same thing."""
STRIDES = (4, 2, 1)
"""In stills: how the end of text that reads as such in the whole frame is searched for."""
FADE_STILLS = 2
"""How far such text is taken to fade on, within its shot, after it can no longer be read."""
SHORTEST_GAP_S = 1.5
"""Less than this between two titles is counted with them."""
MOSTLY = 0.7


def text_ranges(
    survey: Survey, rate: Rate, embeddings: Embeddings, samples: Samples
) -> list[range]:
    """The film frames that hold burnt-in text, with its fades, in order and apart.

    Only the part of the film that `samples` cover is searched. The result is cached. It is empty,
    with a note, if text covers most of that part, since nothing would be left to cut from.
    """
    if not len(samples.still):
        return []

    def build(folder: Path) -> None:
        overlaid = find_overlays(survey, embeddings, samples.until_frame)
        np.save(folder / "text.npy", overlaid | read_frames(survey, embeddings, samples, overlaid))

    key = VERSION, survey.key, embeddings.encoder.name, samples.until_frame
    text = np.load(embeddings.cache.entry("text", key, build) / "text.npy")
    if text[samples.still].mean() >= MOSTLY:
        note("Most of the film has text over it, so titles and logos are not kept out.")
        return []
    # Text may begin on any frame after the last clean still, and last until the next.
    clean_at = [-1, *survey.stills.frames.tolist(), survey.facts.frames]
    found: list[range] = []
    for first, end in _runs(text):
        start = clean_at[first] + 1
        if found and start - found[-1].stop < rate.frame(SHORTEST_GAP_S):
            start = found.pop().start
        found.append(range(start, clean_at[end + 1]))
    return found


def find_overlays(survey: Survey, embeddings: Embeddings, until_frame: int) -> Flags:
    """The stills with text that stays in one place. It finds what is small, brief or faint."""
    end_still = min(int(np.searchsorted(survey.stills.frames, until_frame)) + 1, len(survey.stills))

    def search() -> Flags:
        with stage("Finding titles and logos"):
            return _overlaid(survey, embeddings, end_still)

    key = VERSION, survey.key, embeddings.encoder.name, end_still
    return embeddings.cache.array("overlays", key, search)


def _overlaid(survey: Survey, embeddings: Embeddings, end_still: int) -> Flags:
    def is_lettering(mark: Mark) -> bool:
        key, image = f"{survey.key}:{mark.still}:{mark.box}", survey.stills.image(mark.still)
        features = embeddings.pictures([key], lambda _: [image.crop(mark.box)])
        lead = degree(embeddings, features, LETTERING)[0]
        return bool(lead * min(mark.density / DENSE, 1) > LETTERING_LEAD)

    def is_same(one: Mark, other: Mark) -> bool:
        near = np.abs(np.subtract(one.box, other.box)).max() < (one.box[3] - one.box[1]) / 4
        return bool(near) and abs(one.still - other.still) <= SAME_MARK

    text = np.zeros(len(survey.stills), bool)
    misses: list[Mark] = []
    for mark in sorted(find_marks(survey, end_still), key=lambda mark: -mark.density):
        if len(misses) >= max(end_still // STILLS_PER_MISS, FEWEST_MISSES):
            break
        if text[mark.still : mark.still + 2].all() or any(is_same(mark, miss) for miss in misses):
            continue
        if is_lettering(mark):
            text[follow(survey, mark)] = True
        else:
            misses.append(mark)
    return text


def read_frames(survey: Survey, embeddings: Embeddings, samples: Samples, known: Flags) -> Flags:
    """The stills, beyond those `known`, whose whole frame reads as text: cards, rolls, leaders."""
    if not len(samples.still):
        return np.zeros_like(known)
    text, frames = known.copy(), survey.stills.frames

    def is_new_text(still: int) -> bool:
        if not 0 <= still < len(text) or text[still]:
            return False
        return bool(has_text(embeddings, embeddings.stills(survey, [still]))[0])

    def last(at: int, step: int) -> int:
        for stride in STRIDES:
            while is_new_text(at + step * stride):
                at += step * stride
        return at

    found = np.zeros_like(known)
    beside_known = [still for first, end in _runs(known) for still in (first - 1, end)]
    for seed in [*samples.still[has_text(embeddings, samples.features)].tolist(), *beside_known]:
        if is_new_text(seed):
            first, final = last(seed, -1), last(seed, 1)
            text[first : final + 1] = True
            opening, closing = (
                survey.facts.shots[shot_at(survey.facts.shots, frames[at])] for at in (first, final)
            )
            low, high = np.searchsorted(frames, [opening.first_frame, closing.last_frame + 1])
            found[max(first - FADE_STILLS, low) : min(final + 1 + FADE_STILLS, high)] = True
    return found


def _runs(flags: Flags) -> list[list[int]]:
    """The first and the end of each run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
