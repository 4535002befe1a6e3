"""`beat runs`, `rename` and `remove`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from beat_trailer import api
from beat_trailer.cli.display import say, show
from beat_trailer.errors import InputError
from beat_trailer.messages.managing import RunDetails

Run = Annotated[str, Argument(metavar="RUN", help="Its id, as beat runs lists it.")]


def runs(
    words: Annotated[
        list[str] | None,
        Argument(metavar="[WORD]...", help="To look for in names, titles, files and requests."),
    ] = None,
) -> None:
    """List the stored runs, latest first."""
    for run in api.find_runs(" ".join(words or [])):
        show(_line(run))


def rename(run: Run, name: Annotated[str, Argument(help='"" takes the name away.')]) -> None:
    """Give a run a name to list and find it by."""
    show(_line(api.rename(run, name)))


def remove(run: Run, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False) -> None:
    """Remove a run and its versions. Your own files and delivered trailers stay."""
    if not yes:
        plan = api.removal(run)
        if not sys.stdin.isatty():
            raise InputError(f"There is no terminal to ask at; to remove run {run}, add --yes.")
        say(_line(plan.run))
        typer.confirm(f"Remove it ({plan.size / 1e6:.1f} MB) for good?", abort=True, err=True)
    done = api.remove(run)
    show(f"Removed run {run}, and freed {done.size / 1e6:.1f} MB.")
    for path in done.kept:
        show(f"Kept {path}")


def _line(run: RunDetails) -> str:
    if not run.film:
        return f"{run.run}  damaged"
    state = f"version {run.present} of {len(run.versions)}" if run.present else "no version"
    state += ", unfinished" * run.unfinished + ", damaged" * run.damaged
    name = f'  "{run.name}"' if run.name else ""
    return f"{run.run}  {Path(run.film).name} + {Path(run.music).name}: {state}{name}"
