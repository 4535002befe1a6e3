"""Doing a call's work off the server's thread, with its progress, its notes and a way to stop."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from contextlib import suppress
from itertools import count

from beat_trailer.agents.toolbox.looking import Answer
from beat_trailer.progress import Event, listening

HEARTBEAT_S = 5.0
"""Progress is told at least this often, since clients give up on a call that has gone quiet."""
PAST_RETURN = "Writing the files"
"""By this stage a version is stored, and the call is left to finish."""

Report = Callable[[float, float | None, str], Awaitable[None]]
"""Takes a number that grows, a total, and words."""


class Cancelled(BaseException):
    """Raised inside the work. It is no `Exception`, so that nothing takes it for a failure."""


class _Watch:
    """Hears one call's events, from any thread."""

    def __init__(self, changed: Callable[[], object]) -> None:
        self.changed, self.cancelled, self.stoppable = changed, False, True
        self.stages: dict[str, str] = {}
        self.notes: list[str] = []

    def __call__(self, event: Event) -> None:
        self.stoppable &= event.text != PAST_RETURN
        if self.cancelled and self.stoppable:
            raise Cancelled
        before = self.stages
        if event.kind == "note":
            self.notes.append(event.text)
        elif event.kind == "end":
            self.stages = {name: text for name, text in before.items() if name != event.text}
        else:
            share = f" ({event.share:.0%})" * (event.kind == "progress")
            self.stages = before | {event.text: event.text + share}
        if self.stages != before and not self.cancelled:
            self.changed()


async def worked(executor: Executor, work: Callable[[], Answer], report: Report) -> Answer:
    """The work's answer, with its notes. If this task is cancelled, the work stops at its next
    event, or never begins."""
    loop, woken = asyncio.get_running_loop(), asyncio.Event()
    watch = _Watch(lambda: loop.call_soon_threadsafe(woken.set))

    def watched() -> Answer:
        with listening(watch):
            return work()

    future = loop.run_in_executor(executor, watched)
    future.add_done_callback(lambda _: woken.set())
    try:
        for number in count(1):
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), HEARTBEAT_S)
            woken.clear()
            if future.done():
                break
            await report(number, None, ": ".join(watch.stages.values()) or "Working")
    finally:
        watch.cancelled = True
        future.cancel()
    answer = future.result()
    notes = (f"Note: {text}" for text in dict.fromkeys(watch.notes))
    return answer._replace(text="\n".join([*notes, answer.text]))
