"""Results that can be computed again, kept as one folder each."""

import os
import re
import shutil
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import xxhash
from filelock import FileLock, Timeout

from beat_trailer.errors import BeatError
from beat_trailer.messages.base import Message
from beat_trailer.progress import note
from beat_trailer.store.files import content_hash, identity, writing

if TYPE_CHECKING:
    import numpy as np

Kept = TypeVar("Kept", bound=Message)
Array = TypeVar("Array", bound="np.ndarray")

SEAL = "seal"
OWN_NAME = re.compile(
    r"[0-9a-f]{32}(\.lock)?|version-\d+\.sqlite.*|[0-9a-f]{8}(-[0-9a-f]{4,12}){4}"
)
"""Entries, their locks, feature vectors and graph threads. `BEAT_HOME` may hold other things."""


@dataclass(frozen=True)
class Cache:
    root: Path

    def entry(self, kind: str, key: object, build: Callable[[Path], object]) -> Path:
        """The folder for `key`, which `build` fills first if it is missing or damaged.

        `repr(key)` must name everything that the result depends on, a format version included.
        A second process that asks for the same entry waits for the first and shares its result.
        """
        folder = self.root / kind / xxhash.xxh3_128_hexdigest(repr(key).encode())
        # The seal is written last, so a whole entry needs no lock, which costs more than its check.
        if _is_whole(folder):
            return folder
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if _is_whole(folder):
                return folder
            if (seal := folder / SEAL).exists():
                note(f"A damaged entry of the {kind} cache is being made again.")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                with writing(folder):
                    build(folder)
                    seal.write_bytes(_seal_of(folder))
            except OSError:
                # On a full disk, half an entry would keep the room that it took.
                shutil.rmtree(folder, ignore_errors=True)
                raise
        return folder

    def message(self, kind: str, key: object, form: type[Kept], make: Callable[[], Kept]) -> Kept:
        """An entry that is one message."""

        def build(folder: Path) -> None:
            (folder / f"{kind}.json").write_text(make().model_dump_json(), encoding="utf-8")

        return form.model_validate_json(
            (self.entry(kind, key, build) / f"{kind}.json").read_bytes()
        )

    def array(self, kind: str, key: object, make: Callable[[], "Array"]) -> "Array":
        """An entry that is one NumPy array."""
        import numpy as np

        name = f"{kind}.npy"
        folder = self.entry(kind, key, lambda folder: np.save(folder / name, make()))
        return cast("Array", np.load(folder / name))

    def digest(self, path: str | Path) -> str:
        """A hash of the file's whole content, read only once while the file stays unchanged."""

        def build(folder: Path) -> None:
            (folder / "digest").write_text(content_hash(Path(path)))

        return (self.entry("digest", identity(path), build) / "digest").read_text()

    def sizes(self) -> dict[str, int]:
        sizes = Counter[str]()
        for entry in self._entries():
            sizes[entry.parent.name] += _size(entry)
        return dict(sizes)

    def clear(self, unused_s: float = 0) -> int:
        """Remove the entries that have not been used for this long, and return their size."""
        before, freed = time.time() - unused_s, 0
        for entry in self._entries():
            if (entry / SEAL if (entry / SEAL).exists() else entry).stat().st_mtime <= before:
                freed += _size(entry)
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        return freed

    @contextmanager
    def held(self, alone: bool = False) -> Iterator[None]:
        """Any number of jobs may hold the cache together. Clearing it needs it `alone`."""
        # It holds stills of the whole film.
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(self.root / "door.lock"):
            if alone:
                for path in self.root.glob("job-*.lock"):
                    try:
                        with FileLock(path, timeout=0):
                            pass
                    except Timeout:
                        raise BeatError(
                            "BEAT is at work on this cache; free it afterwards."
                        ) from None
                    path.unlink(missing_ok=True)
                yield
                return
            job = FileLock(self.root / f"job-{uuid.uuid4().hex}.lock")
            job.acquire()
        try:
            yield
        finally:
            job.release()
            Path(job.lock_file).unlink(missing_ok=True)

    def _entries(self) -> list[Path]:
        return [path for path in self.root.glob("*/*") if OWN_NAME.fullmatch(path.name)]


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def _is_whole(folder: Path) -> bool:
    """If it is, it counts as used now."""
    with suppress(FileNotFoundError):
        if (folder / SEAL).read_bytes() == _seal_of(folder):
            os.utime(folder / SEAL)
            return True
    return False


def _seal_of(folder: Path) -> bytes:
    files = sorted(path for path in folder.iterdir() if path.name != SEAL)
    return "".join(f"{content_hash(path)} {path.name}\n" for path in files).encode()
