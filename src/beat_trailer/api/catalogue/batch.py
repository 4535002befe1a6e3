"""The verbs: running a manifest, and only checking it."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Literal

from beat_trailer.api.catalogue.cluster import run_on_ray
from beat_trailer.api.catalogue.local import run_locally
from beat_trailer.api.catalogue.manifest import read_manifest
from beat_trailer.api.catalogue.tasks import Task, check_tasks, located
from beat_trailer.api.working import Place, absolute, working
from beat_trailer.errors import InputError
from beat_trailer.messages.batch import BatchReport, Outcome, Row
from beat_trailer.messages.brief import Preset
from beat_trailer.progress import stage
from beat_trailer.settings import Settings
from beat_trailer.store.files import write_text
from beat_trailer.training.recipe import read_recipe

REPORT_EVERY_S = 1.0
"""Thousands of skipped rows must not each rewrite the whole report."""


def batch(
    manifest: Place,
    *,
    features: Preset | None = None,
    report: Place | None = None,
    workers: int = 1,
    ray: str | None = None,
    cpus: int | None = None,
    gpus: float | None = None,
    on_outcome: Callable[[Outcome], None] = lambda outcome: None,
    settings: Settings | None = None,
) -> BatchReport:
    """Make each row's trailer, or with `features` cache that preset's training features.

    Rows run in `workers` new processes, so a script needs its `if __name__ == "__main__"`; or on
    the cluster at the address `ray`, where each reserves `cpus` and `gpus`.
    """
    if workers < 1:
        raise InputError(f"A batch needs at least one worker, not {workers}.")
    if (ray is None and (cpus, gpus) != (None, None)) or (ray is not None and workers > 1):
        raise InputError("Give workers for this machine, or cpus and gpus for a Ray cluster.")
    path, report = Path(absolute(manifest)), report_path(manifest, bool(features), report)
    work: Literal["trailers", "features"] = "features" if features else "trailers"
    with working(settings) as home:
        _, tasks = _planned(path, report, features, home.settings)
        outcomes = {task.line: task.outcome("waiting") for task in tasks}

        def save() -> BatchReport:
            so_far = BatchReport(manifest=str(path), work=work, outcomes=list(outcomes.values()))
            write_text(report, so_far.model_dump_json(indent=2))
            return so_far

        save()
        saved = 0.0
        crew = run_locally(tasks, workers) if ray is None else run_on_ray(tasks, ray, cpus, gpus)
        try:
            with closing(crew), stage(f"Making {work}") as advance:
                for done, outcome in enumerate(crew, 1):
                    outcomes[outcome.line] = outcome
                    if time.monotonic() - saved > REPORT_EVERY_S:
                        save()
                        saved = time.monotonic()
                    on_outcome(outcome)
                    advance(done / len(tasks))
        finally:
            result = save()
        return result


def check_batch(
    manifest: Place,
    *,
    features: Preset | None = None,
    report: Place | None = None,
    settings: Settings | None = None,
) -> list[Row]:
    """The rows as `batch` would read them, or its refusal. No film is opened."""
    with working(settings) as home:
        report = report_path(manifest, bool(features), report)
        return _planned(Path(absolute(manifest)), report, features, home.settings)[0]


def report_path(manifest: Place, features: bool, report: Place | None = None) -> Path:
    name = f"{Path(manifest).stem}{'.features' if features else ''}.report.json"
    return Path(absolute(report or Path(manifest).parent / name))


def _planned(
    manifest: Path, report: Path, features: Preset | None, settings: Settings
) -> tuple[list[Row], list[Task]]:
    rows, recipe = read_manifest(manifest), read_recipe({}, features) if features else None
    if report.is_dir() or not report.parent.is_dir():
        raise InputError(f"The report cannot go to {report}; name a file in a folder that exists.")
    tasks = [Task(n, located(row, manifest.parent), settings, recipe) for n, row in rows.items()]
    check_tasks(tasks, manifest, report)
    return list(rows.values()), tasks
