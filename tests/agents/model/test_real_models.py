"""The client with the real built-in model."""

from langchain_core.messages import HumanMessage
from PIL import Image
from support.scripted import make_models

from beat_trailer.agents.doctor import Sum
from beat_trailer.agents.model.client import image_block


def test_the_built_in_model_answers_behind_the_same_interface(cache):
    models, calls = make_models(cache, max_tokens=12)
    green = image_block(Image.new("RGB", (224, 224), (0, 170, 0)))
    question = HumanMessage([green, {"type": "text", "text": "What colour is the picture?"}])
    assert "green" in models.reply("critic", [question], ()).text.lower()
    assert "SmolVLM2-500M" in calls[0].backend
    assert calls[0].input_tokens > 64
    assert isinstance(models.ask("critic", "check_schema", Sum), Sum)
