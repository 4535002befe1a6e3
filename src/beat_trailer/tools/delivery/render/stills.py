"""Single frames of the film, as the trailer shows them."""

from collections.abc import Sequence

from PIL import Image

from beat_trailer.messages.media import Box, Film
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.render.sources import past_the_end
from beat_trailer.tools.media.picture import film_frames, only_frames, to_display
from beat_trailer.tools.media.process import run


def read_stills(film: Film, picture: Box, numbers: Sequence[int], size: Size) -> list[Image.Image]:
    """An image for each frame number. They are decoded in one pass, so they should lie close."""
    wanted = sorted(set(numbers))
    frames = film_frames(film, wanted[0], wanted[-1] - wanted[0] + 1, threads=2)
    chosen = only_frames(frames, [number - wanted[0] for number in wanted])
    shown = to_display(chosen, film, *size, picture).filter("scale", in_color_matrix="bt709")
    raw = run(shown.output("pipe:", format="rawvideo", pix_fmt="rgb24", fps_mode="passthrough"))
    step = 3 * size[0] * size[1]
    if len(raw) < step * len(wanted):
        raise past_the_end(f"The clip that shows frame {wanted[0]}", film.path)
    images = {n: Image.frombytes("RGB", size, raw[step * i :][:step]) for i, n in enumerate(wanted)}
    return [images[number] for number in numbers]
