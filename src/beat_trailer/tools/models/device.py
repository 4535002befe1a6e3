"""Where the models run, and in what precision."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from beat_trailer.errors import InputError
from beat_trailer.progress import note

if TYPE_CHECKING:
    import torch

Found = TypeVar("Found")

OUT_OF_MEMORY = re.compile(r"out of memory|ALLOC_FAILED")
"""By its words, since the driver, cuBLAS, cuDNN and MPS all raise a plain RuntimeError."""


@dataclass
class _Job:
    """Shared by a job's threads."""

    wanted: str = "auto"
    gpu_full: bool = False


_outside_any_job = _Job()
_job: ContextVar[_Job] = ContextVar("device", default=_outside_any_job)


@dataclass(frozen=True)
class Device:
    name: str

    @property
    def dtype(self) -> "torch.dtype":
        """For a model that runs in torch: bf16 where the hardware has it, as emulation is slow."""
        import torch

        if self.name == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = self.name == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
        return torch.bfloat16 if native else torch.float32

    def __str__(self) -> str:
        if self == PROCESSOR:
            return "cpu, int8"
        return f"{self.name}, {str(self.dtype).removeprefix('torch.')}"


PROCESSOR = Device("cpu")


@contextmanager
def using_device(name: str) -> Iterator[None]:
    """Have `choose_device` follow the user's setting in this context."""
    token = _job.set(_Job(name))
    try:
        yield
    finally:
        _job.reset(token)


def wanted_device() -> str:
    """The setting, or the processor once this job has found the GPU full."""
    job = _job.get()
    return "cpu" if job.gpu_full else job.wanted


def on_device(work: Callable[[Device], Found]) -> Found:
    """Do `work` on the chosen device, and again on the processor if that is a GPU and is full.

    The rest of the job then stays on the processor. The next job tries the GPU again.
    """
    device = choose_device()
    try:
        return work(device)
    except RuntimeError as error:
        if device.name == "cpu" or not OUT_OF_MEMORY.search(str(error)):
            raise
    import torch

    # Outside the handler, whose traceback holds the tensors of the failed attempt.
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    _leave_full_gpu()
    return work(PROCESSOR)


def choose_device() -> Device:
    """It imports torch, which takes seconds, only on a machine that may have a GPU."""
    name = wanted_device()
    if name == "cpu" or (name == "auto" and not _may_have_gpu()):
        return PROCESSOR
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if present["cuda"] and name in ("auto", "cuda") and (fault := _cuda_fault()):
        if OUT_OF_MEMORY.search(fault):
            _cuda_fault.cache_clear()
            _leave_full_gpu()
            return PROCESSOR
        if name == "cuda":
            raise InputError(f"The GPU cannot run this PyTorch ({fault}); set the device to cpu.")
        note(f"The GPU cannot run this PyTorch ({fault}), so the processor runs the models.")
        present["cuda"] = False
    if name == "auto":
        name = next(name for name, there in present.items() if there)
    if not present[name]:
        raise InputError(f"This machine has no {name} device; set the device to auto or cpu.")
    return Device(name)


def _may_have_gpu() -> bool:
    """Only Linux shows its drivers plainly: NVIDIA's, AMD's and that of Windows under WSL."""
    drivers = ("/dev/nvidiactl", "/dev/nvmap", "/dev/kfd", "/dev/dxg")
    return sys.platform != "linux" or any(Path(each).exists() for each in drivers)


def _leave_full_gpu() -> None:
    if not (job := _job.get()).gpu_full:
        job.gpu_full = True
        note("The GPU's memory is full, so the processor runs the models, which is slower.")


@cache
def _cuda_fault() -> str | None:
    """A card that is too old for the build counts as available, until it is given work."""
    import torch

    try:
        torch.ones(1, device="cuda").sum().item()
    except RuntimeError as error:
        return str(error).partition("\n")[0].partition(". ")[0]
    return None
