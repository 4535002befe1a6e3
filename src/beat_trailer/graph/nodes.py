"""Each node calls its agent, and returns a line for the trace with its change to the state."""

import json
from typing import Any

from langgraph.types import interrupt

from beat_trailer.agents.aligner import complete
from beat_trailer.agents.analyzer import analyse
from beat_trailer.agents.assembler import assemble_and_render
from beat_trailer.agents.context import RunContext
from beat_trailer.agents.critic import criticise
from beat_trailer.agents.filling import fill
from beat_trailer.agents.parser import parse
from beat_trailer.agents.reviewer import with_edits
from beat_trailer.errors import InputError
from beat_trailer.graph.state import State
from beat_trailer.messages.base import clock
from beat_trailer.messages.conversation import Reading
from beat_trailer.messages.node_runs import counted
from beat_trailer.messages.run import Round
from beat_trailer.progress import note
from beat_trailer.tools.editing.changes import NOTHING, describe_changes
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.memory import after_change, after_talk
from beat_trailer.tools.editing.operations.apply import apply

NodeResult = tuple[str, dict[str, Any]]


def analyzer(state: State, context: RunContext) -> NodeResult:
    found = analyse(state.job.brief, context.cache)
    story_end = clock(found.film.rate.seconds(found.credits_frame))
    tempo = f"at {found.bpm:g} BPM" if found.bpm else "with no pulse"
    shots, bars = counted(found.shots, "shot"), counted(found.bars, "bar")
    summary = f"{shots}, the story ending at {story_end}; {bars} {tempo}"
    return "; ".join(filter(None, [summary, found.story])), {"analysis": found}


def parser(state: State, context: RunContext) -> NodeResult:
    job = state.job
    try:
        reading, start, cut = parse(job, _material(state, context), context)
    except InputError as error:
        return "refused", _as_reviewed(state, error)
    if job.unrendered and reading.go_to:
        cut = job.previous or cut
        reading = Reading()
    said = [
        json.dumps({"op": op.op} | op.model_dump(exclude_defaults=True), ensure_ascii=False)
        for op in reading.operations
    ]
    summary = (" ".join(said) or "no operation") + f", by {reading.model}" * bool(reading.model)
    return summary, {"reading": reading, "start": start, "cut": cut}


def aligner(state: State, context: RunContext) -> NodeResult:
    assert state.cut
    job, material = state.job, _material(state, context)
    try:
        if state.rounds:
            critique = state.rounds[-1].critique
            edited = with_edits(state.cut, critique.operations, job.instruction, material)
            cut, how = fill(apply(edited, critique.fixes, material), material)
        else:
            cut, how = complete(state.cut, job, material, context)
    except InputError as error:
        if state.rounds:
            note("No other shots could take the place of those that the Critic faulted.")
            return "nothing left to choose from", {"cut": None}
        return "refused", _as_reviewed(state, error)
    if (
        job.cut
        and not (job.render_anyway or job.unrendered)
        and describe_changes(job.cut, cut) == [NOTHING]
    ):
        return "nothing to change", {"cut": None}
    # A model's operations are filled as it works, so that it sees what they come to.
    waiting = state.start if state.start and state.reading.model and not state.rounds else state.cut
    new = len({c.id for c in cut.clips if c.id in cut.scores} - {c.id for c in waiting.clips})
    summary = f"{new} of {counted(len(cut.clips), 'clip')} chosen by {material.services.scorer}."
    return " ".join([summary, *how]), {"cut": cut}


def review(state: State, context: RunContext) -> NodeResult:
    """Waits for the user: an empty answer renders the cut, and any other is a further request."""
    if not (request := interrupt("Render this cut, or say what to change.")["request"]):
        return "accepted", {}
    assert state.cut
    job, start = state.job, state.start
    update: dict[str, Any] = {
        "instruction": request,
        "operations": [],
        "edited": None,
        "unrendered": state.cut,
    }
    if start and start != state.cut and not start.gaps:
        update |= {
            "previous": start,
            "memory": after_change(job.memory, state.reading, start, state.cut),
        }
    else:
        update["memory"] = after_talk(job.memory, state.reading)
    return f"sent back: {request}", {
        "job": job.model_copy(update=update),
        "cut": None,
        "sent_back": True,
    }


def assembler(state: State, context: RunContext) -> NodeResult:
    assert state.cut
    video = context.folder.round_video(len(state.rounds))
    earlier = state.rounds[-1].cut if state.rounds else state.known
    cut, loudness = assemble_and_render(
        _material(state, context), state.job.brief, state.cut, earlier, video, context.cache
    )
    parts = f"clips: {len(cut.clips)}, lines: {len(cut.lines)}, cards: {len(cut.cards)}"
    return f"{parts}; {loudness.lufs:.1f} LUFS", {"cut": cut, "loudness": loudness}


def critic(state: State, context: RunContext) -> NodeResult:
    assert state.cut and state.loudness
    critique = criticise(
        _material(state, context),
        state.job,
        state.cut,
        state.known,
        state.loudness,
        context.folder.round_video(len(state.rounds)),
        context,
        is_heeded=state.allows_round(len(state.rounds) + 2),
    )
    rounds = [*state.rounds, Round(cut=state.cut, critique=critique)]
    operations = len(critique.fixes) + len(critique.operations)
    counts = f"findings: {len(critique.findings)}, operations: {operations}"
    return f"round {len(rounds)}; {counts}", {"rounds": rounds}


def _as_reviewed(state: State, error: InputError) -> dict[str, Any]:
    """A refusal ends the job, unless it is of an answer at a review, which then goes on waiting."""
    if not state.sent_back:
        raise error
    cut = state.job.unrendered
    return {"reading": Reading(replies=[str(error)]), "start": cut, "cut": cut}


def _material(state: State, context: RunContext) -> Material:
    assert state.analysis
    return context.material(state.job.brief, state.analysis)
