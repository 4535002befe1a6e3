"""Where an assistant may read and write: in the server's folders, and in BEAT's own store."""

import os
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from beat_trailer.api.library import KINDS, Library
from beat_trailer.errors import InputError
from beat_trailer.messages.run import RunSummary
from beat_trailer.settings import Settings
from beat_trailer.store.studio import StudioStore

ADVICE = "the user can add its folder to the arguments of beat mcp"


@dataclass(frozen=True)
class Places:
    library: Library
    store: StudioStore

    @classmethod
    def of(cls, folders: Sequence[Path], settings: Settings) -> "Places":
        library = replace(Library.of(folders, settings), advice=ADVICE)
        return cls(library, StudioStore.beside(settings.runs_dir))

    def medium(self, name: str, kind: str) -> Path:
        """The real file. A film cannot pass for music, since any part of that may be played."""
        path = self.library.admit(str(self._whole(name)))
        if (found := KINDS[path.suffix.lower()]) != kind:
            raise InputError(f"{path.name!r} is listed as {found}, and cannot be the {kind}.")
        return path

    def holds_run(self, run: RunSummary) -> bool:
        return all(self.library.holds(Path(each)) for each in (run.film, run.music))

    def new_trailer(self, film: str | Path) -> Path:
        return self.store.trailer(uuid.uuid4().hex[:16], film)

    def trailer(self, present: Path, film: str) -> Path:
        """Where a run's next version goes: where the last did, if that is within the limits."""
        ours = present.resolve().is_relative_to(self.store.trailers.resolve())
        usable = (ours or self.library.holds(present)) and present.parent.is_dir()
        return present if usable else self.new_trailer(film)

    def new_folder(self, parent: str | None, run: str, name: str) -> Path:
        """An empty folder for an export, so that no file can be written over."""
        folder = self.store.exports / run if parent is None else self._whole(parent)
        try:
            if parent is not None and not self.library.holds(folder):
                raise InputError(f"{parent!r} is not in the folders that may be used; {ADVICE}.")
            (folder := folder.resolve()).mkdir(parents=True, exist_ok=True)
            paths = (folder / (name + f"-{n}" * (n > 1)) for n in count(1))
            (free := next(x for x in paths if not (x.exists() or x.is_symlink()))).mkdir()
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"No folder can be made in {str(folder)!r} ({cause}).") from error
        return free

    def _whole(self, name: str) -> Path:
        """A relative name is in the first of the folders that has it, or else in the first."""
        paths = [folder / os.path.expanduser(name) for folder in self.library.folders]  # noqa: PTH111
        return next(filter(os.path.exists, paths), paths[0])
