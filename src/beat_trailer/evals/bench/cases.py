"""What is timed against what."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from beat_trailer import api
from beat_trailer.evals.bench.inputs import long_film
from beat_trailer.evals.bench.revising import render, revise, studio
from beat_trailer.evals.bench.search import race
from beat_trailer.evals.bench.timing import (
    Ratio,
    Timing,
    timed,
    timed_beat,
    timed_ffmpeg,
    timed_job,
)
from beat_trailer.progress import note
from beat_trailer.settings import load_settings
from beat_trailer.store.cache import Cache
from beat_trailer.tools.media.probe import probe_film

STARTS = 5
STOCK = "stock TransNetV2 finding the cuts"
HD, FULL_HD, UHD = (1280, 720), (1920, 1080), (3840, 2160)
HD_MINUTES = 10
SCALES = ((FULL_HD, 120, 6, 0.0), (UHD, 5, 1, 0.3))
"""Each film's size and minutes, the minutes that repeat, and the share that is passed over."""


@dataclass
class Bench:
    film: Path
    music: Path
    second_music: Path | None
    length_s: float
    minutes: float
    scratch: Path
    cache: Cache
    """The user's, which keeps the long inputs. Nothing that is timed reads it."""
    subject: str | None = None
    """What to ask for more of. By default the film's second character."""
    cold: Timing | None = None

    @property
    def home(self) -> Path:
        return self.scratch / "home"

    @property
    def trailer(self) -> Path:
        return self.scratch / "trailer.mp4"

    def make(self, music: Path, output: Path) -> Timing:
        options = "--length", self.length_s, "--title", "Trailer", "-o", output
        return timed_beat("make", *options, "--", self.film, music, home=self.home)

    def first_trailer(self) -> Timing:
        self.cold = self.cold or self.make(self.music, self.trailer)
        return self.cold

    def empty_home(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))


def trailer(bench: Bench) -> Iterator[Ratio]:
    stock = timed_job("transnet", bench.film).seconds
    runs = [("A cold trailer", bench.first_trailer)]
    if second := bench.second_music:
        runs.append(
            (
                "A second trailer, with new music",
                lambda: bench.make(second, bench.scratch / "second.mp4"),
            )
        )
    for work, make in runs:
        timing = make()
        yield Ratio(
            work=work,
            seconds=timing.seconds,
            against=STOCK,
            against_seconds=stock,
            peak_gb=timing.peak_gb,
            stages=_stages(bench.home),
        )


def hd(bench: Bench) -> Iterator[Ratio]:
    film = long_film(probe_film(bench.film), HD, HD_MINUTES, HD_MINUTES, bench.cache)
    yield _cold_trailer(
        bench,
        film,
        f"{HD_MINUTES} minutes of {HD[1]}p",
        against=STOCK,
        against_seconds=timed_job("transnet", film).seconds,
    )


def start(bench: Bench) -> Iterator[Ratio]:
    """The commands that run no model, each at the best of several starts."""
    bench.first_trailer()
    imports = [sys.executable, "-c", "import av, numpy, pydantic, typer"]
    floor = min(timed(imports).seconds for _ in range(STARTS))
    for words in (["--help"], ["trace"], ["export", "-f", "edl"]):
        yield Ratio(
            work=f"beat {' '.join(words)}",
            seconds=min(timed_beat(*words, home=bench.home).seconds for _ in range(STARTS)),
            against="importing PyAV, NumPy, pydantic and typer",
            against_seconds=floor,
        )


def search(bench: Bench) -> Iterator[Ratio]:
    yield race()


def long(bench: Bench) -> Iterator[Ratio]:
    film = long_film(probe_film(bench.film), FULL_HD, bench.minutes, 6, bench.cache)
    timing = timed_job("analysis", film, bench.music, home=bench.empty_home())
    found = json.loads(timing.output)
    shots = found["shots"]
    ours = Ratio(
        work=f"A cold analysis of {bench.minutes:g} minutes of 1080p",
        seconds=timing.seconds,
        against="one plain decode",
        against_seconds=_decode_s(film),
        peak_gb=timing.peak_gb,
        stages=found["stages"],
    )
    yield ours
    brief: dict[str, object] = {"stages": {}, "peak_gb": None}
    if find_spec("scenedetect"):
        seconds = timed_job("scenedetect", film).seconds
        yield ours.model_copy(
            update=brief | {"against": "PySceneDetect", "against_seconds": seconds}
        )
    else:
        note("PySceneDetect is not timed, because the bench extra is not installed.")
    window_s, shot_s = json.loads(timed_job("reference_rates").output)
    windows = 60 * bench.minutes * probe_film(film).rate.fps / 50
    reference = {
        "against": "the reference recipe",
        "against_seconds": ours.against_seconds + windows * window_s + shots * shot_s,
        "remark": f"extrapolated: {window_s:.2f} s a window, {shots} shots at {shot_s:.1f} s",
    }
    yield ours.model_copy(update=brief | reference)


def scale(bench: Bench) -> Iterator[Ratio]:
    film = probe_film(bench.film)
    for size, minutes, source_minutes, skip in SCALES:
        path = long_film(film, size, minutes, source_minutes, bench.cache, skip)
        yield _cold_trailer(
            bench,
            path,
            f"{minutes} minutes of {size[1]}p",
            against="one plain decode",
            against_seconds=_decode_s(path, "-t", 60 * source_minutes) * minutes / source_minutes,
            remark=f"the decode is extrapolated from the {source_minutes} minutes that repeat",
        )


def _cold_trailer(bench: Bench, film: Path, name: str, **against: Any) -> Ratio:
    home, options = bench.empty_home(), ("--length", bench.length_s, "--title", "Trailer")
    ours = timed_beat("make", film, bench.music, *options, "-o", home / "trailer.mp4", home=home)
    work, stages = f"A cold trailer of {name}", _stages(home)
    return Ratio(work=work, seconds=ours.seconds, peak_gb=ours.peak_gb, stages=stages, **against)


def _stages(home: Path) -> dict[str, float]:
    stages = Counter[str]()
    for event in api.trace(settings=load_settings(home=home)).events:
        if event.kind in ("node", "stage"):
            name = event.node.capitalize() + ("" if event.kind == "node" else f": {event.text}")
            stages.update({name: event.seconds})
    return dict(stages)


def _decode_s(film: Path, *options: object) -> float:
    return timed_ffmpeg("-i", film, *options, "-f", "null", "-").seconds


CASES = {
    case.__name__: case
    for case in (trailer, render, revise, studio, start, search, hd, long, scale)
}
