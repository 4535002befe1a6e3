"""A film's frames as a filter graph, numbered the same way for every reader."""

from typing import Any

import av
import ffmpeg

from beat_trailer.messages.media import Box, Film, Piece
from beat_trailer.tools.media.process import Stream
from beat_trailer.tools.media.source import opened, source

WHOLE = Box()
EXACT = "accurate_rnd+full_chroma_int"

BACK_OFF_S = (0, 0.5, 2, 8, 32)
"""How far before a frame to seek, tried in turn."""

WHITE_NITS = 203
"""Where HDR puts the white of SDR (ITU-R BT.2408)."""
PEAK_NITS = 1000
TRANSFERS = {"wide": "bt709", "pq": "smpte2084", "hlg": "arib-std-b67"}


def film_frames(
    film: Film, first_frame: int = 0, frames: int | None = None, **decoding: Any
) -> Stream:
    """Upright, progressive frames at the film's rate, with timestamps that count them from zero.

    They keep the file's size and colours. `decoding` holds FFmpeg's options for the decoder.
    """
    if film.pieces:
        stream = _end_to_end(film, first_frame, frames, decoding)
    else:
        whole = Piece(stream=film.stream, start_s=film.start_s, at_s=0, length_s=film.duration_s)
        stream = _decoded(film, whole, first_frame, decoding)
    end = {} if frames is None else {"end_pts": first_frame + frames}
    # The first picture to be decoded may come after frame 0, and then stands for it.
    start = {} if first_frame else {"start_time": 0}
    return (
        stream.filter("fps", str(film.rate), **start)
        .trim(start_pts=first_frame, **end)
        .setpts(f"PTS-{first_frame}")
    )


def _decoded(film: Film, piece: Piece, first_frame: int, decoding: dict[str, Any]) -> Stream:
    """A piece's progressive frames in film time, from `first_frame` of the film or earlier."""
    seek_s = _seek_s(film, piece, max(first_frame - film.rate.frame(piece.at_s), 0))
    stream = source(film.path, seek_s, piece.part, **decoding)[str(piece.stream)]
    if film.unflagged_fields:
        stream = stream.filter("bwdif", mode="send_frame", parity=film.unflagged_fields)
    elif film.interlaced:
        stream = stream.filter("bwdif", mode="send_frame", deint="interlaced")
    return stream.setpts(f"PTS-round({piece.start_s - piece.at_s:.9f}/TB)")


def _end_to_end(
    film: Film, first_frame: int, frames: int | None, decoding: dict[str, Any]
) -> Stream:
    """The pieces that hold these frames, each from an input of its own."""
    rate, streams = film.rate, []
    pieces = [p for p in film.pieces if first_frame < rate.frame(p.end_s)] or [film.pieces[-1]]
    if frames is not None:
        pieces[1:] = [p for p in pieces[1:] if rate.frame(p.at_s) < first_frame + frames]
    for piece in pieces:
        first, end = rate.frame(piece.at_s), rate.frame(piece.end_s)
        streams.append(
            _decoded(film, piece, first_frame, decoding)
            # Frames from beyond a leap would have `fps` fill all of it.
            .trim(start=f"{rate.seconds(first - 0.5):.6f}", end=f"{rate.seconds(end - 0.5):.6f}")
            .filter("fps", str(rate))
            .filter("tpad", stop=-1, stop_mode="clone")
            # The join does not say how long its last frame lasts, so a spare one follows that.
            .trim(end_pts=end + (piece is pieces[-1]))
            # Joined recordings may differ in size.
            .filter("scale", film.width, film.height)
            .filter("setsar", 1)
        )
    joined = ffmpeg.filter(streams, "interleave", nb_inputs=len(streams))
    return joined.filter("fps", str(rate)).trim(end_pts=rate.frame(pieces[-1].end_s))


