"""A trace as text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from textwrap import indent

from beat_trailer.messages.base import clock
from beat_trailer.messages.node_runs import as_called, counted, node_runs, tokens, usage
from beat_trailer.messages.run import Trace, TraceEvent, Version
from beat_trailer.messages.shot_reason import ShotReason
from beat_trailer.tools.editing.parts import describe_outline
from beat_trailer.tools.editing.terms import outcome, search_sums, shown_terms, why_chosen

WORTH_A_LINE_S = 0.2


def trace_lines(trace: Trace, reasons: Sequence[ShotReason] = ()) -> Iterator[str]:
    """`reasons` are for every shot of the film. Without them, only the excluded are listed."""
    yield f"Run {trace.run}, version {trace.number}" + ("" if trace.version else " (unfinished)")
    if trace.version and trace.version.instruction:
        yield f'Request: "{trace.version.instruction}"'
    yield from _agents(trace.events)
    yield "\nTokens"
    used = [f"  {agent.capitalize()}: {said}" for agent, said in usage(trace.events).items()]
    yield from used or ["  No model was called."]
    if trace.version:
        yield from _rounds(trace.version)
        yield from _outline(trace.version)
        yield from _clips(trace.version)
        yield from _excluded(trace.version)
        excluded = {each.shot for each in trace.version.excluded}
        others = [x for x in reasons if x.shot not in excluded and x.kind != "in the cut"]
        yield from ["\nOther shots that are not in the cut"] if others else []
        yield from (f"  {each.text}" for each in others)


def reason_lines(reason: ShotReason) -> Iterator[str]:
    yield reason.text
    if terms := _terms(reason.terms):
        yield f"  In clip {reason.clip}'s place, {sum(reason.terms.values()):+.2f}: {terms}"


def _terms(terms: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:+.2f}" for name, value in shown_terms(terms).items())


def _agents(events: list[TraceEvent]) -> Iterator[str]:
    for node_run in node_runs(events):
        yield f"\n{node_run.node.capitalize()}, " + (
            f"{node_run.end.seconds:.1f} s" if node_run.end else "not finished"
        )
        for event in node_run.inside:
            if call := event.call:
                counts = f"{counted(call.images, 'image')}, {tokens(call)}, {call.seconds:.1f} s"
                yield f"  The {call.agent} asked {call.backend}: {counts}"
                yield from _quoted(call.prompt, "    > ")
                yield from _quoted(call.reply, "    < ")
                yield from _quoted(call.error or "", "    ! ")
            elif tool := event.tool:
                shown = f", {counted(tool.images, 'image')}" * bool(tool.images)
                called = as_called(tool).replace("\n", " ")
                yield f"  Tool: {called}{shown}" + ", refused" * tool.refused
                yield from _quoted(tool.result, "    ! " if tool.refused else "    = ")
            elif event.kind == "note":
                yield f"  Note: {event.text}"
            elif event.seconds >= WORTH_A_LINE_S:
                yield f"  {event.text}: {event.seconds:.1f} s"
        if node_run.end:
            yield f"  -> {node_run.message}: {node_run.end.text}"


def _quoted(text: str, mark: str) -> list[str]:
    """Every line is marked, so that none can pass for the trace's own."""
    return [indent(text, mark)] if text else []


def _rounds(version: Version) -> Iterator[str]:
    for index, each in enumerate(version.rounds):
        critique = each.critique
        yield f"\nRound {index + 1}" + (", delivered" if index == version.delivered else "")
        for rule in critique.measurements:
            yield f"  {'ok  ' if rule.holds else 'FAIL'} {rule.rule}: {rule.figure}"
        yield f"  {critique.viewing}"
        yield from (f"  {name}: {rating:g}" for name, rating in critique.ratings.items())
        yield from (f"  The model's edit: {as_called(each)}" for each in critique.operations)
        for finding in critique.findings:
            source = finding.source
            fix = f"; removes the clip from {clock(source.start_s)} of the film" if source else ""
            yield f"  {clock(finding.at_s)}, bar {finding.bar}: {finding.text}{fix}"


def _outline(version: Version) -> Iterator[str]:
    if version.cut.outline:
        yield "\nOutline"
        yield from (f"  {part}" for part in describe_outline(version.cut))


def _clips(version: Version) -> Iterator[str]:
    cut, seconds = version.cut, version.cut.rate.seconds
    yield f"\nClips, by {version.scorer}"
    yield from (f"  {said}" for said in search_sums(cut))
    for number, clip in enumerate(cut.clips, 1):
        at, source = clock(seconds(clip.at_frame)), clock(seconds(clip.source_frame))
        locked = ", locked" * clip.locked
        yield f"  {number}. {at}, {seconds(clip.frames):.1f} s from {source}, id {clip.id}{locked}"
        yield f"     {why_chosen(cut, clip)}"
        if (score := cut.scores.get(clip.id)) and score.terms:
            yield f"     score {score.total:.2f}: {_terms(score.weighed)}"
            yield "     runners-up:" + " none" * (not score.runners_up)
            for each in score.runners_up:
                name = f"shot {each.shot} at {clock(seconds(each.source_frame))}"
                yield f"       {name} ({each.score:.2f}) {outcome(score, each)}"


def _excluded(version: Version) -> Iterator[str]:
    yield "\nExcluded shots"
    # Shots that follow one another keep the same distance from their place in the list.
    for (_, reason), group in groupby(
        enumerate(version.excluded), key=lambda pair: (pair[1].shot - pair[0], pair[1].reason)
    ):
        first, *rest = (shot for _, shot in group)
        last = rest[-1] if rest else first
        numbers = f"{first.shot} to {last.shot}" if rest else str(first.shot)
        yield f"  {numbers} ({clock(first.start_s)} to {clock(last.end_s)}): {reason}"
