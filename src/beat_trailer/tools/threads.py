"""Threads that share the caller's progress listeners and stop when the caller fails."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import copy_context
from functools import cache, wraps
from typing import Any, TypeVar

from beat_trailer.progress import Event, listening

Made = TypeVar("Made")


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_blas_thread() -> AbstractContextManager[object]:
    """For work that fills every core. NumPy's own threads would spin between its small products."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def once(make: Callable[..., Made]) -> Callable[..., Made]:
    """As `functools.cache`, but threads that ask at the same time wait for one result."""
    cached, lock = cache(make), threading.Lock()

    @wraps(make)
    def made(*arguments: object) -> Made:
        with lock:
            return cached(*arguments)

    return made


@contextmanager
def side_by_side(workers: int) -> Iterator[Callable[..., Future[Any]]]:
    """Gives a `submit`. Once the block is left, a job still running ends at its next progress."""
    left = threading.Event()

    def check(_: Event) -> None:
        if left.is_set():
            raise CancelledError

    with listening(check), ThreadPoolExecutor(workers) as pool:
        try:
            yield lambda job, *arguments: pool.submit(copy_context().run, job, *arguments)
        finally:
            left.set()
            pool.shutdown(cancel_futures=True)
