"""Runs and uploads as they are listed, named and removed."""

from pathlib import PurePath
from typing import Literal

from beat_trailer.messages.base import Message
from beat_trailer.messages.run import RunSummary

LONGEST_NAME = 100


class Label(Message):
    """The name that the user gave a run or an upload. Its id and its files keep theirs."""

    format: Literal[1] = 1
    name: str


class RunDetails(RunSummary):
    name: str = ""
    """As the user gave it, if they did."""
    title: str = ""
    """The present cut's, or the one that was asked for if there is no version yet."""
    length_s: float | None = None
    requests: list[str] = []
    """The words of each request that had any, oldest first."""
    traits: list[str] = []
    """What tells it from the other runs of its film, a phrase each."""
    damaged: bool = False
    """Whether the present version cannot be read."""

    @property
    def heading(self) -> str:
        return self.name or self.title or PurePath(self.film).name

    @property
    def mark(self) -> str:
        """The end of its id, which tells it from runs of the same heading."""
        return self.run.rpartition("-")[2]


class Upload(Message):
    key: str
    path: str
    name: str
    """As the user gave it, or else the file's."""
    kind: str
    size: int
    """In bytes."""
    needed_by: list[str]
    """The heading and mark of each run that cannot be changed or exported without it."""


class Removal(Message):
    """What removing a run takes away, and what it leaves."""

    run: RunDetails
    size: int
    """In bytes."""
    kept: list[str]
    """Files that stay: the trailer if it is outside the store, and what the user added to it."""
