"""SigLIP 2, the default encoder: what it is given, and which of its parts runs where."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.tools.models import siglip_towers as towers
from beat_trailer.tools.models.device import Device, on_device
from beat_trailer.tools.models.hub import model_folder, pretrained
from beat_trailer.tools.threads import once

MODEL = "google/siglip2-base-patch16-224"
SIDE = 224
PATCHES, REGION, REGION_STEP = 14, 5, 3
"""Patches along a side of the image, along a side of a region, and from one region to the next."""
WIDTH = 768
"""The length of a feature."""
TOKENS = 64


class Siglip:
    """Each part is loaded when it is first needed, and only a GPU needs torch."""

    name = MODEL

    def embed_images(self, images: Sequence[Image.Image]) -> Floats:
        return _see(images, _squares(PATCHES, 1))[:, 0]

    def embed_regions(self, images: Sequence[Image.Image]) -> Floats:
        """Images by regions by features: the whole image, then overlapping squares of it."""
        return _see(images, np.r_[_squares(PATCHES, 1), _squares(REGION, REGION_STEP)])

    def embed_patches(self, images: Sequence[Image.Image]) -> Floats:
        """Images by patches by features: the whole image, then each patch in reading order.

        A patch's feature is what the tower's head makes of that patch alone, so it can be compared
        with a phrase.
        """
        return _see(images, np.r_[_squares(PATCHES, 1), _squares(1, 1)])

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        return np.array([towers.read(_checkpoint(), tokens(text)) for text in texts])


def tokens(text: str) -> list[int]:
    """As the text tower was trained: in lower case, ended, and padded to a fixed length."""
    tokenizer = _tokenizer()
    ended = [*tokenizer.encode(text.lower())[: TOKENS - 1], tokenizer.eos_id()]
    return ended + [tokenizer.pad_id()] * (TOKENS - len(ended))


@cache
def _squares(side: int, step: int) -> Flags:
    """Squares by patches, both in reading order: which patches each square holds."""
    offsets = np.arange(PATCHES) - np.arange(0, PATCHES - side + 1, step)[:, None]
    within = (offsets >= 0) & (offsets < side)
    return np.kron(within, within)


def _see(images: Sequence[Image.Image], groups: Flags) -> Floats:
    """Images by groups by features. One pass gives them all: the head pools each group apart."""
    squares = np.array([image.resize((SIDE, SIDE), Image.Resampling.BILINEAR) for image in images])
    patches = on_device(partial(_patches, squares / np.float32(127.5) - 1))
    return np.array([towers.pool(_checkpoint(), each, groups) for each in patches])


def _patches(pixels: Floats, device: Device) -> Floats:
    if device.name == "cpu":
        return np.array([towers.see(_checkpoint(), each) for each in pixels])
    import torch

    with torch.inference_mode():
        given = torch.from_numpy(pixels).to(device.name, device.dtype).permute(0, 3, 1, 2)
        return _gpu_tower(device)(pixel_values=given).last_hidden_state.float().cpu().numpy()


@once
def _gpu_tower(device: Device) -> Any:
    from transformers import SiglipVisionModel

    return pretrained(SiglipVisionModel, model_folder(MODEL), dtype=device.dtype).to(device.name)


@once
def _checkpoint() -> Path:
    return model_folder(MODEL) / "model.safetensors"


@once
def _tokenizer() -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(
        model_proto=_checkpoint().with_name("tokenizer.model").read_bytes()
    )
