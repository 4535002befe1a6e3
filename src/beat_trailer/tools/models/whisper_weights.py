"""Whisper's checkpoint in CTranslate2's form.

CTranslate2's own converter goes through `transformers`, which takes ten times as long and a
gigabyte, so that its result would have to be kept beside the download.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from beat_trailer.errors import ModelError
from beat_trailer.tools.models.hub import read_weight


def convert(folder: Path, into: Path) -> None:
    """Write the model of a `transformers` folder, with its weights in int8.

    It is done by another process, which can do without the torch that CTranslate2 would import.
    """
    command = [sys.executable, "-P", "-m", __name__, str(folder), str(into)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ModelError(f"The speech model in {folder} could not be loaded ({cause}).")


def _convert(folder: Path, into: Path) -> None:
    from ctranslate2.specs import WhisperSpec

    config, generation = (
        json.loads((folder / name).read_bytes())
        for name in ("config.json", "generation_config.json")
    )
    sizes = ("layers", "attention_heads")
    spec = WhisperSpec(*(config[f"{half}_{x}"] for half in ("encoder", "decoder") for x in sizes))
    _fill(spec, lambda name: read_weight(folder / "model.safetensors", f"model.{name}"))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(n) for n in range(config["vocab_size"])])
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.suppress_ids = spec.config.suppress_ids_begin = []
    spec.validate()
    spec.optimize("int8")
    spec.save(str(into))


def _fill(spec: Any, weight: Callable[[str], NDArray]) -> None:
    def linear(layer: Any, *names: str) -> None:
        matrices = [weight(f"{name}.weight") for name in names]
        none = np.zeros(len(matrices[0]), np.float32)
        layer.weight = np.concatenate(matrices)
        biases = [none if name.endswith("k_proj") else weight(f"{name}.bias") for name in names]
        layer.bias = np.concatenate(biases)

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weight(f"{name}.weight"), weight(f"{name}.bias")

    def attention(layer: Any, name: str, *fused: str) -> None:
        norm(layer.layer_norm, f"{name}_layer_norm")
        for each, parts in zip(layer.linear, (*fused, "out"), strict=True):
            linear(each, *(f"{name}.{part}_proj" for part in parts.split()))

    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    words = weight("decoder.embed_tokens.weight")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = words
    for half in ("encoder", "decoder"):
        stack = getattr(spec, half)
        stack.position_encodings.encodings = weight(f"{half}.embed_positions.weight")
        norm(stack.layer_norm, f"{half}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{half}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if half == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")


if __name__ == "__main__":
    sys.modules["torch"] = None  # type: ignore[assignment]
    _convert(*map(Path, sys.argv[1:]))
