"""`beat accept`."""

from typing import Annotated

import typer

from beat_trailer.cli.display import show
from beat_trailer.errors import InputError
from beat_trailer.settings.sources import folders_file


def accept(yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Trust the working folder's beat.toml, as it is now, with your films and your key."""
    if not (file := folders_file()):
        raise InputError("This folder has no beat.toml that needs accepting.")
    show(f"{file.origin} sets:")
    for name, value in file.values.items():
        show(f"  {ascii(name)[1:-1]} = {'(hidden)' if name.endswith('api_key') else ascii(value)}")
    if not yes:
        question = "May the models that it names have your films' dialogue, pictures and your key?"
        typer.confirm(question, abort=True, err=True)
    file.accept()
    show("It is accepted until it changes or moves.")
