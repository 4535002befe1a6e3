"""Carrying out one request of a run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from beat_trailer.api.delivery import deliver
from beat_trailer.api.result import Result
from beat_trailer.api.working import Home
from beat_trailer.errors import InputError, ModelError
from beat_trailer.messages.conversation import Reading
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.run import Attention, JobRecord, TraceEvent, Version
from beat_trailer.store.runs import Run, VersionFolder
from beat_trailer.tools.editing.changes import NOTHING, describe_changes
from beat_trailer.tools.editing.memory import after_talk

OnCut = Callable[[Cut], None] | None
"""Called with each round's cut, well before its video is ready."""


def submit_job(
    home: Home,
    run: Run,
    record: JobRecord,
    llm: Any,
    on_cut: OnCut,
    earlier: Sequence[TraceEvent] = (),
) -> Result:
    """A request that is refused leaves nothing behind. Any other failure can be resumed.

    Its trace begins with what was done for it `earlier`.
    """
    folder = run.begin(record)
    for event in earlier:
        folder.record(event)
    try:
        return carry_out(home, run, folder, llm, on_cut)
    except InputError:
        if folder.path.exists() and not folder.finished:
            run.discard(folder)
        raise


def carry_out(
    home: Home,
    run: Run,
    folder: VersionFolder,
    llm: Any,
    on_cut: OnCut,
    answer: str = "",
    output: Path | None = None,
) -> Result:
    # LangGraph takes a second to import, which the verbs that run no agent do without.
    from beat_trailer.agents.context import open_context
    from beat_trailer.graph.driver import Paused, drive, forget
    from beat_trailer.graph.release_one import upgrade

    output = output or Path(folder.request().output)
    if not folder.finished:
        context = open_context(home.settings, folder, llm)
        try:
            if upgrade(run, folder, home.cache):
                drive(run, context)
            outcome = drive(run, context, answer, on_cut)
        except ModelError as error:
            raise ModelError(f"{error} Then continue with: beat resume {run.id}") from error
        if isinstance(outcome, Paused):
            return Result(run.id, outcome.cut, None, output, replies=outcome.replies)
        record = folder.job()
        if isinstance(outcome, Reading):
            notes = [event.text for event in folder.events() if event.kind == "note"]
            forget(run, record)
            run.discard(folder)
            return _without_version(home, run, record, outcome, notes, output)
        folder.finish(outcome)
        forget(run, record)
    return deliver(home, run, folder, output)


def go_to(home: Home, run: Run, number: int, output: Path) -> Result:
    """Make a stored version the present one, and say how it differs from the one that was."""
    was = run.version().cut
    result = deliver(home, run, run.folder(number), output)
    said = [f"Version {number} is the present one again.", *describe_changes(was, result.cut)]
    return _saying(result, [each for each in said if each != NOTHING], [], [])


def version_meant(run: Run, present: Version, go_to: str | int) -> int:
    """The number of the version that "undo", "redo", "base" or "first" means."""
    if isinstance(go_to, int):
        return go_to
    finished = [folder for folder in run.folders() if folder.finished]
    if go_to == "redo":
        later = [each.number for each in finished if each.request().parent == present.number]
        if not later:
            raise InputError("Nothing has been undone, so there is nothing to redo.")
        return later[-1]
    if present.parent is None:
        raise InputError("This is the first version, so there is nothing to undo.")
    return {"first": finished[0].number, "base": present.base or present.parent}.get(
        go_to, present.parent
    )


def _without_version(
    home: Home, run: Run, record: JobRecord, reading: Reading, notes: list[str], output: Path
) -> Result:
    present, meant = run.version(), run.version(record.parent)
    if reading.go_to:
        return go_to(home, run, version_meant(run, meant, reading.go_to), output)
    run.remember(Attention(version=meant.number, memory=after_talk(record.job.memory, reading)))
    result = Result(run.id, present.cut, present, Path(run.head().output))
    if output != result.video:
        result = deliver(home, run, run.folder(), output)
    asked_to_change = reading.operations or reading.unread or reading.model or not reading.replies
    return _saying(result, [NOTHING] if asked_to_change else [], reading.replies, notes)


def _saying(result: Result, changes: list[str], replies: list[str], notes: list[str]) -> Result:
    assert result.version
    update = {"changes": changes, "replies": replies, "notes": notes}
    return replace(result, version=result.version.model_copy(update=update), is_new=False)
