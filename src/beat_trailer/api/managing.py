"""Naming and removing runs. Nothing outside BEAT's store is ever removed."""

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
from beat_trailer.store.files import content_hash
from beat_trailer.store.labels import read_label, write_label
from beat_trailer.store.runs import OWN_FILE, Run
from beat_trailer.store.studio import StudioStore
from beat_trailer.tools.delivery.export.timeline import media_folder

TIMELINES = (".otio", ".xml", ".fcpxml", ".edl")


def rename(run: str, name: str, *, settings: Settings | None = None) -> RunDetails:
    """Give a run a name to be listed and found by; "" takes it away. Its id stays."""
    with stored_runs(settings) as store:
        write_label((stored := store.open(run)).path, name)
        return described(stored)


def removal(run: str, *, settings: Settings | None = None) -> Removal:
    """What `remove` would do, or its refusal. Nothing is changed."""
    with working(settings) as home, (stored := _open(home, run)).idle():
        return _plan(home, stored)[0]


def remove(run: str, *, settings: Settings | None = None) -> Removal:
    """Remove a run's versions, with its chat, exports and trailer in the studio's store, for good.

    Its film, track and other inputs stay, uploaded or not, as do a trailer that was delivered
    elsewhere and any file that the user edited. Raises `InputError` if the run is being worked on,
    or holds a file that another run is made from.
    """
    with working(settings) as home:
        with (stored := _open(home, run)).idle():
            plan, doomed = _plan(home, stored)
            for path in doomed:
                path.unlink(missing_ok=True)
        (stored.path / "lock").unlink(missing_ok=True)
        store = StudioStore.beside(home.runs.root)
        roots = {store.trailers, store.exports, home.runs.root}
        emptied = {up for path in doomed for up in path.parents if roots & set(up.parents)}
        for folder in sorted({*emptied, *stored.path.glob("*/")}, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        return plan


def give_up(run: str, number: int, *, settings: Settings | None = None) -> None:
    """Forget a request that made no version, and the run too if it was the only one."""
    with stored_runs(settings) as store, (stored := store.open(run)).idle():
        folder = stored.unfinished()
        if folder and folder.number == number and not folder.finished:
            stored.discard(folder)


def _open(home: Home, run: str) -> Run:
    """Never the last run by default, and never one that is a link to a folder of the user's."""
    stored = home.runs.open(run or "")
    if stored.path.is_symlink():
        raise InputError(
            f"Run {run} is a link to a folder outside the store; remove that yourself."
        )
    return stored


def _plan(home: Home, run: Run) -> tuple[Removal, list[Path]]:
    """The paths come in the order to delete them in: the run is unlisted first."""
    store, others = StudioStore.beside(home.runs.root), [r for r in home.runs.all() if r != run]
    taken = {path for other in others for path in _outputs(other)}
    stored, kept = _sorted_out(run)
    groups = [list(_files(store.exports / run.id))]
    for output in _outputs(run):
        if output.parent.resolve().parent != store.trailers.resolve() or output in taken:
            kept += [output] if output.is_file() and output not in [*stored, *kept] else []
        elif any(other.parent == output.parent for other in taken):
            own = (output, *map(output.with_suffix, BESIDE), media_folder(output))
            groups.append([file for path in own for file in _files(path)])
        else:
            groups.append(list(_files(output.parent)))
    for files in groups:
        theirs = _the_users(home, files)
        kept += theirs
        stored += [file for file in files if file not in theirs]
    inputs = run.inputs()
    kept += [path for path in stored if path.parent.resolve() / path.name in inputs]
    first = [*(folder.job_file for folder in run.folders()), run.path / "head.json"]
    doomed = [x for x in (*first, *stored, *store.chats.glob(f"{run.id}.*")) if x not in kept]
    real = {path.parent.resolve() / path.name for path in doomed}
    for other in others:
        for path in other.inputs():
            if path in real:
                raise InputError(
                    f"Run {other.id} is made from {path.name}, which would go with this run; "
                    "remove that run first."
                )
    size = sum(file.lstat().st_size for file in set(doomed) if file.is_file())
    return Removal(run=_described(run), size=size, kept=list(map(str, dict.fromkeys(kept)))), doomed


def _the_users(home: Home, files: list[Path]) -> list[Path]:
    """Those that BEAT did not write as they are, and the media of any timeline among them."""
    media = {file for file in files if file.parent.name.endswith("_media")}
    theirs = [file for file in files if file not in media and is_edited(home, file)]
    if any(file.suffix in TIMELINES for file in theirs):
        return [*theirs, *sorted(media)]
    return [*theirs, *(x for x in sorted(media) if not x.name.startswith(content_hash(x)[:8]))]


def _sorted_out(run: Run) -> tuple[list[Path], list[Path]]:
    """What BEAT stored in the run's folder, but its lock, and what someone else put there."""
    files = [path for path in _files(run.path) if path != run.path / "lock"]
    own = [path for path in files if OWN_FILE.fullmatch(path.relative_to(run.path).as_posix())]
    return own, [path for path in files if path not in own]


def _described(run: Run) -> RunDetails:
    """A damaged run can be removed too."""
    try:
        return described(run)
    except InputError:
        return RunDetails(
            run=run.id,
            film="",
            music="",
            versions=[],
            present=None,
            unfinished=False,
            name=read_label(run.path) or run.id,
            damaged=True,
        )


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
