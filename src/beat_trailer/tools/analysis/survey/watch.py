"""The picture's half of a survey: decoded stretches joined, measured and cut into shots."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from beat_trailer.aligner.arrays import Ints
from beat_trailer.errors import InputError
from beat_trailer.messages.base import clock
from beat_trailer.messages.film import FilmFacts
from beat_trailer.messages.media import Film
from beat_trailer.progress import stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.survey.bars import find_picture
from beat_trailer.tools.analysis.survey.cuts import TinyFrames, find_cuts
from beat_trailer.tools.analysis.survey.shots import find_shots
from beat_trailer.tools.analysis.survey.skipping import can_skip, place_cuts, skipped_frames
from beat_trailer.tools.analysis.survey.stills import Stills, jpeg_offsets, sharpness, still_step
from beat_trailer.tools.analysis.survey.stretches import (
    ERRORS,
    STAMPS,
    STILLS,
    TINY,
    decode_stretches,
    stretch_frames,
)
from beat_trailer.tools.analysis.survey.tiny import HEIGHT, WIDTH
from beat_trailer.tools.media.probe import refuse_if_too_long
from beat_trailer.tools.threads import side_by_side

FACTS, ARRAYS = "facts.json", "arrays.npz"
FRAME_BYTES = HEIGHT * WIDTH * 3
MISSING_S = 1.0
"""Headers are often out by a few frames. More than this is worth a note."""


def watch(film: Film, cache: Cache, key: str, folder: Path) -> list[Path]:
    """Fill `folder`, and return the stretches, which are spent once it is sealed."""
    stretches = decode_stretches(film, cache, key, skip := can_skip(film))
    with stage("Finding the shots") as report, side_by_side(1) as submit:
        stamps, still_frames = _join(film, stretches, folder)
        frames, skipped = len(stamps), skipped_frames(stamps) & skip
        decoded = np.flatnonzero(~skipped)
        still_frames = decoded[np.searchsorted(decoded, still_frames, "right") - 1]
        stills = Stills(folder / STILLS, jpeg_offsets(folder / STILLS), still_frames)
        stills = replace(stills, picture=find_picture(film, stills))
        # A job for each still, so that an interruption waits for only one.
        sharp = [submit(lambda at: sharpness(stills.image(at, "L")), n) for n in range(len(stills))]
        tiny = np.asarray(np.memmap(folder / TINY, np.uint8, shape=(frames, HEIGHT, WIDTH, 3)))
        tiny_frames = TinyFrames.of(tiny, film.rate.fps, stills.picture, skipped)
        report(0.2)
        cuts = place_cuts(film, tiny, stills.picture, skipped, find_cuts(tiny_frames))
        if frames - skipped.sum() > len(decoded):
            tiny_frames = TinyFrames.of(tiny, film.rate.fps, stills.picture, skipped)
        shots = find_shots(tiny_frames, cuts)
        sharpnesses = np.array([job.result() for job in sharp], np.float32)
    np.savez(
        folder / ARRAYS,
        luma=tiny_frames.luma,
        contrast=tiny_frames.contrast,
        motion=tiny_frames.motion,
        skipped=skipped,
        offsets=stills.offsets,
        still_frames=still_frames,
        sharpness=sharpnesses,
    )
    # Windows cannot remove a file that is still mapped, as it is once pydantic has read the locals.
    del tiny, tiny_frames
    (folder / TINY).unlink()
    notes = _notes(film, frames, stretches)
    facts = FilmFacts(frames=frames, picture=stills.picture, shots=shots, speech=[], notes=notes)
    (folder / FACTS).write_text(facts.model_dump_json(), encoding="utf-8")
    return stretches


def _join(film: Film, stretches: list[Path], folder: Path) -> tuple[Ints, Ints]:
    """Join the stretches' files, and give each frame's timestamp and each still's frame.

    A hole left by damage is black, so later frames keep count.
    """
    frames = 0
    stamps: list[int] = []
    still_frames: list[int] = []
    with (folder / TINY).open("wb") as tiny, (folder / STILLS).open("wb") as stills:
        for number, stretch in enumerate(stretches):
            if not (decoded := (stretch / TINY).stat().st_size // FRAME_BYTES):
                continue
            first = number * stretch_frames(film)
            frames = first + decoded
            still_frames.extend(range(first, frames, still_step(film)))
            stamps += [-1] * (first - len(stamps))
            stamps += map(int, (stretch / STAMPS).read_bytes().split())
            tiny.seek(first * FRAME_BYTES)
            for name, joined in ((TINY, tiny), (STILLS, stills)):
                with (stretch / name).open("rb") as part:
                    shutil.copyfileobj(part, joined)
    if not frames:
        raise InputError(f"{film.path} is damaged: none of its picture can be decoded.")
    refuse_if_too_long(film.path, film.rate.seconds(frames))
    return np.array(stamps), np.array(still_frames, np.int64)


def _notes(film: Film, frames: int, stretches: list[Path]) -> list[str]:
    seconds = film.rate.seconds(frames)
    if seconds < film.duration_s - MISSING_S:
        return [
            f"The film's picture ends at {clock(seconds)}, though its header says "
            f"{clock(film.duration_s)}: the file may be cut short. Only what decodes is used."
        ]
    if any((stretch / ERRORS).stat().st_size for stretch in stretches):
        return ["The film has damaged frames, which may show in the trailer."]
    return []
