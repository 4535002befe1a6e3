"""Putting a stored version where the user asked for it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from beat_trailer.api.result import Result
from beat_trailer.api.working import Home, Place, absolute
from beat_trailer.errors import InputError
from beat_trailer.progress import note, stage
from beat_trailer.store.cut_file import write_cut
from beat_trailer.store.files import check_writable, content_hash, replacing
from beat_trailer.store.runs import Run, VersionFolder
from beat_trailer.tools.delivery.export.otio import write_otio

BESIDE = (".otio", ".json")


def names_folder(output: Place) -> bool:
    """Whether it is a folder, or is written as one. A `Path` has lost any slash at its end."""
    return str(output).endswith(("/", os.sep)) or Path(absolute(output)).is_dir()


def made_folder(output: Place) -> Path:
    folder = Path(absolute(output))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The folder {folder} cannot be made ({error.strerror}); give another."
        ) from error
    return folder


def trailer_path(output: Place, name: str = "trailer.mp4") -> str:
    """`output` itself, or `name` inside it if it names a folder, which is then made."""
    return str(made_folder(output) / name) if names_folder(output) else absolute(output)


def check_destination(output: Path, inputs: list[str]) -> None:
    if output.suffix.lower() != ".mp4":
        raise InputError(
            f"The trailer is an MP4, so its name must end in .mp4, unlike {output.name}."
        )
    for path in (output, *map(output.with_suffix, BESIDE)):
        check_writable(path, inputs)


def deliver(home: Home, run: Run, folder: VersionFolder, output: Path) -> Result:
    """Write the trailer, its timeline and its cut file, and make this the run's present version."""
    version = run.version(folder.number)
    result = Result(run.id, version.cut, version, output)
    check_destination(output, version.brief.files())
    with (
        stage("Writing the files"),
        keeping_edits(home, result.timeline),
        replacing(output) as video,
    ):
        shutil.copyfile(folder.video, video)
        with replacing(result.cut_file) as cut_file:
            write_cut(version.cut, cut_file)
            for temporary, path in ((video, output), (cut_file, result.cut_file)):
                _receipt(home, temporary).touch()
                _keep_if_edited(home, path)
            write_otio(version.cut, result.timeline, home.cache)
    run.move_head(folder, output)
    return result


def is_edited(home: Home, path: Path) -> bool:
    """Whether the file holds something that BEAT did not write, and so could not write again."""
    return path.is_file() and path.stat().st_size > 0 and not _receipt(home, path).exists()


@contextmanager
def keeping_edits(home: Home, path: Path) -> Iterator[None]:
    """For writing over `path`: what the user had there is copied aside first."""
    _keep_if_edited(home, path)
    yield
    _receipt(home, path).touch()


def edited_cut(home: Home, run: Run) -> Path | None:
    """The run's cut file, if it was changed since this run was the last to write it."""
    output = run.head().output
    if not is_edited(home, path := Path(output).with_suffix(".json")):
        return None
    for other in home.runs.all():
        with suppress(InputError):
            if other.head().output == output:
                return path if other == run else None
    return None


def _keep_if_edited(home: Home, path: Path) -> None:
    if is_edited(home, path):
        names = (path.with_suffix(f".edited-{number}{path.suffix}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        with replacing(kept) as temporary:
            shutil.copy(path, temporary)
        note(f"{path.name} was not as BEAT wrote it, so it is kept as {kept.name}.")


def vouch_for(home: Home, hashes: list[str]) -> None:
    """Files with these hashes were written by BEAT, on another machine perhaps."""
    for digest in hashes:
        (_receipts(home) / digest).touch()


def _receipt(home: Home, path: Path) -> Path:
    return _receipts(home) / content_hash(path)


def _receipts(home: Home) -> Path:
    folder = home.runs.root / ".written"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
