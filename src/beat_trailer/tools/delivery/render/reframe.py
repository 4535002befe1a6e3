"""Filling a frame of another shape with the part of the picture that holds the subject."""

import json
from pathlib import Path

import numpy as np

from beat_trailer.messages.cut import Clip
from beat_trailer.messages.media import Box, Film
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import identity
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.render.canvas import even
from beat_trailer.tools.delivery.render.stretches import Take
from beat_trailer.tools.delivery.render.subject import best_pan, interest
from beat_trailer.tools.media.picture import film_frames, to_display
from beat_trailer.tools.media.process import Stream, run

VERSION = 2
SURVEY_SIDE = 160
LOOKS = 10


def reframed(
    frames: Stream, take: Take, film: Film, picture: Box, size: Size, cache: Cache
) -> Stream:
    """The take's frames at `size`, cropped to follow the subject of its clip."""
    ratio = size[0] / size[1] / (film.width * picture.width / (film.height * picture.height))
    sideways, share, clip = ratio <= 1, min(ratio, 1 / ratio), take.clip

    def build(folder: Path) -> None:
        (folder / "pan.json").write_text(json.dumps(_pan(clip, film, picture, sideways, share)))

    key = (VERSION, film, identity(film.path), picture, ratio, clip.source_frames)
    if clip.focus is None:
        pan = json.loads((cache.entry("pan", key, build) / "pan.json").read_text())
        start, end = (place * (1 - share) for place in pan)
    else:
        start = end = min(max(clip.focus - share / 2, 0), 1 - share)

    # Enlarge all that the pan sweeps and then crop, so that it moves by pixels of the output.
    near, swept = min(start, end), abs(end - start) + share
    width, height = size
    if sideways:
        part = {"left": picture.left + near * picture.width, "width": swept * picture.width}
        width = even(width * swept / share)
    else:
        part = {"top": picture.top + near * picture.height, "height": swept * picture.height}
        height = even(height * swept / share)
    frames = to_display(frames, film, width, height, picture.model_copy(update=part))
    done = f"clip((n+{take.source_frame - clip.source_frame})/{max(clip.frames - 1, 1)},0,1)"
    along = done if start < end else f"(1-{done})"
    return frames.filter("crop", *size, f"(iw-ow)*{along}", f"(ih-oh)*{along}", exact=1)


def _pan(clip: Clip, film: Film, picture: Box, sideways: bool, share: float) -> tuple[float, float]:
    width, height = film.width * picture.width, film.height * picture.height
    width, height = (even(side * SURVEY_SIDE / max(width, height)) for side in (width, height))
    step = max(clip.frames // LOOKS, 2)
    pairs = film_frames(film, clip.source_frame, clip.source_end - clip.source_frame).filter(
        "select", f"lt(mod(n,{step}),2)"
    )
    small = to_display(pairs, film, width, height, picture)
    raw = run(small.output("pipe:", format="rawvideo", pix_fmt="rgb24", fps_mode="passthrough"))
    frames = np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)
    if len(frames) < 2:
        return 0.5, 0.5
    maps = interest(frames[:-1:2], frames[1::2])
    return best_pan(maps.sum(1 if sideways else 2), share, film.rate.seconds(clip.frames))
