"""The files that a server's users may name: those under the folders it was given, and uploads."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.settings import Settings
from beat_trailer.store.labels import read_label
from beat_trailer.store.studio import StudioStore

SUFFIXES = {
    "film": ".mp4,.m4v,.mov,.mkv,.webm,.mxf,.avi,.ts,.mts,.m2ts,.mpg,.mpeg,.wmv,.flv,.ogv",
    "music": ".wav,.aif,.aiff,.flac,.mp3,.m4a,.aac,.ogg,.oga,.opus,.caf,.wma",
    "subtitles": ".srt,.vtt,.ass,.ssa",
    "logo": ".png,.jpg,.jpeg,.webp,.tif,.tiff",
    "font": ".ttf,.otf,.ttc",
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
    advice: str = "upload it, or start beat serve with its folder"
    """What to do about a file that may not be named."""

    @classmethod
    def of(cls, folders: Sequence[Path], settings: Settings) -> "Library":
        for folder in folders:
            if not folder.is_dir():
                raise InputError(f"{folder} is not a folder; give the folders that hold the media.")
        uploads = StudioStore.beside(settings.runs_dir).uploads
        return cls([folder.resolve() for folder in folders], uploads)

    def listing(self) -> tuple[list[Medium], bool]:
        """The media, and whether the search for them was cut short."""
        entries = self._entries()
        media = {}
        for root, path in islice(entries, MOST_ENTRIES):
            with suppress(InputError):
                real, name = self.admit(str(path)), str(path.relative_to(root))
                if root == self.uploads:
                    name = f"{read_label(path.parent) or path.name} (uploaded)"
                media[real] = Medium(real, name, KINDS[real.suffix.lower()])
        return sorted(media.values(), key=lambda each: each.name.casefold()), any(entries)

    def admit(self, name: str) -> Path:
        """The real file behind `name`. Whether a file outside the folders exists is not told."""
        with suppress(OSError, ValueError, RuntimeError):
            if Path(name).suffix.lower() in KINDS:
                path = Path(name).resolve(strict=True)
                # A name that is not valid text could not be sent to a page and back.
                if (
                    self.holds(path)
                    and path.suffix.lower() in KINDS
                    and path.is_file()
                    and str(path).encode()
                ):
                    return path
        raise InputError(
            f"{Path(name).name!r} is not a film, track, subtitle file, logo or font in the folders "
            f"that may be used; {self.advice}."
        )

    def holds(self, path: Path) -> bool:
        """Whether `path`, which need not exist, is in the folders once its links are followed."""
        return any(path.resolve().is_relative_to(root.resolve()) for root in self._roots)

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
