"""A run is a conversation about one film and track. Each request makes a version of the trailer."""

import uuid
from typing import Literal

from pydantic import Field, JsonValue

from beat_trailer.messages.base import Message, Span
from beat_trailer.messages.brief import Analysis, Brief
from beat_trailer.messages.conversation import Memory
from beat_trailer.messages.critique import Critique
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.models import ModelCall
from beat_trailer.messages.operations import Operation


class Worked(Message):
    """A request as a model outside BEAT has carried it out, with BEAT's tools."""

    by: str
    operations: list[Operation]
    cut: Cut
    """What they led to, and the model saw."""


class Job(Message):
    """What goes into the graph."""

    brief: Brief
    instruction: str = ""
    operations: list[Operation] = []
    """Given as options, clicks or through the API, and applied before the instruction."""
    cut: Cut | None = None
    """The present cut, which the job changes. None for a first cut."""
    previous: Cut | None = None
    """The cut before the last change, for a request that corrects that change."""
    edited: Cut | None = None
    """A cut that was changed by hand, and takes the present one's place."""
    unrendered: Cut | None = None
    """A cut that this job has made already, as before a review. Work goes on from it."""
    worked: Worked | None = None
    """With it the instruction is not read again, and the Critic replaces nothing."""
    memory: Memory = Memory()
    seen: list[Span] = []
    """Film time that other variants use."""
    review: bool = False
    render_anyway: bool = False
    """Whether to make a version even if the cut does not change."""


class JobRecord(Message):
    """A job as stored before it starts, so that it can be resumed."""

    format: Literal[2] = 2
    job: Job
    parent: int | None = None
    base: int | None = None
    """The version that `job.previous` is."""
    asked: str = ""
    """The request's words, where they have been carried out already and so are not the job's."""
    output: str
    thread: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """Names its checkpoints. A refused request's number is used again, and this never is."""


class Round(Message):
    cut: Cut
    critique: Critique


class ExcludedShot(Span):
    shot: int
    reason: str


class Version(Message):
    """A finished trailer, and how it came to be."""

    format: Literal[2] = 2
    number: int
    parent: int | None
    """The version that undo goes back to."""
    base: int | None = None
    """The version that `memory.operations` were applied to: the parent, or for a correction
    the version before what it corrected."""
    instruction: str
    operations: list[Operation] = []
    """All that the request was carried out as."""
    brief: Brief
    analysis: Analysis
    scorer: str
    story_end_s: float
    """Where the spoiler zone begins."""
    rounds: list[Round]
    delivered: int
    """The index of the best round."""
    excluded: list[ExcludedShot]
    changes: list[str]
    """Computed from this cut and its parent's."""
    replies: list[str] = []
    """To the request's questions, and about what was not done or is in doubt."""
    notes: list[str]
    memory: Memory = Memory()

    @property
    def best(self) -> Round:
        return self.rounds[self.delivered]

    @property
    def cut(self) -> Cut:
        return self.best.cut


class Head(Message):
    """Where a run stands."""

    format: Literal[1] = 1
    version: int
    output: str


class Attention(Message):
    """The memory of a conversation whose last request made no version, such as a question."""

    format: Literal[2] = 2
    version: int
    memory: Memory


class ToolUse(Message):
    """A model's call of one tool, and what it was told."""

    name: str
    arguments: dict[str, JsonValue]
    result: str
    refused: bool = False
    images: int = 0


class TraceEvent(Message):
    """One line of a version's trace."""

    format: Literal[1] = 1
    kind: Literal["node", "stage", "note", "call", "tool"]
    node: str
    text: str
    seconds: float = 0.0
    call: ModelCall | None = None
    tool: ToolUse | None = None


class Trace(Message):
    run: str
    number: int
    events: list[TraceEvent]
    version: Version | None
    """None if the request did not finish."""


class RunSummary(Message):
    run: str
    film: str
    music: str
    versions: list[int]
    present: int | None
    unfinished: bool
