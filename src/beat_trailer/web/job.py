"""One request to the studio, and how far it has got."""

import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from beat_trailer.messages.cut import Cut
from beat_trailer.progress import Event
from beat_trailer.web.asks import Ask

AGENTS = ("Analyzer", "Parser", "Aligner", "Assembler", "Critic")

State = Literal["waiting", "running", "done", "refused", "stopped", "failed"]
"""A stopped or failed job can be continued. A refused one would only be refused again."""


class Progress(BaseModel):
    """Written by the worker and read by requests, so each field is replaced and never changed."""

    stages: tuple[tuple[str, float | None], ...] = ()
    """The open ones, outermost first, each with the share that is done if it says."""
    spent_s: dict[str, float] = {}
    rounds: int = 0
    notes: tuple[str, ...] = ()
    cut: Cut | None = None
    """The new one, from when it is chosen."""

    @property
    def agent(self) -> str | None:
        return next((name for name, _ in self.stages if name in AGENTS), None)

    def hear(self, event: Event) -> None:
        name = event.text
        if event.kind == "note":
            self.notes = tuple(dict.fromkeys([*self.notes, name]))
        elif event.kind == "start":
            self.stages = (*self.stages, (name, None))
            self.rounds += name == "Aligner"
        elif event.kind == "progress":
            self.stages = tuple((n, event.share if n == name else s) for n, s in self.stages)
        else:
            self.stages = tuple(stage for stage in self.stages if stage[0] != name)
            if name in AGENTS:
                self.spent_s = self.spent_s | {name: self.spent_s.get(name, 0) + event.seconds}


class Job(BaseModel):
    format: Literal[2] = 2
    id: str = Field(default_factory=lambda: f"{time.time_ns():x}")
    ask: Ask
    words: str
    run: str | None = None
    number: int | None = None
    """The version that it is making, once its request is stored and can be resumed."""
    thread: str | None = None
    """That request's own mark, since the number of one that is discarded is used again."""
    state: State = "waiting"
    message: str = ""
    file: Path | None = None
    """What an export wrote."""
    cancelled: bool = Field(False, exclude=True)
    parent: int | None = Field(None, exclude=True)
    """The version that it changes, while it runs."""
    progress: Progress = Field(default_factory=Progress, exclude=True)

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def is_playable(self) -> bool:
        """Whether it is an edit by hand whose first render is made, and is now being checked."""
        progress = self.progress
        rendered = progress.rounds == 1 and "Assembler" in progress.spent_s
        at_work = self.state == "running" and self.ask.kind == "edit"
        return bool(at_work and rendered and self.number and progress.cut)

    @property
    def can_continue(self) -> bool:
        return self.state in ("stopped", "failed")
