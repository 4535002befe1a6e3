"""A stand-in for a capable model, for `ScriptedChat` here and for the mock server."""

import base64
import io
import json
import re
import uuid
from contextlib import contextmanager
from typing import Any

import numpy as np
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from PIL import Image
from pydantic import Field

from beat_trailer.agents.model import trial
from beat_trailer.agents.model.client import Models
from beat_trailer.progress import listening
from beat_trailer.prompts import render
from beat_trailer.settings import load_settings

ASKS_FOR = {
    "watch": '"complaints"',
    "check_schema": '{"sum"',
}


def review(rating=8, complaints=None):
    """The critic's reply. `complaints` maps shot numbers, from 1, to reasons."""
    ratings = dict.fromkeys(["pacing", "coherence", "variety", "engagement", "narrative"], rating)
    found = [{"shot": shot, "reason": why} for shot, why in (complaints or {}).items()]
    return ratings | {"complaints": found}


def text_of(turn):
    content = turn["content"] or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def images_of(turn):
    parts = [] if isinstance(turn["content"], str) else turn["content"] or []
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]


def calling(tool, /, **arguments):
    """A model's turn that calls one tool. For several, see `together`."""
    return AIMessage("", tool_calls=[{"name": tool, "args": arguments, "id": uuid.uuid4().hex[:9]}])


def together(*turns, text=""):
    return AIMessage(text, tool_calls=[call for turn in turns for call in turn.tool_calls])


def in_trial(turns, weak=False, blind=False):
    """The answer to a turn of the short trial, or None if these turns are no part of it."""
    if text_of(turns[0]) == render("trial_sight"):
        sees = images_of(turns[0]) and not blind
        return AIMessage(", ".join(trial.SEEN) if sees else "The green tile is 1, the blue 2.")
    if text_of(turns[0]) != render("trial_brief"):
        return None
    if weak:
        return calling("remove_music")
    if text_of(turns[-1]) == trial.NOTE:
        return calling(trial.LOOK)
    return calling("remove_clip", clip_id=58) if turns[-1]["role"] == "tool" else AIMessage("Good.")


class Script:
    """Answers each prompt sensibly, after any replies that are queued under the prompt's name.

    `Script(watch=[review(complaints={3: "blurred"})])` complains once. A reply is a dict, raw
    text, or an exception to raise. The calibration's bad reel takes nothing from the queue: it is
    rated `bad_reel`. `asked` lists the name and turns of every request.
    """

    def __init__(self, bad_reel=2, **queues):
        assert queues.keys() <= ASKS_FOR.keys()
        self.bad_reel, self.asked = bad_reel, []
        self.queues = {name: list(replies) for name, replies in queues.items()}

    def __call__(self, turns):
        name = next(name for name, key in ASKS_FOR.items() if key in text_of(turns[0]))
        images = images_of(turns[0])
        self.asked.append((name, turns))
        if name == "watch" and is_spoilt(images[0]):
            reply = review(self.bad_reel)
        elif self.queues.get(name):
            reply = self.queues[name].pop(0)
        else:
            reply = sensible(name)
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, str) else json.dumps(reply)


def sensible(name):
    return {
        "watch": review(),
        "check_schema": {"sum": 5},
    }[name]


def is_spoilt(sheet):
    """Whether a sheet's first row, below its labels, reads: a still, the same, black, the same."""
    band = np.asarray(sheet.convert("L"), float)[40:64, : sheet.width // 4 * 4]
    first, second, third, fourth = np.split(band, 4, axis=1)
    return max(third.mean(), np.abs(first - second).mean(), np.abs(first - fourth).mean()) < 4


class ScriptedChat(BaseChatModel):
    """A LangChain chat model that sees, but has no tools. Its name is its own, so that it shares
    no cached verdict."""

    script: Script = Field(default_factory=Script)
    model_name: str = Field(default_factory=lambda: uuid.uuid4().hex[:8])

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **options):
        turns = convert_to_openai_messages(messages)
        reply = in_trial(turns) or AIMessage(self.script(turns))
        return ChatResult(generations=[ChatGeneration(message=reply)])


class ToolChat(BaseChatModel):
    """A LangChain chat model with tools. It passes the trial itself, unless `weak` or `blind`.

    Otherwise it plays `turns`: a list, after whose end it says "Done.", or a function of the
    messages. A turn is an `AIMessage`, text, or an exception to raise. Questions with a typed
    answer go to `script`. `heard` and `offered` list each turn's messages and tool names.
    """

    turns: Any = Field(default_factory=list)
    weak: bool = False
    blind: bool = False
    script: Script = Field(default_factory=Script)
    heard: list = Field(default_factory=list)
    offered: list = Field(default_factory=list)
    model_name: str = Field(default_factory=lambda: uuid.uuid4().hex[:8])

    @property
    def _llm_type(self):
        return "scripted-tools"

    def bind_tools(self, tools, **options):
        return self.bind(tools=list(tools))

    def _generate(self, messages, stop=None, run_manager=None, tools=(), **options):
        turns = convert_to_openai_messages(messages)
        reply = in_trial(turns, self.weak, self.blind) or self._play(messages, turns, tools)
        if isinstance(reply, Exception):
            raise reply
        reply = AIMessage(reply) if isinstance(reply, str) else reply
        read = sum(map(tokens_in, [*turns, {"content": json.dumps(tools)}]))
        written = len(reply.text) // 3 + 9 * len(reply.tool_calls)
        usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
        counted = reply.model_copy(update={"usage_metadata": reply.usage_metadata or usage})
        return ChatResult(generations=[ChatGeneration(message=counted)])

    def _play(self, messages, turns, tools):
        if not tools and any(key in text_of(turns[0]) for key in ASKS_FOR.values()):
            return self.script(turns)
        self.heard.append(list(messages))
        self.offered.append([tool["function"]["name"] for tool in tools])
        if callable(self.turns):
            return self.turns(messages)
        played = len(self.heard) - 1
        return self.turns[played] if played < len(self.turns) else "Done."


def tokens_in(turn):
    """About as many as a real tokeniser finds."""
    return len(re.findall(r"\w{1,6}|[^\w\s]", text_of(turn))) + 100 * len(images_of(turn))


def make_models(cache, script=None, **settings):
    """`Models` on a `ScriptedChat` if a script is given, else on `settings`; and its records."""
    calls = []
    chat = ScriptedChat(script=script) if script else None
    return Models(load_settings(**settings), cache, chat, calls.append), calls


@contextmanager
def notes():
    """The notes given to the user inside this block."""
    said = []
    with listening(lambda event: said.append(event.text) if event.kind == "note" else None):
        yield said
