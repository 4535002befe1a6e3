"""The files that the studio may use: those under the folders it was given, and uploads."""

import os
import secrets
import shutil
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import anyio

from beat_trailer.errors import InputError
from beat_trailer.store.files import replacing

SUFFIXES = {
    "film": ".mp4,.m4v,.mov,.mkv,.webm,.mxf,.avi,.ts,.mts,.m2ts,.mpg,.mpeg,.wmv,.flv,.ogv",
    "music": ".wav,.aif,.aiff,.flac,.mp3,.m4a,.aac,.ogg,.oga,.opus,.caf,.wma",
    "subtitles": ".srt,.vtt,.ass,.ssa",
}
KINDS = {suffix: kind for kind, suffixes in SUFFIXES.items() for suffix in suffixes.split(",")}
MOST_ENTRIES = 20_000
"""A listing looks at no more names than this, in case a folder is a whole disk."""


@dataclass(frozen=True)
class Medium:
    path: Path
    name: str
    kind: str


@dataclass(frozen=True)
class Library:
    folders: list[Path]
    uploads: Path

    def listing(self) -> tuple[list[Medium], bool]:
        """The media, and whether the search for them was cut short."""
        entries = self._entries()
        media = {}
        for root, path in islice(entries, MOST_ENTRIES):
            with suppress(InputError):
                name = f"{path.name} (uploaded)" if root == self.uploads else path.relative_to(root)
                real = self.admit(str(path))
                media[real] = Medium(real, str(name), KINDS[real.suffix.lower()])
        return sorted(media.values(), key=lambda each: each.name.casefold()), any(entries)

    def admit(self, name: str) -> Path:
        """The real file behind `name`. Whether a file outside the folders exists is not told."""
        with suppress(OSError, ValueError, RuntimeError):
            if Path(name).suffix.lower() in KINDS:
                path = Path(name).resolve(strict=True)
                inside = any(path.is_relative_to(root.resolve()) for root in self._roots)
                # A name that is not valid text could not be sent to a page and back.
                if (
                    inside
                    and path.suffix.lower() in KINDS
                    and path.is_file()
                    and str(path).encode()
                ):
                    return path
        raise InputError(
            f"{Path(name).name!r} is not a film, track or subtitle file in the studio's folders; "
            "upload it, or start beat serve with its folder."
        )

    async def receive(self, name: str, size: int, chunks: AsyncIterator[bytes]) -> Path:
        """Store an upload piece by piece, under its own name in a folder of its own."""
        if name != Path(name).name or name.startswith(".") or not name.isprintable():
            raise InputError(f"{name!r} cannot be used as a file's name; rename the file.")
        if Path(name).suffix.lower() not in KINDS:
            raise InputError(
                f"{name} is not named as a film, a track or subtitles; choose another."
            )
        folder = self.uploads / secrets.token_hex(4)
        try:
            folder.mkdir(parents=True)
            if size > shutil.disk_usage(folder).free:
                raise InputError(
                    f"There is no room for a copy of {name}; start beat serve with its folder."
                )
            with replacing(folder / name) as partial:
                async with await anyio.open_file(partial, "wb") as file:
                    async for chunk in chunks:
                        await file.write(chunk)
        except OSError as error:
            raise InputError(
                f"{name} cannot be stored ({error.strerror}); start beat serve with its folder."
            ) from error
        finally:
            with suppress(OSError):
                folder.rmdir()
        return (folder / name).resolve()

    @property
    def _roots(self) -> list[Path]:
        return [self.uploads, *self.folders]

    def _entries(self) -> Iterator[tuple[Path, Path]]:
        """Shallow names come first. Hidden ones and links to folders are passed over."""
        waiting = deque((root, root) for root in self._roots)
        while waiting:
            root, folder = waiting.popleft()
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in (each for each in entries if not each.name.startswith(".")):
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append((root, Path(entry.path)))
                    yield root, Path(entry.path)
