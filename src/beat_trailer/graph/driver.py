"""Taking one stored job through the graph, from its start or from its last checkpoint."""

from collections.abc import Callable
from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command
from langsmith import tracing_context

from beat_trailer.agents.context import RunContext
from beat_trailer.errors import InputError
from beat_trailer.graph.checkpoints import checkpointer
from beat_trailer.graph.state import State
from beat_trailer.graph.wiring import build_graph
from beat_trailer.messages.conversation import Reading
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.operations import SetSubject
from beat_trailer.messages.run import JobRecord, Version
from beat_trailer.store.inputs import check_unchanged
from beat_trailer.store.runs import Run
from beat_trailer.tools.editing.changes import describe_changes
from beat_trailer.tools.editing.filling import doubts
from beat_trailer.tools.editing.guard import story_end
from beat_trailer.tools.editing.memory import after_change
from beat_trailer.tools.editing.planning.excluded import excluded_shots


class Paused(NamedTuple):
    """A cut that waits for review."""

    cut: Cut
    replies: list[str]


def drive(
    run: Run, context: RunContext, answer: str = "", on_cut: Callable[[Cut], None] | None = None
) -> Version | Paused | Reading:
    """The finished version, the cut that waits for review, or the reading of a request that
    changes nothing. `answer` ends a wait for review."""
    record = context.folder.job()
    config: RunnableConfig = {"configurable": {"thread_id": record.thread}}
    # A variable set for other work would send the film's lines and pictures to LangSmith.
    with checkpointer(run.checkpoints) as saver, tracing_context(enabled=False):
        graph = build_graph().compile(saver)
        start: Any = {"job": record.job}
        if (snapshot := graph.get_state(config)).values:
            if analysis := snapshot.values.get("analysis"):
                check_unchanged(record.job.brief, analysis, context.cache)
            start = Command(resume={"request": answer}) if snapshot.interrupts else None
        if answer and not snapshot.interrupts:
            raise InputError("This run is not waiting for a review; resume it, and then revise it.")
        for update in graph.stream(
            start, config, context=context, durability="sync", stream_mode="updates"
        ):
            if on_cut and (cut := (update.get("aligner") or {}).get("cut")):
                on_cut(cut)
        snapshot = graph.get_state(config)

    state = State(**snapshot.values)
    if snapshot.interrupts and state.cut:
        return Paused(state.cut, state.reading.replies)
    return _version(record, state, context) if state.rounds else _without_change(state, context)


def forget(run: Run, record: JobRecord) -> None:
    """Drop the checkpoints of a job that is over."""
    with checkpointer(run.checkpoints) as saver:
        saver.setup()
        saver.delete_thread(record.thread)


def _version(record: JobRecord, state: State, context: RunContext) -> Version:
    assert state.analysis
    job, reading = state.job, state.reading
    material = context.material(job.brief, state.analysis)
    delivered = state.best_round
    cut = state.rounds[delivered].cut
    same_footage = job.cut and set(cut.sources()) <= set(job.cut.sources())
    ruled = job.cut and job.cut.rules.subjects != cut.rules.subjects
    notes = (each.text for each in context.folder.events() if each.kind == "note")
    return Version(
        number=context.folder.number,
        parent=record.parent,
        base=record.base if reading.corrects_last and not job.unrendered else record.parent,
        instruction=record.asked or record.job.instruction,
        operations=reading.operations,
        brief=job.brief,
        analysis=state.analysis,
        scorer=material.services.scorer,
        story_end_s=cut.rate.seconds(story_end(material, cut.rules)),
        rounds=state.rounds,
        delivered=delivered,
        excluded=excluded_shots(material, cut.rules),
        changes=describe_changes(job.cut, cut) if job.cut else [],
        replies=reading.replies + (doubts(material, cut) if ruled or not same_footage else []),
        notes=list(dict.fromkeys(notes)),
        memory=after_change(job.memory, reading, state.known, cut),
    )


def _without_change(state: State, context: RunContext) -> Reading:
    """To ask again for a subject to be kept out is to be told again what is in doubt."""
    reading, job = state.reading, state.job
    assert state.analysis and job.cut
    if not any(isinstance(op, SetSubject) and op.stance == "none" for op in reading.operations):
        return reading
    said = doubts(context.material(job.brief, state.analysis), job.cut)
    return reading.model_copy(update={"replies": reading.replies + said})
