"""How long a change to a finished trailer takes, from the command line and in the studio."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from beat_trailer import api
from beat_trailer.errors import BeatError
from beat_trailer.evals.bench.timing import Ratio, timed, timed_beat, timed_ffmpeg
from beat_trailer.progress import note
from beat_trailer.settings import load_settings

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from beat_trailer.evals.bench.cases import Bench

ONE_CLIP = ("drop the third last clip", "swap clips 3 and 4", "replace clip 5")
PLAIN = "-c:v libx264 -preset veryfast -crf 18 -c:a aac -b:a 320k -aac_coder fast"
"""The yardstick has settings of its own, so that it does not move when BEAT's do."""
REPEATS = 3
PATIENCE_MS = 300_000
AWAIT_PICTURE = """() => {
  const video = document.querySelector("#trailer");
  const answers = () => document.querySelectorAll(".turn:not(:has(.made))").length;
  const [source, answered] = [video.src, answers()];
  window.played = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (video.src === source && answers() === answered) return;
    observer.disconnect();
    if (video.src === source) return resolve(false);
    video.addEventListener("error", () => resolve(false), { once: true });
    video.play().then(() => video.requestVideoFrameCallback(() => (video.pause(), resolve(true))));
  }).observe(document.body, { attributeFilter: ["src", "data-stamp"], subtree: true }));
}"""
"""`played` tells, once the next edit is answered, whether its render has shown a moving frame."""


def render(bench: "Bench") -> Iterator[Ratio]:
    bench.first_trailer()
    cut, output = bench.trailer.with_suffix(".json"), bench.scratch / "rendered.mp4"
    cold = timed_beat("render", cut, "-o", output, home=bench.empty_home())
    yield _against_transcode(bench, "A cold render", cold.seconds)


def revise(bench: "Bench") -> Iterator[Ratio]:
    """Each request is a process of its own, and changes the first version."""
    imports = [sys.executable, "-c", "import torch, transformers"]
    seconds = {request: _revision_s(bench, request) for request in ONE_CLIP}
    yield Ratio(
        work="beat revise of one clip",
        seconds=median(seconds.values()),
        against="importing torch and transformers",
        against_seconds=median(timed(imports).seconds for _ in range(REPEATS)),
        remark="the median of " + ", ".join(f'"{x}" ({s:.2f} s)' for x, s in seconds.items()),
    )
    if subject := bench.subject or _second_character(bench):
        request = f"more of {subject}"
        yield _against_transcode(bench, f'beat revise "{request}"', _revision_s(bench, request))
    else:
        note("Asking for more of a subject is not timed, as none was found; give --subject.")


def studio(bench: "Bench") -> Iterator[Ratio]:
    """From the key or click that applies an edit until its render shows a moving frame."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and find_spec("playwright")):
        note("The studio is not timed, because that needs the bench extra and Chromium.")
        return
    from playwright.sync_api import sync_playwright

    run = _first_version(bench)
    with _serving(bench) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(address.replace("/?", f"/runs/{run}?"))
        # The lines are listed once the studio has loaded what it loads at its start.
        page.evaluate("url => fetch(url).then(() => {})", f"/runs/{run}/1/lines")
        page.reload()
        page.locator("#trailer[src]").wait_for(state="attached")
        clips = iter(range(page.locator(".lanes .picture [data-id]").count() // 3, sys.maxsize))
        edits = {"A move": _move, "A trim": _trim, "A swap": _swap}
        seconds = {
            name: sorted(_edit_s(page, edit, clips) for _ in range(REPEATS))
            for name, edit in edits.items()
        }
    for name, times in seconds.items():
        remark = f"the median of {REPEATS}, from {times[0]:.2f} to {times[-1]:.2f} s"
        work = f"{name} in the open studio, until it plays"
        yield _against_transcode(bench, work, median(times), remark)


def _against_transcode(bench: "Bench", work: str, seconds: float, remark: str = "") -> Ratio:
    return Ratio(
        work=work,
        seconds=seconds,
        against="a plain x264 transcode of the trailer",
        against_seconds=_transcode_s(bench.trailer),
        remark=remark,
    )


@cache
def _transcode_s(trailer: Path) -> float:
    return timed_ffmpeg("-i", trailer, *PLAIN.split(), trailer.with_name("plain.mp4")).seconds


def _first_version(bench: "Bench") -> str:
    """The first trailer's run, back at that version and delivered elsewhere."""
    run = re.findall(r"^Run (\S+), version", bench.first_trailer().output, re.MULTILINE)[0]
    api.restore(1, run, bench.scratch / "revised.mp4", settings=load_settings(home=bench.home))
    return str(run)


def _revision_s(bench: "Bench", request: str) -> float:
    run = _first_version(bench)
    timing = timed_beat("revise", run, request, home=bench.home)
    if api.summary(run, settings=load_settings(home=bench.home)).present == 1:
        raise BeatError(f'"{request}" changed nothing, so it cannot be timed: {timing.output}')
    return timing.seconds


def _second_character(bench: "Bench") -> str | None:
    """In words, which take longer than a number. There is little more to show of the lead."""
    cast = api.story(bench.film, settings=load_settings(home=bench.home)).story.characters
    return next((each.looks_like for each in cast[1:] if each.looks_like), None)


@contextmanager
def _serving(bench: "Bench") -> Iterator[str]:
    """The address of a studio in a process of its own."""
    command = [sys.executable, "-m", "beat_trailer", "serve", "--no-browser", "--port", "0"]
    environment = os.environ | {"BEAT_HOME": str(bench.home)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment, text=True
    ) as server:
        try:
            assert server.stdout
            if not (address := server.stdout.readline().strip()):
                raise BeatError("The studio did not start; run beat serve to see why.")
            yield address
        finally:
            server.terminate()


def _edit_s(
    page: "Page", edit: Callable[["Page"], Callable[[], None] | None], clips: Iterator[int]
) -> float:
    """Of the next clip that allows the edit. `edit` prepares it, and returns what applies it."""
    row = page.locator(".lanes .picture [data-id]")
    while (number := next(clips)) < row.count():
        row.nth(number).dispatch_event("click")
        if not (apply := edit(page)):
            page.keyboard.press("Escape")
            continue
        page.evaluate(AWAIT_PICTURE)
        started = time.perf_counter()
        apply()
        played, seconds = page.evaluate("window.played"), time.perf_counter() - started
        page.locator("#jobs[data-busy='0']").wait_for(state="attached")
        if played:
            return seconds
    raise BeatError("Too few clips could be edited and played; time a longer trailer.")


def _move(page: "Page") -> Callable[[], None] | None:
    return _by_slider(page, "g", "ArrowRight")


def _trim(page: "Page") -> Callable[[], None] | None:
    return _by_slider(page, "o", "ArrowLeft")


def _swap(page: "Page") -> Callable[[], None] | None:
    """For a runner-up, so that footage is shown that was never rendered."""
    buttons = page.locator("#items > [aria-current] [aria-label^='Swap for']")
    return (lambda: buttons.first.dispatch_event("click")) if buttons.count() else None


def _by_slider(page: "Page", opens: str, adjusts: str) -> Callable[[], None] | None:
    page.keyboard.press(opens)
    slider = page.locator("#amount")
    before = slider.input_value()
    page.keyboard.press(adjusts)
    return (lambda: page.keyboard.press("Enter")) if slider.input_value() != before else None
