"""Transformer layers as an ONNX Runtime graph, built from a checkpoint's weights as it is read.

Building takes half a second, so no converted copy of a model is kept on disk.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beat_trailer.tools.models.hub import read_weight
from beat_trailer.tools.threads import once

Value = str
"""The name of a tensor in the graph."""
Run = Callable[..., NDArray[np.float32]]

FUSED = {"domain": "com.microsoft"}
NOWHERE = {"key": "location", "value": "memory"}
"""The file that a constant names when its numbers are handed over apart from the graph."""
LARGEST_WEIGHT = 95
"""Without VNNI, pairs of products are summed in 16 bits. That costs 127 more than it gains."""


@dataclass
class Graph:
    """Each method adds nodes and returns their output. Layers are named as in the checkpoint."""

    checkpoint: Path
    prefix: str
    int8: bool = False
    """Whether linear layers multiply in integers, which takes half the time or less."""
    _nodes: list[tuple[str, list[Value], list[Value], dict[str, Any]]] = field(default_factory=list)
    _arrays: dict[Value, NDArray] = field(default_factory=dict)

    def weight(self, name: str) -> NDArray[np.float32]:
        return read_weight(self.checkpoint, self.prefix + name)

    def parameters(self, layer: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")

    def add(self, operator: str, *inputs: Value | NDArray, **attributes: Any) -> Value:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator} {len(self._nodes)}"
        self._nodes.append((operator, names, [output], attributes))
        return output

    def linear(self, tokens: Value, weight: NDArray, bias: NDArray) -> Value:
        if not self.int8:
            return self.add("Add", self.add("FusedMatMul", tokens, weight, transB=1, **FUSED), bias)
        step = np.abs(weight).max(axis=1) / LARGEST_WEIGHT
        whole = np.rint(weight / step[:, None]).astype(np.int8)
        # The runtime has one scale for all tokens, which a few outliers would set. That leaves
        # SigLIP's features at a cosine of 0.7 to the true ones; levelling each token, at 0.99.
        peak = self.add("ReduceMax", self.add("Abs", tokens), axes=[-1])
        level = self.add("Mul", tokens, self.add("Reciprocal", peak))
        product = self.add("DynamicQuantizeMatMul", level, whole.T, step, **FUSED)
        return self.add("Add", self.add("Mul", product, peak), bias)

    def norm(self, tokens: Value, layer: str) -> Value:
        return self.add("LayerNormalization", tokens, *self.parameters(layer), epsilon=1e-6)

    def feed_forward(self, tokens: Value, norm: str, mlp: str) -> Value:
        wide = self.linear(self.norm(tokens, norm), *self.parameters(f"{mlp}.fc1"))
        active = self.add("FastGelu", wide, **FUSED)
        return self.add("Add", tokens, self.linear(active, *self.parameters(f"{mlp}.fc2")))

    def encoder(self, tokens: Value, layers: range, heads: int) -> Value:
        """Pre-norm blocks over inputs by tokens by features."""
        for layer in (f"encoder.layers.{number}" for number in layers):
            normed, own = self.norm(tokens, f"{layer}.layer_norm1"), f"{layer}.self_attn"
            qkv = [self.linear(normed, *self.parameters(f"{own}.{x}_proj")) for x in "qkv"]
            seen = self.add("MultiHeadAttention", *qkv, num_heads=heads, **FUSED)
            tokens = self.add("Add", tokens, self.linear(seen, *self.parameters(f"{own}.out_proj")))
            tokens = self.feed_forward(tokens, f"{layer}.layer_norm2", f"{layer}.mlp")
        return tokens

    def runner(self, inputs: list[Value], output: Value, threads: int = 1) -> Run:
        """A function from float32 inputs to `output`, which several threads may call at once.

        Many inputs go a fifth faster on a core each than when `threads` share each one.
        """
        import onnxruntime

        # Integer weights are built in, as the runtime rearranges those once for speed. The rest
        # are passed with each call, so that it holds no second copy of them.
        built_in = {name: x for name, x in self._arrays.items() if x.dtype == np.int8}
        passed = {name: x for name, x in self._arrays.items() if name not in built_in}
        onnx = _protos()
        floats = {"tensor_type": {"elem_type": onnx.TensorProto.FLOAT}}
        *given, found = ({"name": name, "type": floats} for name in (*inputs, *passed, output))
        outside = {
            "data_type": onnx.TensorProto.INT8,
            "data_location": "EXTERNAL",
            "external_data": [NOWHERE],
        }
        constants = [{"name": name, "dims": x.shape} | outside for name, x in built_in.items()]
        graph = {"name": self.prefix, "input": given, "output": [found], "initializer": constants}
        model = onnx.ModelProto(
            graph=graph | {"node": [_node(*each) for each in self._nodes]},
            opset_import=[{"domain": "", "version": 17}, FUSED | {"version": 1}],
            ir_version=10,
        )
        options = onnxruntime.SessionOptions()
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(x) for x in built_in.values()]
        options.add_external_initializers(list(built_in), values)
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        return lambda *arrays: session.run(None, passed | dict(zip(inputs, arrays, strict=True)))[0]

    def _constant(self, array: NDArray) -> Value:
        self._arrays[name := f"constant {len(self._arrays)}"] = np.ascontiguousarray(array)
        return name


def _node(
    operator: str, inputs: list[Value], outputs: list[Value], attributes: dict[str, Any]
) -> dict[str, Any]:
    """The fields of a `NodeProto`. An attribute is an integer, a float or a list of integers."""
    kinds = {int: ("INT", "i"), float: ("FLOAT", "f"), list: ("INTS", "ints")}
    own = [(name, *kinds[type(x)], x) for name, x in attributes.items() if name != "domain"]
    return {
        "op_type": operator,
        "domain": attributes.get("domain", ""),
        "input": inputs,
        "output": outputs,
        "attribute": [{"name": name, "type": kind, slot: x} for name, kind, slot, x in own],
    }


@once
def _protos() -> Any:
    """ONNX's message classes alone. The whole package takes 0.7 s to import, for ml_dtypes."""
    package = find_spec("onnx")
    spec = package and PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
