"""A stand-in for a capable model, for `ScriptedChat` here and for the mock server."""

import base64
import io
import json
import uuid
from contextlib import contextmanager

import numpy as np
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from PIL import Image
from pydantic import Field

from beat_trailer.agents.model.client import Models
from beat_trailer.progress import listening
from beat_trailer.settings import load_settings

ASKS_FOR = {
    "read_request": '{"requests"',
    "write_taglines": '{"taglines"',
    "pick_lines": '{"lines"',
    "watch": '"complaints"',
    "check_schema": '{"sum"',
    "check_sight": '{"colour"',
}
TAGLINES = ["Nothing stays lost forever", "Every road leads home"]


def review(rating=8, complaints=None):
    """The critic's reply. `complaints` maps shot numbers, from 1, to reasons."""
    ratings = dict.fromkeys(["pacing", "coherence", "variety", "engagement", "narrative"], rating)
    found = [{"shot": shot, "reason": why} for shot, why in (complaints or {}).items()]
    return ratings | {"complaints": found}


def restated(request):
    """The parser's reply: the trial notes read rightly, and then the user's as `request`."""
    return {"requests": ["", "make it 40 seconds", request]}


def text_of(turn):
    content = turn["content"]
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def images_of(turn):
    parts = [] if isinstance(turn["content"], str) else turn["content"]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]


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
            reply = sensible(name, images)
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, str) else json.dumps(reply)


def sensible(name, images):
    if name == "check_sight":
        return {"colour": "yellow" if images[0].getpixel((0, 0))[0] > 128 else "green"}
    return {
        "read_request": restated(""),
        "write_taglines": {"taglines": TAGLINES, "style": "epic"},
        "pick_lines": {"lines": [1, 2]},
        "watch": review(),
        "check_schema": {"sum": 5},
    }[name]


def is_spoilt(sheet):
    """Whether a sheet's first row, below its labels, reads: a still, the same, black, the same."""
    band = np.asarray(sheet.convert("L"), float)[40:64, : sheet.width // 4 * 4]
    first, second, third, fourth = np.split(band, 4, axis=1)
    return max(third.mean(), np.abs(first - second).mean(), np.abs(first - fourth).mean()) < 4


class ScriptedChat(BaseChatModel):
    """A LangChain chat model. Its name is its own, so that it shares no cached verdict."""

    script: Script = Field(default_factory=Script)
    model_name: str = Field(default_factory=lambda: uuid.uuid4().hex[:8])

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **options):
        reply = self.script(convert_to_openai_messages(messages))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])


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
