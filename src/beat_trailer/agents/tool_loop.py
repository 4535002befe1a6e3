"""A model's work at a desk: turns of tool calls, bounded in steps, pictures and tokens."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from PIL import Image

from beat_trailer.agents.context import RunContext
from beat_trailer.agents.model.client import ContextError, ReplyError, image_block
from beat_trailer.agents.toolbox.calling import Tools, call_tool, function_of
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.agents.toolbox.looking import Answer
from beat_trailer.messages.run import ToolUse, TraceEvent
from beat_trailer.progress import stage
from beat_trailer.settings import Agent

MOST_TURNS, MOST_CALLS, MOST_IMAGES, MOST_REPEATS = 16, 120, 60, 3
"""In one piece of work. A call may be repeated this often on one and the same cut."""
REPLY_SHARE = 0.15
"""Of the context, left for the model's reply."""
CHARACTERS_A_TOKEN, PIXELS_A_TOKEN = 2.8, 800
"""On the safe side for rows of numbers, and for the models that we know."""
SHRINKS = (1.0, 0.7, 0.5)
STUB_CHARACTERS, MOST_SAID = 200, 1200
LAST_TURN = "You have no more tool calls. Answer now."
NODES = {"parser": "parser", "writer": "aligner", "critic": "critic"}


class Stopped(Exception):
    """The model went past a bound, or gave no usable reply. Its work is not to be used."""


@dataclass
class _Turn:
    """A message, with its pictures kept apart so that they can be dropped."""

    message: BaseMessage
    images: Sequence[Image.Image] = ()

    @property
    def tokens(self) -> float:
        calls = getattr(self.message, "tool_calls", "")
        pixels = sum(image.width * image.height for image in self.images)
        return len(f"{self.message.text}{calls}") / CHARACTERS_A_TOKEN + pixels / PIXELS_A_TOKEN

    def sent(self) -> BaseMessage:
        if not self.images:
            return self.message
        text = {"type": "text", "text": self.message.text}
        return HumanMessage([*map(image_block, self.images), text])


@dataclass
class ToolLoop:
    agent: Agent
    desk: Desk
    tools: Tools
    context: RunContext
    _turns: list[_Turn] = field(default_factory=list)
    _calls: Counter[tuple[str, str, int]] = field(default_factory=Counter)
    _images: int = 0

    def run(self, brief: str, task: str, images: Sequence[Image.Image] = ()) -> str:
        """The model's last words, once it has no more calls. Its changes are on the desk.

        Raises `Stopped`, or `ModelError` if the backend cannot be reached.
        """
        self._turns = [_Turn(SystemMessage(brief)), _Turn(HumanMessage(task), images)]
        for left in reversed(range(MOST_TURNS)):
            with stage(f"Asking the {self.agent}'s model"):
                reply = self._reply()
            if not (reply.tool_calls or reply.invalid_tool_calls):
                return _plain(str(reply.text))
            if left:
                self._answer(reply, last=left == 1)
        raise Stopped(f"it was still calling tools after {MOST_TURNS} turns")

    def _reply(self) -> AIMessage:
        models, functions = self.context.models, [function_of(x) for x in self.tools.values()]
        room = (1 - REPLY_SHARE) * models.context_tokens(self.agent)
        for share in SHRINKS:
            self._fit(share * room - len(json.dumps(functions)) / 4)
            try:
                return models.reply(self.agent, [turn.sent() for turn in self._turns], functions)
            except ContextError as error:
                cause = error.cause
            except ReplyError as error:
                raise Stopped(error.cause) from error
        raise Stopped(f"its context is too short ({cause})")

    def _fit(self, tokens: float) -> None:
        """Drop the oldest pictures and cut the oldest answers short, but never the task's text."""
        newest = max((n for n, x in enumerate(self._turns) if x.message.type == "ai"), default=0)
        for turn in [*self._turns[2:newest], self._turns[1], *self._turns[max(newest, 2) :]]:
            while turn.images and sum(each.tokens for each in self._turns) > tokens:
                turn.images = turn.images[1:]
                text = f"{turn.message.text}\n(A picture is left out here, for lack of room.)"
                turn.message = HumanMessage(text)
            over = sum(each.tokens for each in self._turns) > tokens
            if over and turn.message.type == "tool" and len(turn.message.text) > STUB_CHARACTERS:
                stub = f"{turn.message.text[: STUB_CHARACTERS - 40]} (cut short, for lack of room)"
                turn.message = turn.message.model_copy(update={"content": stub})

    def _answer(self, reply: AIMessage, last: bool) -> None:
        # A call whose arguments are not JSON is kept with none, since servers refuse to read it.
        broken: list[dict[str, Any]] = [
            {"name": call["name"] or "unnamed", "args": {}, "id": call["id"]}
            for call in reply.invalid_tool_calls
        ]
        calls: list[Any] = [*reply.tool_calls, *broken]
        self._turns.append(
            _Turn(reply.model_copy(update={"tool_calls": calls, "invalid_tool_calls": []}))
        )
        images, sources, first = list[Image.Image](), list[str](), len(self._turns)
        for call in calls:
            answer = self._call(call["name"], call["args"], call in broken)
            text = answer.text + f"\n{LAST_TURN}" * (last and call is calls[-1])
            self._turns.append(_Turn(ToolMessage(text, tool_call_id=call["id"])))
            images += answer.images
            sources += [f"call {len(self._turns) - first} ({call['name']})"] * len(answer.images)
        if images:
            said = HumanMessage(f"These pictures are from: {', '.join(sources)}.")
            self._turns.append(_Turn(said, images))

    def _call(self, name: str, arguments: dict[str, Any], broken: bool) -> Answer:
        key = name, json.dumps(arguments, sort_keys=True), hash(self.desk.cut.model_dump_json())
        self._calls[key] += 1
        if self._calls[key] > MOST_REPEATS:
            raise Stopped(f"it kept repeating its call of {_plain(name)[:40]}")
        if self._calls.total() > MOST_CALLS:
            raise Stopped(f"it made more than {MOST_CALLS} calls")
        if broken:
            answer = Answer("Refused: the arguments are not valid JSON.", refused=True)
        else:
            answer = call_tool(self.desk, self.tools, name, arguments)
        self._images += len(answer.images)
        if answer.images and self._images > MOST_IMAGES:
            answer = Answer(f"{answer.text}\nYou can be shown no more pictures.")
        use = ToolUse(
            name=name,
            arguments=arguments,
            result=answer.text,
            refused=answer.refused,
            images=len(answer.images),
        )
        self.context.folder.record(
            TraceEvent(kind="tool", node=NODES[self.agent], text=name, tool=use)
        )
        return answer


def _plain(text: str) -> str:
    """On one line, and with nothing that a terminal would act on."""
    return "".join(filter(str.isprintable, " ".join(text.split())))[:MOST_SAID]
