"""What the studio keeps beside the runs.

uploads/KEY/FILE            a copy of a file, under its own name
uploads/KEY/.name.json      the name that the user gave it
trailers/KEY/               where a run that has no place of its own is delivered
exports/RUN/VERSION/        what was exported for download
chats/RUN.jsonl             the answers that made no version
jobs/ID.json                a job that is not done
"""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class StudioStore:
    root: Path

    @classmethod
    def beside(cls, runs: Path) -> "StudioStore":
        return cls(runs.with_name("studio"))

    @property
    def uploads(self) -> Path:
        return self.root / "uploads"

    @property
    def trailers(self) -> Path:
        return self.root / "trailers"

    @property
    def exports(self) -> Path:
        return self.root / "exports"

    @property
    def chats(self) -> Path:
        return self.root / "chats"

    @property
    def jobs(self) -> Path:
        return self.root / "jobs"

    def trailer(self, key: str, film: str | Path) -> Path:
        """A place to deliver a trailer of this film, in a folder that is made if need be."""
        folder = self.trailers / key
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{Path(film).stem[:50]}-trailer.mp4"
