"""Leaving out the frames that no other frame refers to, which can halve the cost of a decode.

An encoder that watches for cuts keeps the frames on both sides of one as references, so nearly
every cut is still seen exactly. The few that fall among skipped frames are decoded afterwards.
"""

from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from beat_trailer.aligner.arrays import Flags, Ints, runs
from beat_trailer.errors import InputError
from beat_trailer.messages.media import Box, Film
from beat_trailer.tools.analysis.survey.tiny import Tiny, inside, motion, read_tiny
from beat_trailer.tools.media.process import local
from beat_trailer.tools.media.source import opened
from beat_trailer.tools.threads import cores, side_by_side

SKIP = {"skip_frame": "noref"}
CODECS, CONTAINERS = ("h264", "hevc"), {"mp4", "matroska", "mpegts", "flv"}
"""Other containers may leave it to the decoder to put frames in order, by counting them."""
LARGEST_WHOLE_WIDTH = 720
"""Up to this size the decode is a small part of the analysis."""
TRIAL_S = 60
MOST_SKIPPED = 7
"""In a row. A picture that is held for longer is held by the film."""


def can_skip(film: Film) -> bool:
    """Whether frames can be skipped, as keyframes at uneven intervals show that cuts are kept."""
    odd = film.pieces or film.interlaced or film.unflagged_fields or film.own_fps
    if odd or film.width <= LARGEST_WHOLE_WIDTH:
        return False
    with suppress(InputError), opened(film.path) as file:
        stream = file.streams[film.stream]
        if stream.codec_context.name not in CODECS or not stream.time_base:
            return False
        if CONTAINERS.isdisjoint(file.format.name.split(",")):
            return False
        file.seek(int((film.start_s + film.duration_s / 3) / stream.time_base), stream=stream)
        trial = islice(file.demux(stream), film.rate.frame(TRIAL_S))
        packets = [(each.pts, each.is_keyframe) for each in trial if each.pts is not None]
        stamps, keyframes = np.reshape(packets, (-1, 2)).T
        # B-frames are stored after a later frame. Long runs of them would pass for a held picture.
        ahead = np.flatnonzero(stamps == np.maximum.accumulate(stamps))
        if len(ahead) == len(stamps) or np.median(np.diff([-1, *ahead])) > MOST_SKIPPED + 1:
            return False
        # Open GOPs of one length differ by a few frames as they are stored.
        intervals = np.diff(np.flatnonzero(keyframes))
        return bool((intervals < 0.75 * intervals.max(initial=0)).sum() > 1)
    return False


def log_stamps(path: Path) -> dict[str, str]:
    """An output's options that list, for each frame, the timestamp of the picture that it shows."""
    return {"stats_enc_pre": local(path), "stats_enc_pre_fmt": "{ptsi}"}


def skipped_frames(stamps: Ints) -> Flags:
    """Those that only repeat the picture before them, by the timestamps that were logged."""
    skipped = np.r_[False, stamps[1:] == stamps[:-1]]
    for first, end in runs(skipped):
        skipped[first:end] = end - first <= MOST_SKIPPED
    return skipped


def place_cuts(film: Film, tiny: Tiny, box: Box, skipped: Flags, cuts: list[int]) -> list[int]:
    """The cuts at their own frames. It decodes those skipped before one, and mends both arrays."""

    def place(cut: int, first: int) -> int:
        if len(frames := read_tiny(film, first - 1, cut + 2 - first)) != cut + 2 - first:
            return cut
        tiny[first:cut], skipped[first:cut] = frames[1:-1], False
        return first - 1 + int(motion(inside(frames, box)).argmax())

    gaps = {end: first for first, end in runs(skipped).tolist()}
    with side_by_side(cores()) as submit:
        placed = {cut: submit(place, cut, gaps[cut]) for cut in cuts if cut in gaps}
        return [placed[cut].result() if cut in placed else cut for cut in cuts]
