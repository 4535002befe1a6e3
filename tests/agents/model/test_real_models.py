"""The client with the real built-in model."""

from PIL import Image
from support.scripted import make_models

from beat_trailer.messages.base import Message

GREEN = Image.new("RGB", (224, 224), (0, 170, 0))


class Seen(Message):
    colour: str


def test_the_built_in_model_answers_behind_the_same_interface(cache):
    models, calls = make_models(cache, max_tokens=12)
    assert "green" in models.ask("critic", "check_sight", Seen, [GREEN]).colour.lower()
    assert "SmolVLM2-500M" in calls[0].backend
    assert calls[0].input_tokens > 64
