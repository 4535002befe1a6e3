"""Writing files so that a failure leaves the earlier one whole."""

import errno
import glob
import hashlib
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import xxhash

from beat_trailer.errors import InputError
from beat_trailer.watchdog import watched

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
NEARLY_FULL_BYTES = 2**16


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden name beside `path` to write to. It takes the place of `path` on success.

    It is removed on a failure and on a kill. An `OSError` names `path`, and not the hidden file.
    """
    before, after = f".{path.stem[:100]}.", f".part{path.suffix}"
    _remove_orphans(path.parent, before, after)
    temporary = path.with_name(f"{before}{os.getpid()}{after}")
    with watched(temporary):
        try:
            with writing(path):
                yield temporary
            temporary.replace(path)
        except OSError as error:
            names = {Path(str(name)).absolute() for name in (error.filename, error.filename2)}
            if temporary.absolute() in names:
                raise OSError(error.errno, error.strerror, str(path)) from error
            raise
        finally:
            temporary.unlink(missing_ok=True)


def _remove_orphans(folder: Path, before: str, after: str) -> None:
    """Parts of the same file whose writer died with its watchdog, as in a power cut."""
    for part in folder.glob(f"{glob.escape(before)}*{glob.escape(after)}"):
        pid = part.name[len(before) : -len(after)]
        if re.fullmatch("[0-9]{1,9}", pid) and not psutil.pid_exists(int(pid)):
            with suppress(OSError):
                part.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk that is reported with no file's name into an `OSError` that names `path`."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        number = getattr(error, "errno", None)
        # numpy and SQLite report a short write with no number.
        if number is None and _is_full(path if path.is_dir() else path.parent, error):
            number = errno.ENOSPC
        if number not in NO_ROOM or getattr(error, "filename", None):
            raise
        raise OSError(number, os.strerror(number), str(path)) from error


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that goes even on a kill, and that a full disk's error names."""
    with tempfile.TemporaryDirectory() as name, watched(folder := Path(name)), writing(folder):
        yield folder


def _is_full(folder: Path, error: Exception) -> bool:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
        return True
    return folder.is_dir() and shutil.disk_usage(folder).free < NEARLY_FULL_BYTES


def check_writable(output: Path, inputs: Iterable[str]) -> None:
    """Refuse a place that cannot be written to, or that holds one of the inputs."""
    if not output.absolute().parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in.")
    if not os.access(output.absolute().parent, os.W_OK):
        raise InputError(f"The folder {output.parent} is read-only; write {output.name} elsewhere.")
    if output.is_dir():
        raise InputError(f"{output} is a folder; give a file name.")
    if output.exists() and any(Path(name).exists() and output.samefile(name) for name in inputs):
        raise InputError(f"{output} is an input of the cut; choose another name to write to.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def identity(path: str | Path) -> str:
    """A string that changes when the file does, found without reading it."""
    resolved = Path(path).resolve()
    stat = resolved.stat()
    return f"{resolved}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
