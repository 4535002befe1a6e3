"""Encoding one stretch of picture."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import ffmpeg

from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.media import Film
from beat_trailer.messages.render import Crop, RenderOptions
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.render.reframe import reframed
from beat_trailer.tools.delivery.render.sources import past_the_end
from beat_trailer.tools.delivery.render.stretches import Overlay, Stretch, Take
from beat_trailer.tools.media.picture import film_frames, to_display
from beat_trailer.tools.media.process import Stream, local, run

VERSION = 2
DECODER_THREADS = 3
"""Each holds whole frames, and on a large machine FFmpeg would start sixteen."""

# x264's output depends on its thread count, so that is fixed; the stretches run side by side.
_X264 = {"vcodec": "libx264", "threads": 2, "x264-params": "stitchable=1:chromaloc=0"}
H264 = {**_X264, "preset": "superfast", "crf": 19}
"""As true to the film as veryfast at 18, by SSIM and VMAF, in less time and a larger file."""
DRAFT = {**_X264, "preset": "ultrafast", "crf": 26}
PRORES = {"vcodec": "prores_aw", "profile:v": 3, "pix_fmt": "yuv422p10le", "vendor": "apl0"}
BT709 = {"range": "tv", "color_primaries": "bt709", "color_trc": "bt709", "colorspace": "bt709"}


@dataclass(frozen=True)
class Painter:
    """Turns the stretches of one cut into files that can be joined."""

    cut: Cut
    film: Film
    size: Size
    options: RenderOptions
    cache: Cache
    crops: Mapping[Clip, Crop]
    """Empty in the film's own shape."""

    def encode(self, stretch: Stretch) -> Path:
        lossy = DRAFT if self.options.draft else H264
        codec = PRORES if self.options.codec == "prores" else lossy

        def build(folder: Path) -> None:
            output = self._graph(stretch).output(
                local(folder / "stretch.mov"),
                map_metadata=-1,
                map_chapters=-1,
                fps_mode="passthrough",
                video_track_timescale=self.cut.rate.num,
                **codec,
            )
            if count_written(output) < stretch.frames and stretch.take:
                raise past_the_end(f"Clip {self._number(stretch.take.clip)}", self.cut.film)

        source = (self.film, identity(self.film.path), self.cut.picture, self.options.shape)
        key: tuple = (VERSION, stretch, self.size, self.cut.rate, codec, stretch.take and source)
        if self.crops:
            clips = [take.clip for take in (stretch.take, stretch.veil) if isinstance(take, Take)]
            key += tuple((clip.source_frame, clip.frames, self.crops[clip]) for clip in clips)
        return self.cache.entry("stretch", key, build) / "stretch.mov"

    def _number(self, clip: Clip) -> int:
        return self.cut.clips.index(clip) + 1

    def _graph(self, stretch: Stretch) -> Stream:
        take, veil = stretch.take, stretch.veil
        picture = self._take(take) if take else self._plain("black", stretch.frames)
        if veil:
            frames = stretch.veil_frames
            # The graph merges equal nodes, so an option keeps the two readers of the film apart.
            layer = (
                self._take(veil, threads=2) if isinstance(veil, Take) else self._plain(veil, frames)
            )
            layer = layer.filter("format", "yuva420p")
            # Fading twice squares the opacity, so that a flash decays as light does.
            for _ in range(2 if veil == "white" else 1):
                layer = layer.filter("fade", "out", 0, frames, alpha=1)
            picture = picture.overlay(layer, eof_action="pass")
        if frames := stretch.fade_out_frames:
            picture = _fade_out(picture, stretch.frames, frames)
        for overlay in stretch.overlays:
            picture = picture.overlay(self._still(overlay), eof_action="pass")
        return picture.filter("sidedata", "delete").filter("setparams", field_mode="prog", **BT709)

    def _take(self, take: Take, threads: int = DECODER_THREADS) -> Stream:
        count = math.ceil(take.frames * take.speed - 1e-6)
        frames = film_frames(self.film, take.source_frame, count, threads=threads)
        if take.speed < 1:
            frames = frames.filter("tpad", stop=1, stop_mode="clone").filter("settb", "AVTB")
            # Times are rounded to the microsecond, and one that is just late would lose a step.
            frames = frames.setpts(f"PTS/{take.speed}-10").filter(
                "fps", str(self.cut.rate), round="up"
            )
            frames = frames.trim(end_frame=take.frames)
        if crop := self.crops.get(take.clip):
            return reframed(frames, take, crop, self.film, self.cut.picture, self.size)
        return to_display(frames, self.film, *self.size, self.cut.picture)

    def _plain(self, colour: str, frames: int) -> Stream:
        width, height = self.size
        source = ffmpeg.input(f"color={colour}:{width}x{height}:{self.cut.rate}", format="lavfi")
        return source.trim(end_frame=frames).filter("setparams", **BT709)

    def _still(self, overlay: Overlay) -> Stream:
        """The image is decoded and converted once, then repeated."""
        source = ffmpeg.input(
            local(overlay.image),
            format="image2",
            pattern_type="none",
            framerate=str(self.cut.rate),
            # Two showings of one image must be two inputs, and the graph merges equal nodes.
            start_number=overlay.at_frame % 2**30,
        )
        still = (
            source.filter("scale", out_color_matrix="bt709", out_range="tv")
            .filter("format", "yuva420p")
            .filter("loop", overlay.frames - 1, 1)
            .setpts("N")
        )
        if overlay.fade_in_frames:
            still = still.filter("fade", "in", 0, overlay.fade_in_frames, alpha=1)
        if overlay.fade_out_frames:
            still = _fade_out(still, overlay.frames, overlay.fade_out_frames, alpha=1)
        return still.trim(start_frame=max(-overlay.at_frame, 0)).setpts(f"PTS+{overlay.at_frame}")


def count_written(output: Stream) -> int:
    """Run an output graph, and return how many frames it wrote."""
    report = run(output.global_args("-progress", "pipe:1"))
    return int([b"0", *re.findall(rb"^frame=(\d+)", report, re.MULTILINE)][-1])


def _fade_out(stream: Stream, frames: int, fade_frames: int, alpha: int = 0) -> Stream:
    """A fade that is complete on the last of `frames`."""
    start = max(frames - fade_frames - 1, 0)
    return stream.filter("fade", "out", start, max(frames - 1 - start, 1), alpha=alpha)
