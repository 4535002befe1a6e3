"""SmolVLM2, which goes on with a conversation."""

import threading
from functools import cache
from typing import Any

import torch
from PIL import Image
from transformers import SmolVLMForConditionalGeneration, SmolVLMProcessor

from beat_trailer.settings import BUILT_IN_REPO
from beat_trailer.tools.models.device import Device, on_device
from beat_trailer.tools.models.hub import model_folder, pretrained

_one_at_a_time = threading.Lock()


def generate(
    turns: list[dict[str, Any]], images: list[Image.Image], opening: str, max_tokens: int
) -> tuple[str, int, int]:
    """What follows `opening` in the reply, and the counts of tokens read and written."""

    def reply(device: Device) -> tuple[str, int, int]:
        with _one_at_a_time, torch.inference_mode():
            model, processor = _loaded(device)
            inputs = _encoded(processor, turns, images, opening).to(model.device)
            given = inputs["input_ids"].shape[1]
            tokens = model.generate(**inputs, max_new_tokens=max_tokens, do_sample=False)[0, given:]
        return processor.decode(tokens, skip_special_tokens=True), given, len(tokens)

    return on_device(reply)


@cache
def _loaded(device: Device) -> tuple[Any, Any]:
    folder = model_folder(BUILT_IN_REPO)
    model = pretrained(SmolVLMForConditionalGeneration, folder, dtype=device.dtype)
    return model.to(device.name), SmolVLMProcessor.from_pretrained(folder)


def _encoded(processor: Any, turns: list[Any], images: list[Image.Image], opening: str) -> Any:
    text = processor.apply_chat_template(turns, add_generation_prompt=True) + opening
    # Split into tiles, one picture would cost as much as seventeen.
    return processor(
        text=text, images=images or None, do_image_splitting=False, return_tensors="pt"
    )
