"""Music parts that were changed after the edit: by hand, or by putting another passage in."""

from typing import Literal

import numpy as np

from beat_trailer.aligner.arrays import Ints
from beat_trailer.errors import InputError
from beat_trailer.messages.base import SAMPLE_RATE, Span, clock
from beat_trailer.messages.music import MusicEdit, MusicPart
from beat_trailer.tools.analysis.music.analysis import MusicAnalysis
from beat_trailer.tools.editing.music.edit import played_beats

SLACK = SAMPLE_RATE // 50
"""A splice this near a beat is on it."""
MOST_SHIFT = 2 * SAMPLE_RATE
"""How far the music before a new passage may move to make room for it."""
CLEARLY_DB = 1.0
IN_STEP_DB = 6.0
"""Bars whose beats fall where the old ones did, so that no clip moves, have this head start."""


def edit_of(music: MusicAnalysis, parts: list[MusicPart], hit_s: float) -> MusicEdit:
    """The beats that these parts play before the last hit. Time zero always counts as one."""
    grid = np.rint(music.beats_s * SAMPLE_RATE).astype(int)
    played = {0: max(int(np.searchsorted(grid, parts[0].source_sample + SLACK)) - 1, 0)}
    for part in parts:
        offsets = grid - part.source_sample
        for beat in np.flatnonzero((offsets > -SLACK) & (offsets < part.samples - SLACK)).tolist():
            at = part.at_sample + int(offsets[beat])
            if SLACK < at < hit_s * SAMPLE_RATE - 2 * SLACK:
                played[at] = beat
    at_samples, beats = np.array(sorted(played.items())).T
    beats = np.maximum(beats, music.downbeats[0])
    return MusicEdit(
        parts=parts, beats=played_beats(music, beats, at_samples / SAMPLE_RATE), last_hit_s=hit_s
    )


def with_passage(
    music: MusicAnalysis,
    parts: list[MusicPart],
    first: int,
    end: int,
    wanted: Literal["quiet", "loud"] | float,
    within: Span | None,
) -> list[MusicPart]:
    """The parts with other bars of the track from sample `first` to `end`, both downbeats.

    What follows the passage does not move. Where the tempo drifts, other bars are a little longer
    or shorter than the old ones, and the music before them starts that much later or earlier.
    """
    grid, samples = np.rint(music.beats_s * SAMPLE_RATE).astype(int), end - first
    downbeats = grid[music.downbeats]
    # The trailer can start anywhere in a bar, but every splice is on a downbeat.
    starts = downbeats - samples if first == 0 else downbeats
    misses = downbeats[:, None] - (starts + samples)
    extra = misses[np.abs(misses).argmin(axis=0), np.arange(len(starts))]
    extra[np.abs(extra) <= SLACK] = 0
    bounds = within or music.audible
    earliest = max(bounds.start_s * SAMPLE_RATE - SLACK, 0)
    before, after = _between(parts, 0, first), _between(parts, end, 2**62)
    fits = (starts >= earliest) & (starts + samples + extra <= bounds.end_s * SAMPLE_RATE + SLACK)
    if before:
        lead = min(max(before[0].source_sample - earliest, 0), MOST_SHIFT, samples // 2)
        fits &= (-lead <= extra) & (extra <= min(before[0].samples // 2, MOST_SHIFT))
    starts, extra = starts[fits], extra[fits]
    if not len(starts):
        raise InputError(
            "No other bars of the track are about as long as that range; start the range at "
            "0:00, or choose the part of the track for the whole trailer."
        )
    old_beats = np.concatenate(
        [
            part.at_sample - first + _beats_in(grid, part.source_sample, part.samples)
            for part in _between(parts, first, end)
        ]
    )
    in_step = np.array([_same(_beats_in(grid, at, samples), old_beats) for at in starts.tolist()])
    if isinstance(wanted, str):
        sign = 1 if wanted == "loud" else -1
        levels = np.array([sign * _level_db(music, [(at, samples)]) for at in starts.tolist()])
        now = [(part.source_sample, part.samples) for part in _between(parts, first, end)]
        if levels.max() < sign * _level_db(music, now) + CLEARLY_DB:
            raise InputError(f"That part plays the track's {wanted}est bars already.")
        # The very quietest bars are a fade, which would sound as if nothing were playing.
        levels[sign * levels < _level_db(music, now) - 20] -= 100
        clearly = levels >= sign * _level_db(music, now) + CLEARLY_DB
        best = (levels + IN_STEP_DB * (in_step & clearly)).argmax()
    else:
        if wanted >= music.facts.duration_s:
            raise InputError(f"The track lasts only {clock(music.facts.duration_s)}.")
        best = np.abs(starts - wanted * SAMPLE_RATE).argmin()
    start, by = int(starts[best]), int(extra[best])
    passage = MusicPart(at_sample=first - by, source_sample=start, samples=samples + by)
    return [*_earlier(before, by), passage, *after]


def _earlier(parts: list[MusicPart], by: int) -> list[MusicPart]:
    """The parts heard so many samples earlier. The first still begins at time zero."""
    moved = [part.model_copy(update={"at_sample": part.at_sample - by}) for part in parts]
    for part in parts[:1]:
        update = {"source_sample": part.source_sample + by, "samples": part.samples - by}
        moved[0] = part.model_copy(update=update)
    return moved


def _beats_in(grid: Ints, start: int, samples: int) -> Ints:
    """The beats inside a stretch of the track, in samples from its start."""
    offsets = grid - start
    return offsets[(offsets > -SLACK) & (offsets < samples - SLACK)]


def _same(beats: Ints, others: Ints) -> bool:
    return len(beats) == len(others) and bool((np.abs(beats - others) <= SLACK).all())


def _between(parts: list[MusicPart], first: int, end: int) -> list[MusicPart]:
    """What the parts play in this range."""
    found = []
    for part in parts:
        at, stop = max(part.at_sample, first), min(part.at_sample + part.samples, end)
        if stop - at > 0:
            source = part.source_sample + at - part.at_sample
            place = {"at_sample": at, "source_sample": source, "samples": stop - at}
            found.append(part.model_copy(update=place))
    return found


def _level_db(music: MusicAnalysis, stretches: list[tuple[int, int]]) -> float:
    """The mean level of the bars that these stretches, each a start and a length, play."""
    times = np.concatenate([np.arange(at, at + n, SAMPLE_RATE // 10) for at, n in stretches])
    bars = np.searchsorted(music.facts.downbeats_s, times / SAMPLE_RATE, "right") - 1
    return float(music.intensity_db[bars.clip(0)].mean())
