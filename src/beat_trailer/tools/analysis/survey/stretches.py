"""The one decode, in stretches that run side by side and outlive a killed run."""

import re
from collections.abc import Callable
from concurrent.futures import as_completed
from pathlib import Path

import ffmpeg

from beat_trailer.messages.media import Film
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.survey.nvdec import NVDEC, nvdec_streams
from beat_trailer.tools.analysis.survey.skipping import SKIP, log_stamps
from beat_trailer.tools.analysis.survey.stills import still_step, write_stills
from beat_trailer.tools.analysis.survey.tiny import shrink
from beat_trailer.tools.media.picture import film_frames
from beat_trailer.tools.media.probe import LONGEST_S
from beat_trailer.tools.media.process import local, running
from beat_trailer.tools.threads import cores, side_by_side

STRETCH_S = 120
"""Long beside the seconds that a seek wastes, short beside a film."""
ROUGH_FROM_WIDTH = 1280
"""From this size, stills are too small to show that the decoder skipped its loop filter."""
PIXELS_IN_FLIGHT = 32 * 1920 * 1080
"""Bounds decoding threads, each of which holds several frames."""

AFTER_A_SEEK = re.compile(r"POC|mmco|(?i:reference)|PPS|SPS|no frame|slice_header|repeated")
"""In an open GOP, the frames before a stretch's first lack their references. That is no damage."""

TINY, STILLS, STAMPS, ERRORS = "tiny.rgb", "stills.mjpeg", "stamps.txt", "errors.txt"


def stretch_frames(film: Film) -> int:
    return round(STRETCH_S * film.rate.fps / still_step(film)) * still_step(film)


def decode_stretches(film: Film, cache: Cache, key: str, skip: bool) -> list[Path]:
    """A folder for each stretch, in order: tiny frames, their timestamps, stills and complaints.

    With `skip`, a frame that no other refers to shows the picture before it.
    """
    length, claimed = stretch_frames(film), max(film.rate.frame(film.duration_s), 1)
    firsts = [n * length for n in range(max(round(claimed / length), 1))]
    decoders = max(PIXELS_IN_FLIGHT // (film.width * film.height), 2)
    streams = nvdec_streams(film, min(cores(), decoders), len(firsts))
    usable = min(cores(), decoders - streams)
    workers = min(usable, len(firsts))
    done = dict.fromkeys(firsts, 0)

    def stretch(first: int, report: Callable[[float], None]) -> Path:
        def advance(frames: int) -> None:
            done[first] = frames
            report(sum(done.values()) / claimed)

        # The last stretch runs on to the true end, which the header may misstate.
        frames = film.rate.frame(LONGEST_S) + 1 - first if first == firsts[-1] else length
        # It also takes up the cores that the others leave idle as they finish.
        threads = -(-usable // workers) * (2 if first == firsts[-1] and workers > 1 else 1)
        decoding: dict[str, object] = {"threads": min(threads, 16)}
        if firsts.index(first) * streams % (workers + streams) < streams:
            decoding = {"threads": 1, **NVDEC}
        decoding |= SKIP if skip else {}
        folder = cache.entry(
            "stretch",
            (key, first, frames),
            lambda folder: _decode(film, first, frames, decoding, folder, advance),
        )
        advance(min(length, claimed - first))
        return folder

    with side_by_side(workers + streams) as submit, stage("Reading the film") as report:
        jobs = [submit(stretch, first, report) for first in firsts]
        for job in as_completed(jobs):
            job.result()
    return [job.result() for job in jobs]


def _decode(
    film: Film,
    first: int,
    frames: int,
    decoding: dict[str, object],
    folder: Path,
    advance: Callable[[int], None],
) -> None:
    rough = {"skip_loop_filter": "all"} if film.width >= ROUGH_FROM_WIDTH else {}
    both = film_frames(film, first, frames, **decoding, **rough).split()
    graph = ffmpeg.merge_outputs(
        shrink(both[0], film).output(
            local(folder / TINY),
            format="rawvideo",
            fps_mode="passthrough",
            threads=1,
            **log_stamps(folder / STAMPS),
        ),
        write_stills(both[1], film, folder / STILLS),
    ).global_args("-filter_complex_threads", "1", "-progress", "pipe:1")
    errors: list[str] = []
    with running(graph, log=errors) as progress:
        for line in progress:
            if line.startswith(b"frame="):
                advance(int(line.removeprefix(b"frame=")))
    errors = [line for line in errors if not (first and AFTER_A_SEEK.search(line))]
    (folder / ERRORS).write_text("\n".join(errors), encoding="utf-8")
