"""SigLIP 2 on the processor. It takes one input at a time, so no result depends on another."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

from beat_trailer.aligner.arrays import Flags, Floats
from beat_trailer.tools.models.onnx_graph import Graph, Run
from beat_trailer.tools.threads import cores, once

LAYERS, HEADS = range(12), 12
PATCH_SIDE = 16
MOST_TEXT_THREADS = 4


def see(checkpoint: Path, pixels: Floats) -> Floats:
    """Patches by features, for rows by columns by RGB from -1 to 1."""
    across = len(pixels) // PATCH_SIDE
    patches = pixels.reshape(across, PATCH_SIDE, across, -1).swapaxes(1, 2)
    return _picture_tower(checkpoint)(patches.reshape(1, across**2, -1))[0]


def pool(checkpoint: Path, patches: Floats, groups: Flags) -> Floats:
    """A feature for each group of the patches that `see` gave."""
    return _head(checkpoint)(patches, np.where(groups, 0, -1e9).astype(np.float32))


def read(checkpoint: Path, tokens: list[int]) -> Floats:
    """The feature of a padded text."""
    with safe_open(checkpoint, "np") as file:
        table = file.get_slice("text_model.embeddings.token_embedding.weight")
        words = np.concatenate([table[token : token + 1] for token in tokens])
    return _text_tower(checkpoint)(words[None])[0, -1]


@once
def _picture_tower(checkpoint: Path) -> Run:
    graph = Graph(checkpoint, "vision_model.")
    weight, bias = graph.parameters("embeddings.patch_embedding")
    places = graph.weight("embeddings.position_embedding.weight")
    by_pixel = weight.transpose(0, 2, 3, 1).reshape(len(weight), -1)
    tokens = graph.linear("patches", by_pixel, bias + places)
    # Rounding in the first layer does more harm than in all the rest, enough to split characters.
    tokens = graph.encoder(tokens, LAYERS[:1], HEADS)
    graph.int8 = True
    tokens = graph.norm(graph.encoder(tokens, LAYERS[1:], HEADS), "post_layernorm")
    return graph.runner(["patches"], tokens)


@once
def _head(checkpoint: Path) -> Run:
    """Attention from one learnt probe, which is folded into the keys' weights."""
    graph = Graph(checkpoint, "vision_model.head.", int8=True)
    to_query, to_key, to_value = np.split(graph.weight("attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(graph.weight("attention.in_proj_bias"), 3)
    query = (to_query @ graph.weight("probe").ravel() + query_bias).reshape(HEADS, 1, -1)
    depth = query.shape[-1]
    to_score = query @ to_key.reshape(HEADS, depth, -1) / depth**0.5
    scores = graph.add("MatMul", to_score, graph.add("Transpose", "patches"))
    say = graph.add("Softmax", graph.add("Add", scores, "left out"))
    values = graph.add("MatMul", "patches", to_value.reshape(HEADS, depth, -1).swapaxes(1, 2))
    by_head = graph.add("Transpose", graph.add("MatMul", say, values), perm=[1, 0, 2])
    pooled = graph.add("Add", graph.add("Flatten", by_head), value_bias)
    pooled = graph.linear(pooled, *graph.parameters("attention.out_proj"))
    return graph.runner(["patches", "left out"], graph.feed_forward(pooled, "layernorm", "mlp"))


@once
def _text_tower(checkpoint: Path) -> Run:
    graph = Graph(checkpoint, "text_model.")
    tokens = graph.add("Add", "words", graph.weight("embeddings.position_embedding.weight"))
    tokens = graph.norm(graph.encoder(tokens, LAYERS, HEADS), "final_layer_norm")
    feature = graph.linear(tokens, *graph.parameters("head"))
    return graph.runner(["words"], feature, min(cores(), MOST_TEXT_THREADS))
