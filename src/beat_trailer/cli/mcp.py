"""`beat mcp`."""

import asyncio
import signal
from pathlib import Path
from typing import Annotated

from typer import Argument

from beat_trailer.cli import options
from beat_trailer.cli.display import say
from beat_trailer.errors import InputError


def mcp(
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="[FOLDER]...", help="Where the films and music are; by default here."),
    ] = None,
    assignments: options.Assignments = None,
) -> None:
    """Make and direct trailers from an assistant, over MCP on standard input and output."""
    from beat_trailer.mcp.server import Service
    from beat_trailer.mcp.session import Session

    # Some clients start their servers there, and the user would not know what they had offered.
    if not folders and (here := Path.cwd()) == here.parent:
        raise InputError("This is the root of the disk; give the folders that hold the media.")
    places = [folder.expanduser() for folder in folders or [Path.cwd()]]
    session = Session(places, options.settings_from(None, None, assignments))
    # Unwinding would wait for standard input. The watchdog stops FFmpeg and removes part files.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    asyncio.run(Service(session).serve())
    if changes := session.unrendered():
        say(f"These changes to run {session.opened.run} were never rendered:\n{changes}")
