"""Writing a cut's thumbnails."""

from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.progress import note
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import replacing
from beat_trailer.tools.delivery.render.sources import open_sources

COUNT = 4


def thumbnail_files(cut: Cut, first: Path) -> list[list[Path]]:
    """For each still, best first: its plain file, and its titled one if the cut has a title."""
    if not cut.clips:
        raise InputError("The cut has no clips to take a thumbnail from.")
    numbers = range(2, min(COUNT, len(cut.clips)) + 1)
    plain = [first, *(first.with_stem(f"{first.stem}-{number}") for number in numbers)]
    return [[x, x.with_stem(f"{x.stem}.titled")] if cut.title else [x] for x in plain]


def write_thumbnails(cut: Cut, first: Path, cache: Cache) -> None:
    # These bring in SciPy and the picture model, which most exports do without.
    from beat_trailer.tools.delivery.thumbnails.choosing import best_stills
    from beat_trailer.tools.delivery.thumbnails.composing import composed

    film, files = open_sources(cut, cache).film, thumbnail_files(cut, first)
    for still, paths in zip(best_stills(cut, film, len(files), cache), files, strict=True):
        for image, path in zip(composed(still, cut, film, cache), paths, strict=True):
            with replacing(path) as temporary:
                image.save(temporary, "JPEG", quality=92, subsampling=0)
    if not cut.title:
        note("The cut has no title, so the thumbnails have none.")
