"""The `beat` command: a thin shell over `beat_trailer.api`. Its Python names are private."""

import atexit
import gc
import io
import signal
import sys
from collections.abc import Callable

import typer

from beat_trailer.cli import (
    accept,
    arena,
    batch,
    bench,
    cache,
    conversation,
    facts,
    files,
    making,
    managing,
    mcp,
    records,
    serve,
    training,
)
from beat_trailer.cli.display import say, showing_progress
from beat_trailer.errors import BeatError

COMMANDS: dict[str, Callable[..., None]] = {
    "make": making.make,
    "revise": conversation.revise,
    "chat": conversation.chat,
    "undo": conversation.undo,
    "resume": conversation.resume,
    "runs": managing.runs,
    "rename": managing.rename,
    "remove": managing.remove,
    "trace": records.trace,
    "render": files.render,
    "export": files.export,
    "serve": serve.serve,
    "mcp": mcp.mcp,
    "batch": batch.batch,
    "shots": facts.shots,
    "bars": facts.bars,
    "doctor": facts.doctor,
    "accept": accept.accept,
    "cache": cache.cache,
    "train": training.train,
    "bench": bench.bench,
    "eval": arena.evaluate,
}


def main() -> None:
    # Unwinding stops FFmpeg and removes partial files, which the default action would not.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Python's last search for garbage would spend a second among the model libraries' objects.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with showing_progress():
            application()(prog_name="beat")
    except BeatError as error:
        say(str(error))
        sys.exit(1)


def application() -> typer.Typer:
    app = typer.Typer(
        help="Turn a film and a music track into a trailer, cut to the music.",
        callback=lambda: None,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name, command in COMMANDS.items():
        app.command(name)(command)
    return app
