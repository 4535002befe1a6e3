"""The cut as it will be once the queue is done, so that an edit shows before its render."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import Operation
from beat_trailer.messages.run import RunSummary
from beat_trailer.web.asks import Change, Edit
from beat_trailer.web.job import Job


@dataclass(frozen=True)
class Step:
    """A change that has no version yet."""

    job: str
    operations: Sequence[Operation]
    """Empty for a request in words, of which nothing is known until its cut is chosen."""
    chosen: Cut | None


def steps_ahead(jobs: Sequence[Job], summary: RunSummary, shown: int) -> list[Step]:
    """The run's queued changes that build on the version shown, in their order."""
    steps: list[Step] = []
    base = summary.present
    for job in jobs:
        ask = job.ask
        if not (job.active and job.run == summary.run and isinstance(ask, Change)):
            continue
        if job.number in summary.versions:
            continue
        overtaken = ask.newest is not None and ask.newest < summary.versions[-1]
        base = ask.version if ask.branch and not overtaken else base
        if base == shown:
            operations = ask.operations if isinstance(ask, Edit) else []
            steps.append(Step(job.id, operations, job.progress.cut))
    return steps


def stamp_of(steps: Sequence[Step], waits: bool) -> str:
    """It changes when `foreseen` may. A choice changes only a foreseen cut that `waits` for one."""
    known = (step for step in steps if step.operations or step.chosen)
    return " ".join(step.job + ("+" * bool(step.chosen) if waits else "=") for step in known)


def foreseen(
    cut: Cut, steps: Sequence[Step], tried: Callable[[Cut, Sequence[Operation]], Cut]
) -> tuple[Cut, list[str]]:
    """The cut after the steps, and why any of them will be refused."""
    refusals = []
    for step in steps:
        try:
            cut = step.chosen or (tried(cut, step.operations) if step.operations else cut)
        except InputError as error:
            refusals.append(str(error))
    return cut, refusals
