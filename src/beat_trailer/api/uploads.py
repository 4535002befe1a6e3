"""The copies of films, tracks and other files that the studio was sent."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from beat_trailer.api.finding import described, has_words
from beat_trailer.api.library import KINDS
from beat_trailer.api.stores import stored_runs
from beat_trailer.errors import InputError
from beat_trailer.messages.cut import DEFAULT_STYLE
from beat_trailer.messages.managing import Upload
from beat_trailer.settings import Settings
from beat_trailer.store.labels import read_label, write_label
from beat_trailer.store.runs import Run, Runs
from beat_trailer.store.studio import StudioStore


def find_uploads(text: str = "", *, settings: Settings | None = None) -> list[Upload]:
    """Those that have every word of `text` in their name, file name or kind, newest first."""
    with stored_runs(settings) as runs:
        inputs = {run: run.inputs() for run in runs.all()}
        found = [_upload(file, _users(file, inputs)) for file in _files(runs).values()]
    return [each for each in found if has_words(text, [each.name, Path(each.path).name, each.kind])]


def rename_upload(key: str, name: str, *, settings: Settings | None = None) -> None:
    """Give it a name to be listed by; "" takes that away. The file keeps its own, for its runs."""
    with stored_runs(settings) as runs:
        write_label(_file(runs, key).parent, name)


def remove_upload(
    key: str, *, even_if_needed: bool = False, settings: Settings | None = None
) -> None:
    """Raises `InputError`, naming the runs, if any is made from it and that was not allowed for.

    One that a run is being worked on with is never removed.
    """
    with stored_runs(settings) as runs, ExitStack() as locks:
        file = _file(runs, key)
        users = _users(file, {run: run.inputs() for run in runs.all()})
        if users and not even_if_needed:
            upload = _upload(file, users)
            raise InputError(
                f"{upload.name} is still needed by {', '.join(upload.needed_by)}; "
                "without it they can be watched, but not changed or exported."
            )
        for run in users:
            locks.enter_context(run.idle())
        file.unlink()
        write_label(file.parent, "")
        with suppress(OSError):
            file.parent.rmdir()


def check_upload(path: Path, kind: str) -> None:
    """Raise `InputError` unless the file can be read as this kind."""
    from beat_trailer.tools.analysis.dialogue.subtitles import read_subtitles
    from beat_trailer.tools.delivery.cards.draw import read_image
    from beat_trailer.tools.delivery.cards.fonts import check_text
    from beat_trailer.tools.media.probe import probe_film, probe_sound

    readers: dict[str, Callable[[Path], object]] = {
        "film": probe_film,
        "music": probe_sound,
        "subtitles": read_subtitles,
        "logo": read_image,
        "font": lambda font: check_text([], DEFAULT_STYLE, font),
    }
    readers[kind](path)


def _files(runs: Runs) -> dict[str, Path]:
    """By key, newest first. A folder that is a link is the user's, and no upload."""
    files = [
        file
        for file in StudioStore.beside(runs.root).uploads.glob("*/[!.]*")
        if file.suffix.lower() in KINDS and file.is_file() and not file.parent.is_symlink()
    ]
    files.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
    return {file.parent.name: file for file in files}


def _file(runs: Runs, key: str) -> Path:
    if file := _files(runs).get(key):
        return file
    raise InputError("There is no such upload; it may have been removed already.")


def _users(file: Path, inputs: dict[Run, list[Path]]) -> list[Run]:
    return [run for run, paths in inputs.items() if file.resolve() in paths]


def _upload(file: Path, users: list[Run]) -> Upload:
    return Upload(
        key=file.parent.name,
        path=str(file.resolve()),
        name=read_label(file.parent) or file.name,
        kind=KINDS[file.suffix.lower()],
        size=file.stat().st_size,
        needed_by=[_heading(run) for run in users],
    )


def _heading(run: Run) -> str:
    try:
        details = described(run)
    except InputError:
        return run.id
    return f"{details.heading} ({details.mark})"
