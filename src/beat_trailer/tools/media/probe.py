"""What a file's header and a sample of its frames say about it."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Literal

import av
from av.container import InputContainer
from av.stream import Disposition

from beat_trailer.errors import InputError
from beat_trailer.messages.media import Film, Piece, Sound
from beat_trailer.store.cache import Cache, Kept
from beat_trailer.store.files import identity
from beat_trailer.tools.media.clock import film_pieces, sound_pieces
from beat_trailer.tools.media.combing import field_order
from beat_trailer.tools.media.rates import standard_rate
from beat_trailer.tools.media.source import first_stamp_s, last_stamp_s, opened
from beat_trailer.tools.media.tracks import choose_track, describe_track

VERSION = 1
"""Raise it when the same file would be described otherwise."""
LONGEST_S = 6 * 3600
LONGEST_SIDE, MOST_PIXELS = 8192, 8192 * 4352
SHORTEST_SIDE = 16
SAMPLED_PACKETS = 48

BT709_MATRIX, UNSPECIFIED_MATRICES = 1, (2, 3)
HDR_TRANSFERS: dict[int, Literal["pq", "hlg"]] = {16: "pq", 18: "hlg"}
BT2020_PRIMARIES = 9
"""These are numbered as in ITU-T H.273."""


def probe_film(
    path: str | Path, audio_track: int | None = None, cache: Cache | None = None
) -> Film:
    """`audio_track` counts the file's sound tracks from 0; by default the main one is taken."""
    return probed(path, Film, lambda: _probe_film(path, audio_track), cache, audio_track)


def probe_sound(path: str | Path, cache: Cache | None = None) -> Sound:
    """The main sound track of a music file, or of a video given as the music."""
    return probed(path, Sound, lambda: _probe_sound(path), cache)


def probed(
    path: str | Path,
    form: type[Kept],
    probe: Callable[[], Kept],
    cache: Cache | None,
    choice: object = None,
) -> Kept:
    """What `probe` says of a file, which a process asks only once while the file is unchanged.

    With a cache, later processes do not ask either.
    """
    if not Path(path).is_file():
        return probe()
    key = (VERSION, form.__name__, str(Path(path).absolute()), identity(path), choice)
    if not (known := _known(key)):
        known.append(cache.message("probe", key, form, probe) if cache else probe())
    return known[0]


@lru_cache(maxsize=64)
def _known(_key: object) -> list[Any]:
    return []


def probe_picture(path: str | Path) -> Film:
    """Only what the header and first frames say of the picture. That is enough to read a video
    that BEAT wrote, which is progressive and has a steady clock."""
    with opened(path) as container:
        return _as_stated(path, container, _picture(path, container))[0]


def _probe_film(path: str | Path, audio_track: int | None) -> Film:
    with opened(path) as container:
        picture = _picture(path, container)
        film, flagged = _as_stated(path, container, picture)
        track = choose_track(path, container, audio_track)
        pieces, heard = film_pieces(path, picture, track, film.start_s, film.rate)
        duration_s = pieces[-1].end_s if pieces else film.duration_s
        refuse_if_too_long(path, duration_s)
        sound = track and describe_track(path, track, film.start_s, alone=audio_track is not None)
        found = {
            "duration_s": duration_s,
            "pieces": pieces,
            "sound": sound and _in_pieces(sound, heard),
            "unflagged_fields": None if flagged else field_order(path, picture, film.rate),
        }
        return film.model_copy(update=found)


def _as_stated(
    path: str | Path, container: InputContainer, picture: av.VideoStream
) -> tuple[Film, bool]:
    """The picture by its header and first frames, and whether those are flagged as interlaced."""
    frame, stamps = _opening(path, container, picture)
    assert picture.time_base
    start_s = float((frame.pts or 0) * picture.time_base)
    typical = _typical_rate(stamps, picture.time_base)
    rate = standard_rate(picture.guessed_rate, typical)
    width, height = _upright_size(picture, frame)
    film = Film(
        path=str(Path(path).absolute()),
        stream=picture.index,
        rate=rate,
        own_fps=float(typical) if typical and abs(typical / rate.fraction - 1) > 0.03 else None,
        width=width,
        height=height,
        duration_s=max(last_stamp_s(path, picture) - start_s, 0),
        start_s=start_s,
        sound=None,
        timecode=_timecode(container, picture),
        interlaced=frame.interlaced_frame or picture.codec_context.field_order > 1,
        matrix=_matrix(frame),
        light=HDR_TRANSFERS.get(frame.color_trc)
        or ("wide" if frame.color_primaries == BT2020_PRIMARIES else "sdr"),
    )
    return film, frame.interlaced_frame


