"""The footage that a cut uses, as a file for each clip that carries the film's own timecode."""

import re
from collections.abc import Mapping
from pathlib import Path

from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.media import Film
from beat_trailer.progress import stage
from beat_trailer.tools.delivery.export.headers import read_header
from beat_trailer.tools.delivery.export.linked import Medium
from beat_trailer.tools.delivery.export.timecode import drops_frames, timecode_of
from beat_trailer.tools.delivery.render.picture import BT709, DECODER_THREADS, PRORES, count_written
from beat_trailer.tools.delivery.render.sources import past_the_end
from beat_trailer.tools.delivery.render.workers import workers_for
from beat_trailer.tools.media.picture import EXACT, TRANSFERS, film_frames
from beat_trailer.tools.media.process import local
from beat_trailer.tools.threads import side_by_side

MASTER_BITS = 0.5
"""A film with this many bits a pixel is a master. ProRes would only swell one that has fewer."""
NEARLY_LOSSLESS = {
    "vcodec": "libx264",
    "preset": "veryfast",
    "crf": 12,
    "g": 12,
    "threads": 2,
    "pix_fmt": "yuv420p",
}


def write_footage(
    cut: Cut, film: Film, whole: Medium, folder: Path, handles: int
) -> list[tuple[Medium, int]]:
    """For each clip, its file and the frame of that at which it starts.

    Beyond what the clip and its dissolves show there are `handles` more frames, where the film has
    them. The frame is whole, black bars and all, and HDR stays HDR.
    """
    folder.mkdir(exist_ok=True)

    def write(number: int, clip: Clip) -> tuple[Medium, int]:
        shown = _shown(cut, clip)
        first = max(shown.start - handles, 0)
        # A name that ends in a digit would be taken for a frame of an image sequence.
        path = folder / f"clip{number:03}-{_plain(whole.path.stem)}-footage.mov"
        frames = _write(film, whole, first, shown.stop + handles - first, path)
        if first + frames < shown.stop:
            raise past_the_end(f"Clip {number}", cut.film)
        medium = Medium(path, frames / cut.rate.fraction, read_header(path), whole.size)
        return medium, clip.source_frame - first

    written, workers = [], workers_for(film, (film.width, film.height))
    with stage("Copying the footage") as report, side_by_side(workers) as submit:
        for job in [submit(write, *each) for each in enumerate(cut.clips, 1)]:
            written.append(job.result())
            report(len(written) / len(cut.clips))
    return written


def _shown(cut: Cut, clip: Clip) -> range:
    after = cut.clip_after(clip)
    beyond = after.opening_frames if after and after.opens_with == "dissolve" else 0
    return range(clip.source_frame - clip.lead_frames, clip.source_end + beyond)


def _plain(name: str) -> str:
    """Programs differ on how a link spells anything else."""
    return re.sub("[^A-Za-z0-9]+", "_", name).strip("_")[:40] or "film"


def _write(film: Film, whole: Medium, first: int, frames: int, path: Path) -> int:
    """Returns how many of the frames the film has."""
    assert whole.size
    stream, tags = film_frames(film, first, frames, threads=DECODER_THREADS), BT709
    if film.light == "sdr":
        colours = {"in_color_matrix": film.matrix, "out_color_matrix": "bt709"}
    else:
        colours, wide = {}, {"color_primaries": "bt2020", "colorspace": "bt2020nc"}
        tags = BT709 | wide | {"color_trc": TRANSFERS[film.light]}
    stream = (
        stream.filter("scale", *whole.size, flags=f"bicubic+{EXACT}", out_range="tv", **colours)
        .filter("setparams", field_mode="prog", **tags)
        .filter("setsar", 1)
    )
    drop_frame = drops_frames(film.timecode, film.rate)
    return count_written(
        stream.output(
            local(path),
            map_metadata=-1,
            map_chapters=-1,
            fps_mode="passthrough",
            video_track_timescale=film.rate.num,
            timecode=timecode_of(whole.start_frame(film.rate) + first, film.rate, drop_frame),
            movflags="+write_colr",
            **_codec(film, whole),
        )
    )


def _codec(film: Film, whole: Medium) -> Mapping[str, object]:
    pixels = film.width * film.height * whole.length_s * film.rate.fraction
    is_master = 8 * whole.path.stat().st_size >= MASTER_BITS * pixels
    return PRORES if is_master or film.light != "sdr" else NEARLY_LOSSLESS
