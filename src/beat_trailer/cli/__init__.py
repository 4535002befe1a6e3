"""The `beat` command: a thin shell over `beat_trailer.api`. Its Python names are private."""

import atexit
import gc
import io
import signal
import sys
from importlib import import_module

import typer

from beat_trailer.cli.deferring import defer
from beat_trailer.cli.display import say, showing_progress
from beat_trailer.errors import BeatError

COMMANDS = {
    "make": "making.make",
    "revise": "conversation.revise",
    "chat": "conversation.chat",
    "undo": "conversation.undo",
    "resume": "conversation.resume",
    "runs": "managing.runs",
    "rename": "managing.rename",
    "remove": "managing.remove",
    "trace": "records.trace",
    "render": "files.render",
    "export": "files.export",
    "serve": "serve.serve",
    "mcp": "mcp.mcp",
    "batch": "batch.batch",
    "shots": "facts.shots",
    "bars": "facts.bars",
    "doctor": "facts.doctor",
    "accept": "accept.accept",
    "cache": "cache.cache",
    "train": "training.train",
    "bench": "bench.bench",
    "eval": "arena.evaluate",
}
"""Each one's module and function. Only the module of the command that is run is imported."""
WITH_AGENTS = ("make", "revise", "chat", "resume")
CLOUD_CLIENTS = ("langsmith.types", "langgraph_sdk")
"""LangGraph takes one type from each, and the rest of them would be half of its import."""


def main() -> None:
    # Unwinding stops FFmpeg and removes partial files, which the default action would not.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Python's last search for garbage would spend a second among the model libraries' objects.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with showing_progress():
            _loaded(sys.argv[1:])(prog_name="beat")
    except BeatError as error:
        say(str(error))
        sys.exit(1)


def _loaded(arguments: list[str]) -> typer.Typer:
    """Imports leave no garbage, and searching their objects for it took a fifth of their time."""
    gc.disable()
    for package in CLOUD_CLIENTS:
        defer(package)
    command = arguments[0] if arguments else None
    app = application(command)
    if command in WITH_AGENTS and "--help" not in arguments:
        import_module("beat_trailer.graph.driver")
    gc.freeze()
    # Later imports would set off several searches of every object, a tenth of a second each.
    gc.set_threshold(*gc.get_threshold()[:2], 200)
    gc.enable()
    return app


def application(only: str | None = None) -> typer.Typer:
    """With every command, unless `only` names one."""
    app = typer.Typer(
        help="Turn a film and a music track into a trailer, cut to the music.",
        callback=lambda: None,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in [only] if only in COMMANDS else COMMANDS:
        module, function = COMMANDS[name].split(".")
        app.command(name)(getattr(import_module(f"{__name__}.{module}"), function))
    return app
