"""Feeding a model in the way that suits its device."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from functools import cache
from itertools import islice
from typing import TypeVar

from beat_trailer.tools.threads import cores, one_blas_thread, side_by_side

Given = TypeVar("Given")
Found = TypeVar("Found")
Model = Callable[[list[Given]], Iterable[Found]]

GPU_BATCH = 64
MOST_STREAMS, GPU_STREAMS = 16, 2


def in_batches(
    model: Model[Given, Found], inputs: Iterable[Given], device: str
) -> Generator[Found, None, None]:
    """A result for each input, in order. A caller that may stop early must close it.

    On a CPU each core takes its own inputs, which is faster than sharing out each layer. On a GPU
    one batch is prepared while another runs.
    """
    size, streams = (1, _streams()) if device == "cpu" else (GPU_BATCH, GPU_STREAMS)
    remaining = iter(inputs)
    with one_blas_thread(), side_by_side(streams) as submit:
        jobs = (submit(model, batch) for batch in iter(lambda: list(islice(remaining, size)), []))
        ahead = deque(islice(jobs, 2 * streams))
        while ahead:
            yield from ahead.popleft().result()
            ahead.extend(islice(jobs, 1))


def in_torch_batches(
    model: Model[Given, Found], inputs: Iterable[Given], device: str
) -> Generator[Found, None, None]:
    """As `in_batches`, for a model in torch, whose threads are shared out among the streams.

    The first batch goes alone, so that the model is loaded once.
    """
    import torch

    threads, remaining = torch_threads(), iter(inputs)

    def in_a_stream(batch: list[Given]) -> Iterable[Found]:
        torch.set_num_threads(max(threads // _streams(), 1))
        return model(batch)

    try:
        for first in islice(remaining, 1):
            yield from model([first])
        yield from in_batches(in_a_stream, remaining, device)
    finally:
        torch.set_num_threads(threads)


@cache
def torch_threads() -> int:
    """Asked once, because a thread that starts while the count is lowered keeps the low one."""
    import torch

    return torch.get_num_threads()


def _streams() -> int:
    return min(cores(), MOST_STREAMS)
