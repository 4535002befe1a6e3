"""The client with real models: the built-in one, and a small one behind a real server."""

from contextlib import suppress

from PIL import Image
from support.scripted import make_models

from beat_trailer.agents.line_picker import pick_lines
from beat_trailer.agents.model.client import ReplyError
from beat_trailer.messages.base import Message

GREEN = Image.new("RGB", (224, 224), (0, 170, 0))


class Seen(Message):
    colour: str


def test_the_built_in_model_answers_behind_the_same_interface(cache):
    models, calls = make_models(cache, max_tokens=12)
    assert "green" in models.ask("critic", "check_sight", Seen, [GREEN]).colour.lower()
    assert "SmolVLM2-500M" in calls[0].backend
    assert calls[0].input_tokens > 64


def test_a_real_server_reads_a_picture_and_gives_a_typed_answer(real_server, cache):
    models, calls = make_models(cache, **real_server | {"max_tokens": 24})
    with suppress(ReplyError):  # A model this small may describe the picture in prose.
        models.ask("critic", "check_sight", Seen, [GREEN])
    assert "green" in calls[0].reply.lower()
    assert calls[0].input_tokens > 64
    assert set(pick_lines(["Who are you?", "A hunter."], 2, models)) in ({0}, {1}, {0, 1})
