"""A trace's events, grouped by the node that they happened in, and the tokens that they used."""

import json
from dataclasses import dataclass

from beat_trailer.messages.models import ModelCall
from beat_trailer.messages.operations import Operation
from beat_trailer.messages.run import ToolUse, TraceEvent

SENDS = {
    "analyzer": "Analysis",
    "parser": "Operations",
    "aligner": "Cut",
    "review": "Answer",
    "assembler": "Render",
    "critic": "Critique",
}


@dataclass(frozen=True)
class NodeRun:
    """One pass through a node. `end` is None if the run stopped inside it."""

    node: str
    inside: list[TraceEvent]
    end: TraceEvent | None

    @property
    def message(self) -> str:
        return SENDS[self.node]


def node_runs(events: list[TraceEvent]) -> list[NodeRun]:
    """A node is recorded when it ends. A stage that repeats inside it is shown once, summed.

    The Parser's work may come first of all, if a model outside BEAT did it.
    """
    found: list[NodeRun] = []
    inside: list[TraceEvent] = []
    for event in events:
        if event.kind == "node":
            early = [x for x in inside if (x.node, event.node) == ("parser", "analyzer")]
            found.append(NodeRun(event.node, [x for x in inside if x not in early], event))
            inside = early
        elif event.kind == "stage" and inside and inside[-1].text == event.text:
            inside[-1] = event.model_copy(update={"seconds": inside[-1].seconds + event.seconds})
        else:
            inside.append(event)
    return [*found, NodeRun(inside[-1].node, inside, None)] if inside else found


def counted(count: int, noun: str) -> str:
    """Such as "1 image" or "1,200 tokens"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def tokens(*calls: ModelCall) -> str:
    """What the calls used together, as far as their backends said."""
    if not (told := [call for call in calls if call.input_tokens is not None]):
        return "tokens not reported"
    read = sum(call.input_tokens or 0 for call in told)
    written = sum(call.output_tokens or 0 for call in told)
    untold = len(calls) - len(told)
    rest = f" (not reported for {counted(untold, 'call')})" if untold else ""
    return f"{counted(read, 'token')} in, {written:,} out{rest}"


def usage(events: list[TraceEvent]) -> dict[str, str]:
    """What each agent that called a model used, in the order of calling, and then all of them."""
    calls = [event.call for event in events if event.call]
    by_agent = {call.agent: [x for x in calls if x.agent == call.agent] for call in calls}
    return {
        agent: ", ".join(
            [counted(len(own), "call"), counted(sum(x.images for x in own), "image"), tokens(*own)]
        )
        for agent, own in (by_agent | {"all": calls} if len(by_agent) > 1 else by_agent).items()
    }


def as_called(tool: ToolUse | Operation) -> str:
    """Such as `trim(id="c3", by_s=0.5)`."""
    if not isinstance(tool, ToolUse):
        fields = tool.model_dump(mode="json", exclude_defaults=True)
        tool = ToolUse(name=tool.op, arguments=fields, result="")
    given = (f"{name}={json.dumps(x, ensure_ascii=False)}" for name, x in tool.arguments.items())
    return f"{tool.name}({', '.join(given)})"
