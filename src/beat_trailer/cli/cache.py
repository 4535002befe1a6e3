"""`beat cache`."""

from typing import Annotated

from typer import Option

from beat_trailer import api
from beat_trailer.cli.display import show
from beat_trailer.settings import load_settings


def cache(
    clear: Annotated[bool, Option("--clear", help="Free it. Runs and versions are kept.")] = False,
    older_than: Annotated[
        float | None, Option(min=0, metavar="DAYS", help="Free only what is unused for this long.")
    ] = None,
) -> None:
    """Show the analysis cache's size, or free it."""
    if clear or older_than is not None:
        show(f"Freed {api.clear_cache(older_than or 0) / 1e6:.1f} MB.")
    sizes = api.cache_sizes()
    for kind, size in sorted(sizes.items(), key=lambda item: -item[1]):
        show(f"{size / 1e6:9.1f} MB  {kind}")
    show(f"{sum(sizes.values()) / 1e6:9.1f} MB  in {load_settings().cache_dir}")
