"""What is remembered of a request for the next one."""

from typing import Any

from beat_trailer.messages.conversation import Memory, Reading, Talk
from beat_trailer.messages.cut import Cut
from beat_trailer.tools.editing.changes import NOTHING, describe_changes

MOST_GONE = 30
MOST_TALK, MOST_OPERATIONS, MOST_CHARACTERS = 5, 12, 700


def after_change(memory: Memory, reading: Reading, before: Cut | None, after: Cut) -> Memory:
    """ "It" is what the request named or, where that has gone or it named nothing, what came."""
    if before is None:
        return Memory(**_talked(memory, reading, ["The first cut was made."]))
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
    talked = _talked(memory, reading, describe_changes(before, after))
    return Memory(
        operations=reading.operations,
        alternatives=reading.alternatives,
        focus=focus,
        **gone | talked,
    )


def after_talk(memory: Memory, reading: Reading) -> Memory:
    """A question moves the focus. A request that was not understood clears it, so that "it" in the
    next one cannot fall on something older."""
    update = _talked(memory, reading, [NOTHING])
    if reading.focus or reading.shots_s or reading.unread:
        update |= {"focus": reading.focus, "shots_s": reading.shots_s}
    return memory.model_copy(update=update)


def _talked(memory: Memory, reading: Reading, changes: list[str]) -> dict[str, Any]:
    answer = " ".join(" ".join(each)[:MOST_CHARACTERS] for each in (changes, reading.replies))
    last = Talk(
        request=reading.request,
        operations=reading.operations[:MOST_OPERATIONS],
        answer=answer.strip(),
    )
    talk = [*memory.talk, last] if reading.request or reading.operations else memory.talk
    return {"talk": talk[-MOST_TALK:], "proposed": reading.proposed}
