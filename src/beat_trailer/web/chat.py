"""A run's chat: its versions, and between them the answers that made none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from beat_trailer.messages.base import Message
from beat_trailer.messages.run import JobRecord, Version
from beat_trailer.store.files import writing
from beat_trailer.web.wording import in_words


class Made(Message):
    """What the chat says of a version."""

    number: int
    parent: int | None
    changes: int
    """How many of the answer's first sentences list them."""
    length_s: float
    clips: int
    lines: int
    cards: int


class Turn(Message):
    """A request and its answer."""

    format: Literal[1] = 1
    after: int
    """The run's newest version once it was answered."""
    words: str = ""
    answer: list[str] = []
    notes: list[str] = []
    refused: bool = False
    version: Made | None = None
    """The one that it made."""


@dataclass(frozen=True)
class Chats:
    """Keeps the turns that made no version, which a run does not store: a file for each run."""

    folder: Path

    def add(self, run: str, turn: Turn) -> None:
        with writing(path := self._path(run)):
            self.folder.mkdir(exist_ok=True)
            # The line break comes first, so that a line cut short by a kill spoils no other.
            with path.open("a", encoding="utf-8") as file:
                file.write("\n" + turn.model_dump_json())

    def size(self, run: str) -> int:
        """A number that grows with each turn that is added."""
        path = self._path(run)
        return path.stat().st_size if path.exists() else 0

    def turns(self, run: str, of_versions: Sequence[Turn]) -> list[Turn]:
        """The whole chat, oldest first."""
        turns = list(of_versions)
        for line in self._path(run).read_bytes().splitlines() if self.size(run) else []:
            with suppress(ValidationError):
                turns.append(Turn.model_validate_json(line))
        return sorted(turns, key=lambda turn: turn.after)

    def _path(self, run: str) -> Path:
        return self.folder / f"{run}.jsonl"


def turn_of(version: Version, record: JobRecord) -> Turn:
    job, cut = record.job, version.cut
    words = in_words(version.instruction, job.operations, job.cut)
    return Turn(
        after=version.number,
        words="The cut file, as edited by hand" if job.edited else words,
        answer=[*version.changes, *version.replies],
        notes=version.notes,
        version=Made(
            number=version.number,
            parent=version.parent,
            changes=len(version.changes),
            length_s=cut.length_s,
            clips=len(cut.clips),
            lines=len(cut.lines),
            cards=len(cut.cards),
        ),
    )