def only_frames(frames: Stream, numbers: list[int]) -> Stream:
    """Those with these numbers, which are in order."""

    def test(among: list[int]) -> str:
        # A search by halves, because FFmpeg refuses a sum of more than 100 terms.
        if not (half := len(among) // 2):
            return f"eq(n,{among[0]})"
        return f"if(lt(n,{among[half]}),{test(among[:half])},{test(among[half:])})"

    return frames.filter("select", test(numbers))


def to_display(frames: Stream, film: Film, width: int, height: int, box: Box = WHOLE) -> Stream:
    """`box` of each frame at this even size, in square pixels and SDR BT.709 yuv420p."""
    if box != WHOLE:
        frames = frames.filter(
            "crop", f"iw*{box.width}", f"ih*{box.height}", f"iw*{box.left}", f"ih*{box.top}"
        )
    if film.light == "sdr":
        frames = frames.filter(
            "scale",
            width,
            height,
            # A change of matrix goes through RGB, where quick rounding darkens the picture.
            flags="bicubic" if film.matrix == "bt709" else f"bicubic+{EXACT}",
            in_color_matrix=film.matrix,
            out_color_matrix="bt709",
            out_range="tv",
        )
    else:
        frames = _to_sdr(frames, film, width, height)
    tags = dict.fromkeys(["colorspace", "color_primaries", "color_trc"], "bt709")
    return (
        frames.filter("format", "yuv420p")
        .filter("setparams", field_mode="prog", range="tv", **tags)
        .filter("setsar", 1)
    )


def to_rgb(frames: Stream, film: Film, width: int, height: int, exact: bool = True) -> Stream:
    """Whole frames shrunk to this size by averaging, in SDR rgb24, for measuring.

    Without `exact` it is quicker, and can be a grey level or two out.
    """
    if film.light != "sdr":
        frames = to_display(frames, film, width + width % 2, height + height % 2)
    matrix = film.matrix if film.light == "sdr" else "bt709"
    flags = f"area+{EXACT}" if exact else "area"
    return frames.filter("scale", width, height, flags=flags, in_color_matrix=matrix).filter(
        "format", "rgb24"
    )


def _to_sdr(frames: Stream, film: Film, width: int, height: int) -> Stream:
    # Shrink first: the rest works on floats, and costs several times a decode at full size.
    light = (
        frames.filter("scale", width, height, out_range="tv")
        .filter("format", "yuv420p10le")
        .filter(
            "zscale",
            tin=TRANSFERS[film.light],
            pin="bt2020",
            min="bt2020nc",
            t="linear",
            p="bt709",
            npl=WHITE_NITS,
        )
        .filter("format", "gbrpf32le")
    )
    if film.light != "wide":
        # Mobius leaves all below its knee alone, so faces keep their exposure.
        light = light.filter("tonemap", "mobius", param=0.6, peak=PEAK_NITS / WHITE_NITS, desat=0)
    return (
        light.filter("zscale", t="bt709", m="bt709", r="tv")
        .filter("format", "yuv420p")
        .filter("sidedata", "delete")
    )


def _seek_s(film: Film, piece: Piece, frame: int) -> float | None:
    """A timestamp from which decoding reaches the piece's `frame` whole, or None for no seek.

    A seek lands after its target in a stream with no index, and in an open GOP it can land on a
    keyframe that is shown later than the frames stored behind it. So look where it lands.
    """
    if not frame and not piece.after_leap:
        return None
    wanted_s = piece.start_s + film.rate.seconds(frame + 0.25)
    with opened(film.path, piece.part) as file:
        stream = file.streams[piece.stream]
        assert stream.time_base
        for back_s in BACK_OFF_S:
            if wanted_s - back_s <= piece.start_s and not piece.after_leap:
                break
            try:
                file.seek(int((wanted_s - back_s) / stream.time_base), stream=stream)
            except av.FFmpegError:
                # A program stream's search can fail near its end.
                continue
            stamps = (
                p.dts if p.pts is None else p.pts for p in file.demux(stream) if p.is_keyframe
            )
            landed = next((stamp for stamp in stamps if stamp is not None), None)
            if landed is not None and landed * stream.time_base <= wanted_s:
                return wanted_s - back_s
    return None
