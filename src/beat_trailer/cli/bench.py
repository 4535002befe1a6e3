"""`beat bench`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from beat_trailer.api.working import working
from beat_trailer.cli import options
from beat_trailer.cli.display import show
from beat_trailer.errors import InputError
from beat_trailer.evals.bench import cases as timed
from beat_trailer.evals.bench.timing import Ratio, hardware
from beat_trailer.progress import note, stage
from beat_trailer.tools.media.probe import probe_film, probe_sound

CASES = (
    "Any of trailer, render, revise, studio, start, search, hd, long and scale. "
    "The last three take many minutes."
)
WORTH_A_LINE_S = 0.3


def bench(
    film: Path,
    music: Path,
    second_music: Annotated[Path | None, Option(help="A track for a second trailer.")] = None,
    cases: Annotated[str, Option(help=CASES)] = "trailer,render,revise,studio,start,search",
    length: Annotated[float, Option(help="Of the trailer, in seconds.")] = 60,
    minutes: Annotated[float, Option(min=1, help="Of the long case's film.")] = 30,
    subject: Annotated[str | None, Option(help='To ask for more of, such as "the dog".')] = None,
    as_json: options.AsJson = False,
) -> None:
    """Time BEAT against its peers and against plain FFmpeg, within one run."""
    names = [name.strip().lower() for name in cases.split(",")]
    if unknown := [name for name in names if name not in timed.CASES]:
        raise InputError(f"There is no case {unknown[0]}; choose from {', '.join(timed.CASES)}.")
    film, music = Path(probe_film(film).path), Path(probe_sound(music).path)
    with working(None) as home, TemporaryDirectory() as scratch:
        setup = timed.Bench(
            film, music, second_music, length, minutes, Path(scratch), home.cache, subject
        )
        note(f"Timing on {hardware()}.")
        for name in names:
            with stage(f"Timing: {name}"):
                for ratio in timed.CASES[name](setup):
                    show(ratio.model_dump_json() if as_json else _text(ratio))


def _text(ratio: Ratio) -> str:
    times = f"{ratio.seconds / ratio.against_seconds:.3f} times {ratio.against}"
    facts = [f"{ratio.seconds:.3f} s, {times} ({ratio.against_seconds:.3f} s)", ratio.remark]
    facts += [f"{ratio.peak_gb:.2f} GB at most"] if ratio.peak_gb else []
    stages = [f"\n  {s:7.1f} s  {part}" for part, s in ratio.stages.items() if s >= WORTH_A_LINE_S]
    return f"{ratio.work}: {'; '.join(filter(None, facts))}{''.join(stages)}"
