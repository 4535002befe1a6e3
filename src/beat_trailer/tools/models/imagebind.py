"""ImageBind, the paper's picture encoder. Its code and weights are for non-commercial use only."""

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from beat_trailer.aligner.arrays import Floats
from beat_trailer.errors import ModelError
from beat_trailer.progress import note, stage
from beat_trailer.tools.models.device import Device, on_device
from beat_trailer.tools.threads import once

MODEL = "facebookresearch/imagebind_huge"
WEIGHTS = "https://dl.fbaipublicfiles.com/imagebind/imagebind_huge.pth"
LICENCE = "CC BY-NC-SA 4.0, which forbids commercial use"
LIBRARIES = ("einops", "ftfy", "iopath", "regex", "timm")
"""What its model imports. Its own requirements add audio and video readers that we never call."""
VOCABULARY = "bpe/bpe_simple_vocab_16e6.txt.gz"
SIDE = 224
MEAN, SPREAD = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)


class ImageBind:
    name = MODEL

    def embed_images(self, images: Sequence[Image.Image]) -> Floats:
        import torch
        from torchvision import transforms

        prepare = transforms.Compose(
            [
                transforms.Resize(SIDE, transforms.InterpolationMode.BICUBIC),
                transforms.CenterCrop(SIDE),
                transforms.ToTensor(),
                transforms.Normalize(MEAN, SPREAD),
            ]
        )
        return on_device(partial(_embed, "vision", torch.stack([prepare(each) for each in images])))

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        import torch

        return on_device(partial(_embed, "text", torch.stack([_tokenizer()(t) for t in texts])))


def require_imagebind() -> Path:
    """The folder of the installed package, found without importing anything."""
    spec = importlib.util.find_spec("imagebind")
    folder = Path(spec.origin).parent if spec and spec.origin else None
    # The package of this name on PyPI is empty, and is told apart by having no vocabulary.
    if folder and (folder / VOCABULARY).is_file() and all(map(importlib.util.find_spec, LIBRARIES)):
        return folder
    raise ModelError(
        f"ImageBind is not installed; if its licence suits you ({LICENCE}), run "
        f"`pip install {' '.join(LIBRARIES)}` and "
        "`pip install --no-deps git+https://github.com/facebookresearch/ImageBind`."
    )


def _embed(modality: str, inputs: Any, device: Device) -> Floats:
    import torch

    model = _model(device.name)
    halved = torch.autocast(device.name, torch.bfloat16, enabled=device.dtype == torch.bfloat16)
    with torch.inference_mode(), halved:
        return model({modality: inputs.to(device.name)})[modality].float().cpu().numpy()


@once
def _model(device: str) -> Any:
    import torch

    makers = _module("imagebind_model")
    note(f"ImageBind is licensed under {LICENCE}.")
    with stage("Loading ImageBind"):
        # Its own loader would download 4.5 GB into whichever folder the command is run from.
        try:
            weights = torch.hub.load_state_dict_from_url(
                WEIGHTS, map_location="cpu", progress=False, weights_only=True
            )
        except OSError as error:
            raise ModelError(
                f"ImageBind's weights could not be downloaded ({error}); put {WEIGHTS} in "
                f"{Path(torch.hub.get_dir(), 'checkpoints')} and run this again."
            ) from error
        model = makers.imagebind_huge(pretrained=False)
        model.load_state_dict(weights)
        return model.eval().to(device)


@once
def _tokenizer() -> Any:
    vocabulary = require_imagebind() / VOCABULARY
    return _module("multimodal_preprocessors").SimpleTokenizer(bpe_path=str(vocabulary))


def _module(name: str) -> Any:
    """One of `imagebind.models`, without the package's `__init__`, which imports those readers."""
    require_imagebind()
    if "imagebind" not in sys.modules and (spec := importlib.util.find_spec("imagebind")):
        sys.modules["imagebind"] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"imagebind.models.{name}")
