"""`beat shots`, `bars` and `doctor`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import say, show
from beat_trailer.cli.shots_text import cuts_text, index_text
from beat_trailer.errors import InputError
from beat_trailer.messages.story import FilmIndex


def shots(
    film: Path,
    name: Annotated[
        list[str] | None,
        typer.Option(metavar="NUMBER=NAME", help="Name a character, for every run on this film."),
    ] = None,
    spoilers: Annotated[
        bool, typer.Option("--spoilers", help="Look at the spoiler zone too.")
    ] = False,
    cuts_only: Annotated[
        bool, typer.Option("--cuts-only", help="Only where shots begin and end, which is quicker.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """List a film's shots, scenes and characters."""
    names = dict(map(_given_name, name or []))
    if cuts_only and (names or spoilers):
        raise InputError(
            "--cuts-only finds no characters; leave it out to use --name or --spoilers."
        )
    found = api.shots(film) if cuts_only else api.story(film, spoilers=spoilers, names=names)
    for sentence in found.notes:
        say(sentence)
    if as_json:
        show(found.model_dump_json())
    else:
        show("\n".join(index_text(found) if isinstance(found, FilmIndex) else cuts_text(found)))


def _given_name(text: str) -> tuple[int, str]:
    if not (said := re.fullmatch(r"\s*([0-9]{1,6})\s*=(.*)", text, re.DOTALL)):
        raise InputError(
            f"--name takes a character's number and a name, as in 1=Ada, not {text!r}."
        )
    return int(said[1]), said[2]


def bars(music: Path, bpm: options.Bpm = None, as_json: options.AsJson = False) -> None:
    """List a track's beats and bars."""
    facts = api.bars(music, bpm=bpm)
    if as_json:
        show(facts.model_dump_json())
        return
    show(f"{facts.bpm:g} BPM" if facts.bpm else "No steady pulse")
    show(" bar  start s  beats  section  energy")
    for number, bar in enumerate(facts.bars):
        level = "#" * round(bar.energy * 20)
        show(
            f"{number:4} {bar.start_s:8.3f} {bar.beats:6} {bar.section:8}  {bar.energy:.2f} {level}"
        )


def doctor(
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    assignments: options.Assignments = None,
) -> None:
    """Check FFmpeg, the models, the device and each backend."""
    checks = api.doctor(settings=options.settings_from(model, base_url, assignments))
    for check in checks:
        show(f"{'ok  ' if check.ok else 'FAIL'} {check.name}: {check.detail}")
    raise typer.Exit(not all(check.ok for check in checks))
