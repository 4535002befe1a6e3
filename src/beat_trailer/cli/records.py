"""`beat trace`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import show
from beat_trailer.cli.trace_text import trace_lines
from beat_trailer.errors import InputError


def trace(
    run: options.RunId = None,
    version: options.VersionNumber = None,
    as_json: options.AsJson = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write one self-contained page, with thumbnails.")
    ] = None,
) -> None:
    """Show what each agent did, and why each shot is there."""
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The page's name must end in .html, unlike {html.name}.")
    if html and as_json:
        raise InputError("Give --json or --html, not both.")
    found = api.trace(run, version)
    if html:
        from beat_trailer.web.trace_page import write_trace_page

        write_trace_page(found, html)
        show(str(html))
    else:
        show(found.model_dump_json() if as_json else "\n".join(trace_lines(found)))