def _probe_sound(path: str | Path) -> Sound:
    with opened(path) as container:
        track = choose_track(path, container, None)
        if track is None:
            raise InputError(f"{path} has no sound; give an audio file.")
        sound = describe_track(path, track, first_stamp_s(track))
        sound = _in_pieces(sound, sound_pieces(path, track))
    refuse_if_too_long(path, sound.duration_s)
    return sound


def _in_pieces(sound: Sound, pieces: tuple[Piece, ...]) -> Sound:
    if not pieces:
        return sound
    # The grid of packets holds only up to the first break.
    changes = {"pieces": pieces, "duration_s": pieces[-1].end_s, "packet_grid_s": None}
    return sound.model_copy(update=changes)


def refuse_if_too_long(path: str | Path, seconds: float) -> None:
    if seconds > LONGEST_S:
        raise InputError(
            f"{path} is over the limit of {LONGEST_S // 3600} hours; give a part of it."
        )


def _picture(path: str | Path, container: InputContainer) -> av.VideoStream:
    pictures = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not pictures:
        raise InputError(f"{path} has no picture; give the film first and the music second.")
    pictures = [picture for picture in pictures if picture.codec_context]
    if not pictures:
        raise InputError(f"{path} has a codec that FFmpeg cannot decode; export it as H.264.")
    picture = max(pictures, key=lambda picture: picture.width * picture.height)
    _refuse_size(path, picture.width, picture.height)
    return picture


def _refuse_size(path: str | Path, width: int, height: int) -> None:
    if max(width, height) > LONGEST_SIDE or width * height > MOST_PIXELS:
        raise InputError(f"{path} is {width}x{height}, over the limit of 8K; give a smaller copy.")


def _opening(
    path: str | Path, container: InputContainer, picture: av.VideoStream
) -> tuple[av.VideoFrame, list[int]]:
    """The first frame that decodes, and the timestamps of the packets around it.

    Only a frame tells where the picture starts: an edit list or an open GOP hides packets.
    """
    frames: list[av.VideoFrame] = []
    stamps: list[int] = []
    for packet in islice(container.demux(picture), 50 * SAMPLED_PACKETS):
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
            stamps.append(stamp)
        if not frames:
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                continue
        elif len(stamps) >= SAMPLED_PACKETS:
            break
    if not frames:
        raise InputError(f"{path} is damaged: the start of its picture cannot be decoded.")
    _refuse_size(path, frames[0].width, frames[0].height)
    if min(frames[0].width, frames[0].height) < SHORTEST_SIDE:
        raise InputError(f"{path} is under {SHORTEST_SIDE} pixels across; give a larger copy.")
    return frames[0], stamps


def _typical_rate(stamps: list[int], time_base: Fraction) -> Fraction | None:
    gaps = sorted(later - earlier for earlier, later in pairwise(sorted(set(stamps))))
    if len(gaps) < 3:
        return None
    # Long gaps are dropped frames. The rest are averaged, as each is rounded to the clock.
    usual = [gap for gap in gaps if gap < 1.6 * gaps[len(gaps) // 4]]
    return len(usual) / (sum(usual) * time_base)


def _upright_size(picture: av.VideoStream, frame: av.VideoFrame) -> tuple[int, int]:
    aspect = float(picture.sample_aspect_ratio or 1)
    square = abs(aspect - 1) <= 0.01 or not 0.25 <= aspect <= 4
    width = frame.width if square else round(frame.width * aspect)
    return (frame.height, width) if abs(frame.rotation) % 180 == 90 else (width, frame.height)


def _matrix(frame: av.VideoFrame) -> Literal["auto", "bt601", "bt709"]:
    if frame.colorspace not in UNSPECIFIED_MATRICES or frame.format.is_rgb:
        return "bt709" if frame.colorspace == BT709_MATRIX else "auto"
    # Players go by size where the file is silent; FFmpeg alone would take BT.601 for HD too.
    small, large = sorted([frame.width, frame.height])
    return "bt601" if large <= 960 and small <= 576 else "bt709"


def _timecode(container: InputContainer, picture: av.VideoStream) -> str | None:
    for tags in (picture.metadata, container.metadata, *(s.metadata for s in container.streams)):
        for name, text in tags.items():
            parts = re.fullmatch(r"(\d\d:\d\d:\d\d)([:;.])(\d\d)", text, re.ASCII)
            if name.lower() == "timecode" and parts:
                return f"{parts[1]}{':' if parts[2] == ':' else ';'}{parts[3]}"
    return None
