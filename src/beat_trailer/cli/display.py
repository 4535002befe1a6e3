"""The terminal: results on standard output, and progress and notes on standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from beat_trailer.progress import Event, listening

if TYPE_CHECKING:
    from rich.progress import Progress

WORTH_A_LINE_S = 1.0


def show(text: str) -> None:
    print(_plain(text), flush=True)


def say(text: str) -> None:
    print(_plain(text), file=sys.stderr, flush=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars on a terminal. In a log, a line for each stage that took a while."""
    noted: set[str] = set()

    def listen(event: Event) -> None:
        if event.kind == "note":
            if event.text not in noted:
                say(event.text)
            noted.add(event.text)
        elif sys.stderr.isatty():
            _draw(event)
        elif event.kind == "end" and event.seconds >= WORTH_A_LINE_S:
            say(f"{event.text}: {event.seconds:.1f} s")
        if event.kind == "end" and event.text == "Writing the files":
            noted.clear()

    with listening(listen):
        try:
            yield
        finally:
            clear_progress()


def clear_progress() -> None:
    if _bars.cache_info().currsize:
        _bars().stop()
        _bars.cache_clear()


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bars = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    )
    bars.start()
    return bars


def _draw(event: Event) -> None:
    bars = _bars()
    task = next((task for task in bars.tasks if task.fields["stage"] == event.text), None)
    if event.kind == "start":
        bars.add_task("  " * len(bars.tasks) + event.text, total=None, stage=event.text)
    elif task and event.kind == "progress":
        bars.update(task.id, total=1, completed=event.share)
    elif task:
        bars.remove_task(task.id)
    if not bars.tasks:
        clear_progress()


def _plain(text: str) -> str:
    """Subtitles, file names and model replies must not be able to drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)
