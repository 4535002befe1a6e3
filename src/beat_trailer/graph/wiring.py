"""The graph.

START ─ analyzer ─ parser ─ aligner ─ (review) ─ assembler ─ critic ─ END
                              ▲                                │
                              └──── at most three rounds ──────┘
"""

import time
from collections.abc import Callable
from typing import Any, Literal

from langgraph.graph import START, StateGraph
from langgraph.runtime import get_runtime

from beat_trailer.agents.context import RunContext
from beat_trailer.graph import nodes
from beat_trailer.graph.state import Start, State
from beat_trailer.messages.run import TraceEvent
from beat_trailer.progress import Event, listening, stage

Node = Callable[[State, RunContext], nodes.NodeResult]


def build_graph(
    context: Callable[[], RunContext] = lambda: get_runtime(RunContext).context,
) -> StateGraph[State, Any, Start]:
    """Settings and clients come from the runtime context, so that no key can reach a checkpoint."""
    graph: StateGraph[State, Any, Start] = StateGraph(State, input_schema=Start)
    for node in (
        nodes.analyzer,
        nodes.parser,
        nodes.aligner,
        nodes.review,
        nodes.assembler,
        nodes.critic,
    ):
        graph.add_node(node.__name__, _traced(node, context))
    graph.add_edge(START, "analyzer")
    graph.add_edge("analyzer", "parser")
    graph.add_edge("parser", "aligner")
    graph.add_conditional_edges("aligner", _after_aligner)
    graph.add_conditional_edges("review", _after_review)
    graph.add_edge("assembler", "critic")
    graph.add_conditional_edges("critic", _after_critic)
    return graph


def _after_aligner(state: State) -> Literal["review", "assembler", "__end__"]:
    if state.cut is None:
        return "__end__"
    return "review" if state.job.review and not state.rounds else "assembler"


def _after_review(state: State) -> Literal["parser", "assembler"]:
    return "assembler" if state.cut else "parser"


def _after_critic(state: State) -> Literal["aligner", "__end__"]:
    critique = state.rounds[-1].critique
    again = (critique.fixes or critique.operations) and state.allows_round(len(state.rounds) + 1)
    return "aligner" if again else "__end__"


def _traced(node: Node, context: Callable[[], RunContext]) -> Any:
    name = node.__name__

    def run(state: State) -> dict[str, Any]:
        opened, started = context(), time.perf_counter()

        recorded: set[Event] = set()

        def record(event: Event) -> None:
            if event.kind in ("end", "note") and event not in recorded:
                recorded.add(event)
                kind: Literal["note", "stage"] = "note" if event.kind == "note" else "stage"
                opened.folder.record(
                    TraceEvent(kind=kind, node=name, text=event.text, seconds=event.seconds)
                )

        with stage(name.capitalize()), listening(record):
            summary, update = node(state, opened)
        seconds = time.perf_counter() - started
        opened.folder.record(TraceEvent(kind="node", node=name, text=summary, seconds=seconds))
        return update

    return run
