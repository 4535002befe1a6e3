"""What a request is read against, and what reading one clause gives."""

from dataclasses import dataclass, field

from beat_trailer.messages.conversation import Memory
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.request.frames import Mention


class Declined(Exception):
    """A clause that asks for something, and is not acted on. The text says why, or what would work."""


class Unread(Declined):
    """A clause that was not understood."""


@dataclass(frozen=True)
class Context:
    cut: Cut
    previous: Cut | None
    """The cut before the last change."""
    memory: Memory
    material: Material


@dataclass
class Scope:
    """The state of reading one request. Without a context, only what needs no cut can be read."""

    context: Context | None
    topic: Mention | None = None
    """What "it" means, from an earlier clause of this request."""
    lost: bool = False
    """Whether the clause that "it" would refer to was not understood."""
    ends: bool = False
    """Whether the topic has just been put last."""
    topic_was_ordinal: bool = False
    """Whether "the first" can mean the cut's first clip, and not the first of those just named."""
    remarked: bool = False
    """Whether an earlier clause spoke of something that could not be made out."""
    answered: bool = False
    ruled: bool = False
    acted: bool = False
    """Whether the clause before this one gave an order."""

    @property
    def known(self) -> Context:
        if self.context is None:
            raise Unread
        return self.context

    @property
    def follows_level(self) -> bool:
        last = self.context.memory.operations if self.context else []
        return any(op.op == "set_level" for op in last)

    @property
    def cut(self) -> Cut:
        return self.known.cut

    @property
    def material(self) -> Material:
        return self.known.material


@dataclass
class Meaning:
    operations: list[Operation] = field(default_factory=list)
    alternatives: list[list[Operation]] = field(default_factory=list)
    implied: bool = False
    """Whether it was inferred from a complaint, so that an order in the same request outranks it."""
    replies: list[str] = field(default_factory=list)
    focus: list[str] = field(default_factory=list)
    shots_s: list[float] = field(default_factory=list)
