"""`beat render` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import show

FORMATS = (
    "Repeatable. Timelines: otio, fcp7, fcpxml, edl. Sound and captions: stems, srt, vtt. "
    "Video: mp4, prores, captioned, textless, vertical, square."
)


def render(
    cut_file: Annotated[Path, Argument(help="The .json that beat make wrote, edited or not.")],
    output: options.Output = None,
    loudness: options.Loudness = None,
    draft: options.Draft = False,
) -> None:
    """Render a cut file again, with no model."""
    show(str(api.render(cut_file, output, draft=draft, loudness=loudness)))


def export(
    formats: Annotated[list[str], Option("--format", "-f", help=FORMATS)],
    source: Annotated[
        str | None, Argument(metavar="[RUN | CUT_FILE]", help="By default the last run.")
    ] = None,
    output: Annotated[str | None, Option("--output", "-o", help="A folder, or one file.")] = None,
    version: options.VersionNumber = None,
    loudness: options.Loudness = None,
) -> None:
    """Write timelines, stems, captions and other versions of a trailer."""
    kinds = [kind.strip().lower() for each in formats for kind in each.split(",")]
    for path in api.export(kinds, source, output, version=version, loudness=loudness):
        show(str(path))
