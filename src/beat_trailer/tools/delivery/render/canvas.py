"""The size of the trailer's frame."""

from beat_trailer.messages.media import Box, Film
from beat_trailer.messages.render import RenderOptions
from beat_trailer.tools.delivery.cards.design import Size

MAX_WIDTH = 1920
DRAFT_SIDE = 640


def frame_size(
    film: Film, picture: Box, options: RenderOptions, max_width: int = MAX_WIDTH
) -> Size:
    width, height = film.width * picture.width, film.height * picture.height
    if options.shape != "wide":
        # Phone platforms expect these sizes, and cards stay sharp even where the film is not.
        width = 1080 if min(width, height) >= 720 else 720
        height = width * 16 / 9 if options.shape == "vertical" else width
    scale = min(1.0, DRAFT_SIDE / max(width, height) if options.draft else max_width / width)
    return even(width * scale), even(height * scale)


def even(pixels: float) -> int:
    """4:2:0 pictures have even sides."""
    return max(2, round(pixels) // 2 * 2)


def fitted(film: Film, picture: Box, longer_side: int) -> Size:
    """The picture's own shape at this size."""
    width, height = film.width * picture.width, film.height * picture.height
    scale = longer_side / max(width, height)
    return even(width * scale), even(height * scale)
