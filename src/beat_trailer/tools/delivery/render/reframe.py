"""Filling a frame of another shape with a clip's crop."""

import numpy as np

from beat_trailer.messages.media import Box, Film
from beat_trailer.messages.render import Crop
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.render.canvas import even
from beat_trailer.tools.delivery.render.stretches import Take
from beat_trailer.tools.media.picture import to_display
from beat_trailer.tools.media.process import Stream


def reframed(
    frames: Stream, take: Take, crop: Crop, film: Film, picture: Box, size: Size
) -> Stream:
    """The take's frames at `size`, showing what `crop.at` gives for each."""
    edge, side = ("left", "width") if crop.start.width < 1 else ("top", "height")
    share, clip = getattr(crop.start, side), take.clip
    edges = [getattr(crop.at(done), edge) for done in np.linspace(0, 1, 65).tolist()]
    # Enlarge all that the move sweeps and then crop, so that it moves by pixels of the output.
    near, swept = min(edges), max(edges) - min(edges) + share
    whole = getattr(picture, side)
    part = {edge: getattr(picture, edge) + near * whole, side: swept * whole}
    sizes = dict(zip(("width", "height"), size, strict=True))
    pixels = sizes[side] / share
    sizes[side] = max(even(pixels * swept), sizes[side])
    frames = to_display(
        frames, film, sizes["width"], sizes["height"], picture.model_copy(update=part)
    )
    start, middle, end = (
        round((getattr(box, edge) - near) * pixels, 2)
        for box in (crop.start, crop.middle, crop.end)
    )
    done = f"clip((n+{take.source_frame - clip.source_frame})/{max(clip.frames - 1, 1)},0,1)"
    pace, bend = 4 * middle - 3 * start - end, 2 * (start + end) - 4 * middle
    # The filter holds the place inside the frame, so the same one serves across and down.
    place = f"{start}+{done}*({pace:.2f}+{done}*({bend:.2f}))"
    return frames.filter("crop", *size, f"max({place},0)", f"max({place},0)", exact=1)
