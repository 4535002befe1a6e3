"""Qwen-Image, through the optional `diffusers`."""

import shutil
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PIL import Image

from beat_trailer.errors import InputError, ModelError
from beat_trailer.progress import stage
from beat_trailer.tools.models.device import PROCESSOR, Device, choose_device, on_device
from beat_trailer.tools.models.hub import bytes_downloaded, downloaded_folder, model_folder

MODEL = "Qwen/Qwen-Image"
WEIGHTS_BYTES = 58 * 10**9
"""In bfloat16, as published: 20.4 billion weights that paint, and 8.3 billion that read."""
WORK_BYTES = 4 * 10**9
"""An allowance for what is computed from the weights."""
CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_can_paint(model: str = MODEL) -> None:
    """Refuse, before anything is downloaded, where the model could not be stored or loaded."""
    if not find_spec("diffusers"):
        raise InputError(
            "Painting needs the cards extra; in BEAT's source folder, run: pip install '.[cards]'"
        )
    if model != MODEL:
        return
    if not downloaded_folder(model):
        _check_disk()
    _check_memory()


def paint(prompt: str, size: tuple[int, int], steps: int, model: str = MODEL) -> Image.Image:
    """The same picture for the same arguments. `model` is a name on the hub, or a folder."""
    check_can_paint(model)
    return on_device(lambda device: _paint(prompt, size, steps, model, device))


def _paint(
    prompt: str, size: tuple[int, int], steps: int, model: str, device: Device
) -> Image.Image:
    import torch
    from diffusers import QwenImagePipeline

    if model == MODEL:
        # Again, since a full GPU hands the work to the processor.
        _check_memory()
    try:
        pipeline = QwenImagePipeline.from_pretrained(
            model_folder(model), dtype=device.dtype, use_safetensors=True
        ).to(device.name)
    except (OSError, ValueError) as error:
        raise ModelError(f"{model} could not be loaded: {str(error).splitlines()[0]}") from error
    pipeline.set_progress_bar_config(disable=True)
    with stage("Painting the title") as report:

        def on_step(_pipeline: Any, step: int, _time: Any, tensors: dict) -> dict:
            report((step + 1) / steps)
            return tensors

        return pipeline(
            prompt,
            negative_prompt=" ",
            width=size[0],
            height=size[1],
            num_inference_steps=steps,
            generator=torch.Generator().manual_seed(0),
            callback_on_step_end=on_step,
        ).images[0]


def _check_disk() -> None:
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE).absolute()
    free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    if free < (needed := WEIGHTS_BYTES - bytes_downloaded(MODEL)):
        raise InputError(
            f"{MODEL} needs {needed / 1e9:.0f} GB in {folder}, which has {free / 1e9:.0f} GB free; "
            "set HF_HUB_CACHE to a larger disk, or leave out --painted-title."
        )


def _check_memory() -> None:
    import torch

    device, free = choose_device(), _free_memory()
    if device.name == "cuda":
        with suppress(RuntimeError):  # A card that is full cannot even be asked.
            if torch.cuda.mem_get_info()[0] >= _bytes_needed(device):
                return
        device = PROCESSOR
    if free < (needed := _bytes_needed(device)):
        raise InputError(
            f"{MODEL} needs {needed / 1e9:.0f} GB of memory, and {free / 1e9:.0f} GB are free; "
            "leave out --painted-title, or use a larger machine."
        )


def _bytes_needed(device: Device) -> int:
    return WEIGHTS_BYTES * device.dtype.itemsize // 2 + WORK_BYTES


def _free_memory() -> int:
    """Within the limit of the container, if there is one."""
    import psutil

    limit = CGROUP_LIMIT.read_text().strip() if CGROUP_LIMIT.exists() else "max"
    free = psutil.virtual_memory().available
    return min(free, int(limit)) if limit.isdigit() else free
