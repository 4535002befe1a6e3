"""`beat shots`, `bars` and `doctor`."""

from pathlib import Path

import typer

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.display import say, show


def shots(film: Path, as_json: options.AsJson = False) -> None:
    """List a film's shots."""
    facts = api.shots(film)
    for sentence in facts.notes:
        say(sentence)
    if as_json:
        show(facts.model_dump_json())
        return
    show("shot    first     last  opens with")
    for number, shot in enumerate(facts.shots):
        show(f"{number:4} {shot.first_frame:8} {shot.last_frame:8}  {shot.opens_with}")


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
