"""Timing whole processes, from start to exit, as a user waits for them."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import imageio_ffmpeg
import psutil

from beat_trailer.errors import BeatError
from beat_trailer.messages.base import Message
from beat_trailer.tools.threads import cores

POLL_S = 0.25
INSTRUCTIONS = ("avx2", "avx_vnni", "avx512_vnni", "avx512_bf16", "amx_int8", "neon", "dot", "i8mm")


class Timing(NamedTuple):
    seconds: float
    peak_gb: float
    """The most memory that the process and its children held together."""
    output: str


class Ratio(Message):
    work: str
    seconds: float
    against: str
    against_seconds: float
    peak_gb: float | None = None
    stages: dict[str, float] = {}
    remark: str = ""


def hardware() -> str:
    """The processor, with the instructions that change how fast the models run, and any GPU."""
    import torch

    has = torch.cpu.get_capabilities()
    kinds = ", ".join(filter(has.get, INSTRUCTIONS)) or "no known vector instructions"
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else "no NVIDIA GPU"
    return f"{cores()} cores of {has.get('cpu_name', 'a processor')} ({kinds}), with {gpu}"


def timed(command: Sequence[object], home: Path | None = None) -> Timing:
    environment = os.environ | ({"BEAT_HOME": str(home)} if home else {})
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        with subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            env=environment,
        ) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, _memory(psutil.Process(process.pid)))
                with suppress(subprocess.TimeoutExpired):
                    # This wait polls, at most 50 ms apart, so a short one keeps short runs exact.
                    process.wait(min((time.perf_counter() - started) / 50, POLL_S))
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise BeatError(f"A benchmark failed: {errors.read().strip().splitlines()[-1:]}")
        return Timing(seconds, peak / 1e9, output.read())


def _memory(parent: psutil.Process) -> int:
    # Until a child has started its own program, it reports its parent's memory.
    children = [child for child in parent.children(True) if child.cmdline() != parent.cmdline()]
    return sum(each.memory_info().rss for each in (parent, *children))


def timed_beat(*arguments: object, home: Path) -> Timing:
    return timed([sys.executable, "-m", "beat_trailer", *arguments], home)


def timed_job(name: str, *arguments: object, home: Path | None = None) -> Timing:
    """One of the functions in `jobs`, in a process of its own."""
    return timed([sys.executable, "-m", "beat_trailer.evals.bench.jobs", name, *arguments], home)


def timed_ffmpeg(*arguments: object) -> Timing:
    return timed([imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-y", "-v", "error", *arguments])
