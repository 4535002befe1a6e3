"""A trace's events, grouped by the node that they happened in."""

from dataclasses import dataclass

from beat_trailer.messages.run import TraceEvent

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
    """A node is recorded when it ends. A stage that repeats inside it is shown once, summed."""
    found: list[NodeRun] = []
    inside: list[TraceEvent] = []
    for event in events:
        if event.kind == "node":
            found.append(NodeRun(event.node, inside, event))
            inside = []
        elif event.kind == "stage" and inside and inside[-1].text == event.text:
            inside[-1] = event.model_copy(update={"seconds": inside[-1].seconds + event.seconds})
        else:
            inside.append(event)
    return [*found, NodeRun(inside[-1].node, inside, None)] if inside else found
