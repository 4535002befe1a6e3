"""SigLIP 2, the default encoder. Each tower is loaded when it is first needed."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from beat_trailer.aligner.arrays import Floats
from beat_trailer.tools.models.device import Device, on_device
from beat_trailer.tools.models.hub import model_folder, pretrained

MODEL = "google/siglip2-base-patch16-224"
SIDE = 224
PATCHES, REGION, REGION_STEP = 14, 5, 3
"""Patches along a side of the image, along a side of a region, and from one region to the next."""
WIDTH = 768
"""The length of a feature."""
TOKENS = 64


class Siglip:
    name = MODEL

    def embed_images(self, images: Sequence[Image.Image]) -> Floats:
        return _see(images, lambda tower, output: output.pooler_output)

    def embed_regions(self, images: Sequence[Image.Image]) -> Floats:
        """Images by regions by features: the whole image, then overlapping squares of it.

        One pass gives them all, as the tower's head pools each region's patches on their own.
        """
        import torch

        def pool(tower: Any, output: Any) -> Any:
            grid = output.last_hidden_state.unflatten(1, (PATCHES, PATCHES))
            squares = grid.unfold(1, REGION, REGION_STEP).unfold(2, REGION, REGION_STEP)
            pooled = tower.head(squares.flatten(4).flatten(0, 2).mT).unflatten(0, (len(images), -1))
            return torch.cat([output.pooler_output[:, None], pooled], dim=1)

        return _see(images, pool)

    def embed_patches(self, images: Sequence[Image.Image]) -> Floats:
        """Images by patches by features: the whole image, then each patch in reading order.

        A patch's feature is what the tower's head makes of that patch alone, so it can be compared
        with a phrase. With one patch there is nothing to weigh, and only the values remain.
        """
        import torch

        def pool(tower: Any, output: Any) -> Any:
            head, attention = tower.head, tower.head.attention
            weight, bias = attention.in_proj_weight[-WIDTH:], attention.in_proj_bias[-WIDTH:]
            values = attention.out_proj(output.last_hidden_state @ weight.T + bias)
            patches = values + head.mlp(head.layernorm(values))
            return torch.cat([output.pooler_output[:, None], patches], dim=1)

        return _see(images, pool)

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        import torch

        tokenizer, tower = _tokenizer(), _text_tower()
        # The tower was trained on lower case, padded to a fixed length, and reads the last token.
        encodings = tokenizer.encode_batch([text.lower() for text in texts])
        with torch.inference_mode():
            return tower(torch.tensor([each.ids for each in encodings])).pooler_output.numpy()


def _see(images: Sequence[Image.Image], pool: Callable[[Any, Any], Any]) -> Floats:
    """What `pool` makes of the picture tower and its output."""
    import torch

    squares = [image.resize((SIDE, SIDE), Image.Resampling.BILINEAR) for image in images]

    def embed(device: Device) -> Floats:
        pixels = torch.from_numpy(np.array(squares)).to(device.name).permute(0, 3, 1, 2)
        with torch.inference_mode():
            tower = _picture_tower(device)
            output = tower(pixel_values=(pixels / 127.5 - 1).to(device.dtype))
            return pool(tower, output).float().cpu().numpy()

    return on_device(embed)


@cache
def _picture_tower(device: Device) -> Any:
    from transformers import SiglipVisionModel

    from beat_trailer.tools.models.int8 import speed_up

    # It was trained with GELU's tanh form, which is within 0.0005 of this and far slower on a CPU.
    tower = pretrained(
        SiglipVisionModel, model_folder(MODEL), dtype=device.dtype, hidden_act="gelu"
    )
    speed_up(tower.encoder, device)
    # While any weight lies in the mapped file, so do the fp32 layers that int8 has replaced.
    for weight in tower.parameters():
        weight.data = weight.data.clone()
    return tower.to(device.name)


@cache
def _text_tower() -> Any:
    from transformers import SiglipTextModel

    return pretrained(SiglipTextModel, model_folder(MODEL))


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_folder(MODEL) / "tokenizer.json"))
    tokenizer.enable_padding(length=TOKENS)
    tokenizer.enable_truncation(TOKENS)
    return tokenizer
