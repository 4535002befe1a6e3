"""Naming and removing runs. Nothing outside BEAT's store is ever removed."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from beat_trailer.api.delivery import BESIDE, is_edited
from beat_trailer.api.finding import described
from beat_trailer.api.stores import stored_runs
from beat_trailer.api.working import Home, working
from beat_trailer.errors import InputError
from beat_trailer.messages.managing import Removal, RunDetails
from beat_trailer.settings import Settings
from beat_trailer.store.labels import read_label, write_label
from beat_trailer.store.runs import Run
from beat_trailer.store.studio import StudioStore
from beat_trailer.tools.delivery.export.timeline import media_folder

RUN_FILES = ("head.json", "attention.json", "checkpoints.sqlite", ".")
"""How the names of a run's own files begin, apart from its numbered folders."""


def rename(run: str, name: str, *, settings: Settings | None = None) -> RunDetails:
    """Give a run a name to be listed and found by; "" takes it away. Its id stays."""
    with stored_runs(settings) as store:
        write_label((stored := store.open(run)).path, name)
        return described(stored)


def removal(run: str, *, settings: Settings | None = None) -> Removal:
    """What `remove` would do, or its refusal. Nothing is changed."""
    with working(settings) as home, (stored := home.runs.open(run)).idle():
        return _plan(home, stored)[0]


def remove(run: str, *, settings: Settings | None = None) -> Removal:
    """Remove a run's versions, with its chat, exports and trailer in the studio's store, for good.

    Its film, track and other inputs stay, uploaded or not, as do a trailer that was delivered
    elsewhere and any file that the user edited. Raises `InputError` if the run is being worked on,
    or holds a file that another run is made from.
    """
    with working(settings) as home:
        with (stored := home.runs.open(run)).idle():
            plan, doomed = _plan(home, stored)
            for path in doomed:
                _delete(path)
        _delete(stored.path / "lock")
        if stored.path.is_symlink():
            stored.path.unlink()
        trailers = StudioStore.beside(home.runs.root).trailers
        for folder in {stored.path, *(p.parent for p in doomed if p.parent.parent == trailers)}:
            with suppress(OSError):
                folder.rmdir()
        return plan


def give_up(run: str, number: int, *, settings: Settings | None = None) -> None:
    """Forget a request that made no version, and the run too if it was the only one."""
    with stored_runs(settings) as store, (stored := store.open(run)).idle():
        folder = stored.unfinished()
        if folder and folder.number == number and not folder.finished:
            stored.discard(folder)


def _plan(home: Home, run: Run) -> tuple[Removal, list[Path]]:
    """The paths come in the order to delete them in: the run is unlisted first."""
    store, others = StudioStore.beside(home.runs.root), [r for r in home.runs.all() if r != run]
    taken = {path for other in others for path in _outputs(other)}
    doomed = [*(folder.job_file for folder in run.folders()), run.path / "head.json"]
    kept = []
    for output in _outputs(run):
        ours = output.resolve().parent.parent == store.trailers.resolve() and output not in taken
        for path in (output, *map(output.with_suffix, BESIDE)):
            if ours and not is_edited(home, path):
                doomed.append(path)
            elif path.is_file() and (ours or path == output or path.is_relative_to(run.path)):
                kept.append(path)
        doomed += [media_folder(output)] if ours else []
    doomed += _own_files(run, kept)
    doomed += [store.exports / run.id, *store.chats.glob(f"{run.id}.*")]
    for other in others:
        for path in other.inputs():
            if any(path.is_relative_to(each.resolve()) for each in doomed):
                raise InputError(
                    f"Run {other.id} is made from {path.name}, which would go with this run; "
                    "remove that run first."
                )
    files = {file for path in doomed for file in _files(path)}
    size = sum(file.lstat().st_size for file in files)
    return Removal(run=_described(run), size=size, kept=list(map(str, kept))), doomed


def _own_files(run: Run, kept: list[Path]) -> list[Path]:
    """What BEAT stored in the run's folder, but its lock. Anything else is added to `kept`."""
    own = []
    for path in sorted(run.path.iterdir()):
        if path.name.isdigit() or path.name.startswith(RUN_FILES):
            own.append(path)
        elif path.name != "lock" and path not in kept:
            kept.append(path)
    return own


def _described(run: Run) -> RunDetails:
    """A damaged run can be removed too."""
    try:
        return described(run)
    except InputError:
        unknown = {"film": "", "music": "", "versions": [], "present": None, "unfinished": False}
        name = read_label(run.path) or run.id
        return RunDetails.model_validate(unknown | {"run": run.id, "name": name, "damaged": True})


def _outputs(run: Run) -> list[Path]:
    """Every place that it has been delivered to."""
    places = []
    with suppress(InputError):
        places.append(run.head().output)
    for folder in run.folders():
        with suppress(InputError):
            places.append(folder.job().output)
    return [Path(place) for place in dict.fromkeys(places)]


def _files(path: Path) -> Iterator[Path]:
    if path.is_dir() and not path.is_symlink():
        yield from (each for each in path.rglob("*") if each.is_file())
    elif path.is_file():
        yield path


def _delete(path: Path) -> None:
    """A link is removed, and never followed."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
