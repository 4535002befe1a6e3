"""What a job is doing, told to whoever listens: progress bars, the trace, a benchmark."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Event:
    """A stage's start, progress or end, or a note for the user."""

    kind: Literal["start", "progress", "end", "note"]
    text: str
    share: float = 0.0
    seconds: float = 0.0


Listener = Callable[[Event], None]

_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this context's events to `listener` too. A listener may raise to cancel the job."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


@contextmanager
def muted() -> Iterator[None]:
    """Tell nobody of this context's events, as in a trial whose result is thrown away."""
    token = _listeners.set(())
    try:
        yield
    finally:
        _listeners.reset(token)


@contextmanager
def stage(name: str) -> Iterator[Callable[[float], None]]:
    """Time a named piece of work. Call the value with the share that is done, from any thread."""
    listeners, started = _listeners.get(), time.perf_counter()
    _tell(listeners, Event("start", name))
    yield lambda share: _tell(listeners, Event("progress", name, share=min(share, 1.0)))
    _tell(listeners, Event("end", name, share=1.0, seconds=time.perf_counter() - started))


def note(text: str) -> None:
    """Tell the user, in a sentence, of something done otherwise than they may expect."""
    _tell(_listeners.get(), Event("note", text))


def _tell(listeners: tuple[Listener, ...], event: Event) -> None:
    for listener in listeners:
        listener(event)
