"""What is remembered of a request for the next one."""

from beat_trailer.messages.conversation import Memory, Reading
from beat_trailer.messages.cut import Cut

MOST_GONE = 30


def after_change(memory: Memory, reading: Reading, before: Cut | None, after: Cut) -> Memory:
    """ "It" is what the request named or, where that has gone or it named nothing, what came."""
    if before is None:
        return Memory()
    old, new = ({item.id for item in cut.items()} for cut in (before, after))
    named = reading.focus or [op.id for op in reading.operations if hasattr(op, "id") and op.id]
    came = [item for item in after.items() if item.id not in old]
    asked_for = [item.id for item in came if item.reason == "request"]
    focus = asked_for or [id_ for id_ in dict.fromkeys(named) if id_ in new]
    if named and not focus:
        focus = [item.id for item in came]
    gone = {
        f"gone_{name}": [
            *(x for x in getattr(before, name) if x.id not in new),
            *getattr(memory, f"gone_{name}"),
        ][:MOST_GONE]
        for name in ("clips", "lines", "cards")
    }
    return Memory(
        operations=reading.operations, alternatives=reading.alternatives, focus=focus, **gone
    )


def after_talk(memory: Memory, reading: Reading) -> Memory:
    """A question moves the focus. A request that was not understood clears it, so that "it" in the
    next one cannot fall on something older."""
    if not (reading.focus or reading.shots_s or reading.unread):
        return memory
    return memory.model_copy(update={"focus": reading.focus, "shots_s": reading.shots_s})
