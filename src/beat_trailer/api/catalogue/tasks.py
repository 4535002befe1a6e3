"""From rows to tasks that can run anywhere, in any order, without touching each other's files."""

import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from beat_trailer.api.delivery import BESIDE
from beat_trailer.errors import InputError
from beat_trailer.messages.batch import INPUTS, Outcome, Row, Status
from beat_trailer.settings import Settings
from beat_trailer.training.recipe import Recipe

DEFAULT_FOLDER = "trailers"
ATTEMPTS = 2
"""A row that two workers die on is taken to be the cause."""


@dataclass(frozen=True)
class Task:
    line: int
    row: Row
    """With absolute paths."""
    settings: Settings
    recipe: Recipe | None
    """Of the training features to extract, in place of a trailer."""

    def inputs(self) -> list[str]:
        names = ("film", "official_trailer") if self.recipe else INPUTS
        return [path for name in names if (path := getattr(self.row, name))]

    def outcome(self, status: Status, **fields: Any) -> Outcome:
        output = None if self.recipe else self.row.output
        return Outcome(line=self.line, film=self.row.film, output=output, status=status, **fields)

    def lost(self) -> Outcome:
        error = f"Its worker died {ATTEMPTS} times, as when a film needs more memory than there is."
        return self.outcome("failed", error=error, attempts=ATTEMPTS)


def located(row: Row, folder: Path) -> Row:
    """Relative paths are from `folder`. By default a trailer is named after its inputs."""
    paths = {name: getattr(row, name) for name in (*INPUTS, "official_trailer", "output")}
    if row.music and not row.output:
        paths["output"] = f"{DEFAULT_FOLDER}/{Path(row.film).stem}-{Path(row.music).stem}.mp4"
    return row.model_copy(
        update={
            # Unlike pathlib's, this leaves a name such as "~draft.mp4" alone.
            name: str(folder / os.path.expanduser(path)) if path else None  # noqa: PTH111
            for name, path in paths.items()
        }
    )


def check_tasks(tasks: list[Task], manifest: Path, report: Path) -> None:
    """Refuse a batch in which a file would be written twice, or both read and written."""
    taken = {_place(manifest): "the manifest"}
    for task in tasks:
        for name in filter(None, (*task.inputs(), task.row.official_trailer)):
            taken.setdefault(_place(name), f"an input of line {task.line}")
    if holder := taken.get(_place(report)):
        raise InputError(f"The report cannot go to {report}, which is {holder}.")
    taken[_place(report)] = "the report"
    for task in (task for task in tasks if not task.recipe):
        where = f"In {manifest}, line {task.line}"
        if not task.row.music or not task.row.output:
            raise InputError(f"{where}: no music is named.")
        if (output := Path(task.row.output)).suffix.lower() != ".mp4":
            raise InputError(f"{where}: the output must end in .mp4, unlike {output.name}.")
        for path in (output, *map(output.with_suffix, BESIDE)):
            if holder := taken.get(_place(path)):
                raise InputError(f"{where}: {path} is also {holder}; give the row another output.")
            taken[_place(path)] = f"an output of line {task.line}"


def _place(path: str | Path) -> str:
    """The same for two names that are one file on some disk, as on Windows or macOS."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()
