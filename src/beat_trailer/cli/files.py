"""`beat render` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import show
from beat_trailer.errors import InputError
from beat_trailer.messages.render import DELIVERABLES, HANDLES_S

FORMATS = (
    "Repeatable. Timelines: otio, fcp7, fcpxml, edl. Sound and captions: stems, srt, vtt. "
    "Video: mp4, prores, captioned, textless, vertical, square. Also: thumbnail, package. "
    "With --length, mp4 by default."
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
    source: Annotated[
        str | None, Argument(metavar="[RUN | CUT_FILE]", help="By default the last run.")
    ] = None,
    formats: Annotated[list[str] | None, Option("--format", "-f", help=FORMATS)] = None,
    output: Annotated[str | None, Option("--output", "-o", help="A folder, or one file.")] = None,
    lengths: Annotated[
        list[str] | None,
        Option("--length", "-l", help="Export cut-downs of these lengths instead: 30,15."),
    ] = None,
    captions: Annotated[bool, Option("--captions", help="Burn captions into videos.")] = False,
    start: Annotated[
        str | None, Option(metavar="TIMECODE", help="Where timelines start: 01:00:00:00.")
    ] = None,
    footage: Annotated[bool, Option(help="Whether a package holds the used footage.")] = True,
    handles: Annotated[
        float, Option(help="Spare seconds at each end of a package's clips.")
    ] = HANDLES_S,
    version: options.VersionNumber = None,
    loudness: options.Loudness = None,
    draft: options.Draft = False,
) -> None:
    """Write cut-downs, other shapes, thumbnails, timelines, stems, captions or a package."""
    if not (formats or lengths):
        raise InputError(f"Say what to export with -f: {', '.join(DELIVERABLES)}.")
    files = api.export(
        _listed(formats) or ["mp4"],
        source,
        output,
        version=version,
        loudness=loudness,
        lengths_s=options.times(_listed(lengths)),
        captions=captions,
        handles_s=handles if footage else None,
        start_timecode=start,
        draft=draft,
    )
    for path in files:
        show(str(path))


def _listed(given: list[str] | None) -> list[str]:
    return [word.strip().lower() for each in given or [] for word in each.split(",")]
