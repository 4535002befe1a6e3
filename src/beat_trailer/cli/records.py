"""`beat trace`."""

import json
import re
from pathlib import Path
from typing import Annotated

from typer import Option

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import say, show, showing_progress
from beat_trailer.cli.trace_text import reason_lines, trace_lines
from beat_trailer.errors import BeatError, InputError
from beat_trailer.messages.run import Trace
from beat_trailer.messages.shot_reason import ShotReason
from beat_trailer.tools.times import seconds

NUMBER = r"-?[0-9]{1,9}"


def trace(
    run: options.RunId = None,
    version: options.VersionNumber = None,
    as_json: options.AsJson = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write one self-contained page, with thumbnails.")
    ] = None,
    shots: Annotated[
        list[str] | None,
        Option(
            "--shot",
            metavar="N|M:SS|all",
            help="Only say why this shot is there or not: its number, or a time of the film.",
        ),
    ] = None,
) -> None:
    """Show what each agent did, and why each shot is there or not."""
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The page's name must end in .html, unlike {html.name}.")
    if html and as_json:
        raise InputError("Give --json or --html, not both.")
    if html and shots:
        raise InputError("Give --shot or --html, not both; the page has every shot.")
    if shots:
        _why_not(run, version, shots, as_json)
        return
    found = api.trace(run, version)
    if html:
        from beat_trailer.web.trace_page import write_trace_page

        write_trace_page(found, html)
        show(str(html))
    else:
        show(found.model_dump_json() if as_json else "\n".join(trace_lines(found, _reasons(found))))


def _why_not(run: str | None, version: int | None, shots: list[str], as_json: bool) -> None:
    shots = [] if "all" in shots else shots
    numbers = [int(each) for each in shots if re.fullmatch(NUMBER, each)]
    at_s = [seconds(each) for each in shots if not re.fullmatch(NUMBER, each)]
    with showing_progress():
        reasons = api.why_not(run, version, shots=numbers, at_s=at_s)
    if as_json:
        show(json.dumps([each.model_dump() for each in reasons]))
    else:
        show("\n".join(line for each in reasons for line in reason_lines(each)))


def _reasons(found: Trace) -> list[ShotReason]:
    """For every shot, or none if that would take the film's analysis again."""
    try:
        return api.why_not(found.run, found.number, analyse=False) if found.version else []
    except BeatError as error:
        say(f"Only excluded shots have a reason here; --shot all works out the rest. {error}")
        return []
