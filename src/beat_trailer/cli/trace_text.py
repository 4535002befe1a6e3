"""A trace as text."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import indent

from beat_trailer.messages.base import clock
from beat_trailer.messages.node_runs import node_runs
from beat_trailer.messages.run import Trace, TraceEvent, Version
from beat_trailer.tools.editing.parts import describe_outline

WORTH_A_LINE_S = 0.2


def trace_lines(trace: Trace) -> Iterator[str]:
    yield f"Run {trace.run}, version {trace.number}" + ("" if trace.version else " (unfinished)")
    if trace.version and trace.version.instruction:
        yield f'Request: "{trace.version.instruction}"'
    yield from _agents(trace.events)
    if trace.version:
        yield from _rounds(trace.version)
        yield from _outline(trace.version)
        yield from _clips(trace.version)
        yield from _excluded(trace.version)


def _agents(events: list[TraceEvent]) -> Iterator[str]:
    for node_run in node_runs(events):
        yield f"\n{node_run.node.capitalize()}, " + (
            f"{node_run.end.seconds:.1f} s" if node_run.end else "not finished"
        )
        for event in node_run.inside:
            if call := event.call:
                tokens = f"{call.input_tokens} tokens in, {call.output_tokens} out".replace(
                    "None", "?"
                )
                counts = f"{call.images} images, {tokens}, {call.seconds:.1f} s"
                yield f"  The {call.agent} asked {call.backend}: {counts}"
                yield indent(call.prompt, "    > ")
                yield indent(call.reply, "    < ")
                yield from [f"    ! {call.error}"] if call.error else []
            elif event.kind == "note":
                yield f"  Note: {event.text}"
            elif event.seconds >= WORTH_A_LINE_S:
                yield f"  {event.text}: {event.seconds:.1f} s"
        if node_run.end:
            yield f"  -> {node_run.message}: {node_run.end.text}"


def _rounds(version: Version) -> Iterator[str]:
    for index, each in enumerate(version.rounds):
        critique = each.critique
        yield f"\nRound {index + 1}" + (", delivered" if index == version.delivered else "")
        for rule in critique.measurements:
            yield f"  {'ok  ' if rule.holds else 'FAIL'} {rule.rule}: {rule.figure}"
        yield f"  {critique.viewing}"
        yield from (f"  {name}: {rating:g}" for name, rating in critique.ratings.items())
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
    for number, clip in enumerate(cut.clips, 1):
        at, source = clock(seconds(clip.at_frame)), clock(seconds(clip.source_frame))
        locked = ", locked" * clip.locked
        yield f"  {number}. {at}, {seconds(clip.frames):.1f} s from {source}, id {clip.id}{locked}"
        if clip.reason != "chosen":
            yield (
                "     "
                + {"line": "the picture of its line", "request": "as you asked"}[clip.reason]
            )
        if (score := cut.scores.get(clip.id)) and score.terms:
            terms = ", ".join(
                f"{name} {value:+.2f}" for name, value in score.terms.items() if value
            )
            yield f"     score {sum(score.terms.values()):.2f}: {terms}"
            others = (f"{clock(seconds(x.source_frame))} ({x.score:.2f})" for x in score.runners_up)
            yield f"     runners-up: {', '.join(others) or 'none'}"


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
