"""What a request is read against, and what reading one clause gives."""

from dataclasses import dataclass, field

from beat_trailer.messages.conversation import GoTo, Memory
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.request.syntax.frames import Clause, Mention


class Declined(Exception):
    """A clause that asks for something and is not acted on. The text says what would work."""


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
class Meaning:
    operations: list[Operation] = field(default_factory=list)
    alternatives: list[list[Operation]] = field(default_factory=list)
    implied: bool = False
    """Whether it follows from a complaint, so that an order in the same request outranks it."""
    replies: list[str] = field(default_factory=list)
    focus: list[str] = field(default_factory=list)
    shots_s: list[float] = field(default_factory=list)
    corrects_last: bool = False
    go_to: GoTo = None


@dataclass(eq=False)
class Outcome:
    """A clause that has been read. With neither a meaning nor a problem, it asks for nothing."""

    clause: Clause
    meaning: Meaning | None = None
    problem: Declined | None = None

    @property
    def operations(self) -> list[Operation]:
        return self.meaning.operations if self.meaning else []

    @property
    def is_order(self) -> bool:
        return bool(self.meaning and self.operations and not self.meaning.implied)


@dataclass
class Scope:
    """The state of reading one request. Without a context, only what needs no cut can be read."""

    context: Context | None
    done: list[Outcome] = field(default_factory=list)
    topic: Mention | None = None
    """What "it" means, from an earlier clause of this request."""
    lost: bool = False
    """Whether the clause that "it" would refer to was not understood."""

    @property
    def known(self) -> Context:
        if self.context is None:
            raise Unread
        return self.context

    @property
    def cut(self) -> Cut:
        return self.known.cut

    @property
    def material(self) -> Material:
        return self.known.material

    @property
    def memory(self) -> Memory:
        return self.context.memory if self.context else Memory()

    @property
    def acted(self) -> bool:
        """Whether the clause before this one gave an order."""
        return any(outcome.is_order for outcome in self.done[-1:])

    @property
    def focus(self) -> Mention | None:
        """What the last request spoke of, if it is still in the cut."""
        items = self.cut.items() if self.context else ()
        ids = [item.id for item in items if item.id in self.memory.focus]
        return Mention(ids=ids, plural=len(ids) > 1) if ids else None
