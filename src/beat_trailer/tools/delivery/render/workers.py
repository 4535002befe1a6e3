"""How many clips of a film are worked on at once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import psutil

from beat_trailer.messages.cut import Clip
from beat_trailer.messages.media import Film
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.threads import cores, one_blas_thread, side_by_side

MAX_WORKERS = 6
HD_PIXELS = 2048 * 1080
FFMPEG_BYTES, DECODED_BYTES, ENCODED_BYTES = 40_000_000, 32, 80
"""What a worker holds: by itself, for each pixel of a 10-bit film, and for each of the trailer."""
WORKERS_BYTES, CORE_BYTES = 850_000_000, 550_000_000

Found = TypeVar("Found")


def workers_for(film: Film, size: Size) -> int:
    """As many as keep the cores busy and fit in memory. Only a film over HD gets more of that on a
    machine with more cores."""
    pixels = film.width * film.height
    each = FFMPEG_BYTES + DECODED_BYTES * pixels + ENCODED_BYTES * size[0] * size[1]
    allowed = WORKERS_BYTES if pixels <= HD_PIXELS else max(WORKERS_BYTES, CORE_BYTES * cores())
    fitting = min(allowed, psutil.virtual_memory().available // 2) // each
    return min(cores() + 1, MAX_WORKERS, max(fitting, 1))


@contextmanager
def looking_at(
    film: Film, clips: Iterable[Clip], look: Callable[[Clip], Found]
) -> Iterator[Iterator[Found]]:
    """What `look` finds in each clip, in order. One is decoded while a model sees another."""
    with one_blas_thread(), side_by_side(workers_for(film, (0, 0))) as submit:
        jobs = [submit(look, clip) for clip in clips]
        yield (job.result() for job in jobs)
