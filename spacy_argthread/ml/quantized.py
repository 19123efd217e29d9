"""A frozen encoder's layers with 8-bit weights, on ONNX Runtime."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper

from ..nn.int8 import FUSED, LARGEST_WEIGHT, start_session
from .layout import Floats


class QuantizedLayers:
    """Maps a sentence's embedded pieces to the mean-pooled outputs of `wanted`, side by side.

    Activations are quantized by their own range. Each sentence is therefore run alone: in a batch,
    its vector would depend on the others. The session has no threads of its own, so it also
    survives a fork.
    """

    def __init__(self, transformer: Any, wanted: Sequence[int]) -> None:
        self._session = _Graph().build(transformer, wanted)

    def __call__(self, sentences: Sequence[Floats]) -> list[Floats]:
        """sentences: each (n_pieces, width). Uses as many threads as torch does."""
        n_threads = min(torch.get_num_threads(), len(sentences))
        if n_threads < 2:
            return list(map(self._run, sentences))
        with ThreadPoolExecutor(n_threads) as pool:
            return list(pool.map(self._run, sentences))

    def _run(self, pieces: Floats) -> Floats:
        return self._session.run(None, {"pieces": pieces[None]})[0][0]


def can_quantize(transformer: Any) -> bool:
    config = transformer.config
    known = config.model_type in ("bert", "roberta", "xlm-roberta") and config.hidden_act == "gelu"
    return known and transformer.device.type == "cpu"


class _Graph:
    """Written out with the runtime's fused operators: exporting and optimizing a torch module
    would add many seconds to each start, or need a cache on disk."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def build(self, transformer: Any, wanted: Sequence[int]) -> Any:
        states = ["pieces"]
        for layer in transformer.encoder.layer[: max(wanted)]:
            states.append(self._layer(states[-1], layer, transformer.config.num_attention_heads))
        joined = self._node("Concat", *(states[i] for i in wanted), axis=2)
        pooled = self._node("ReduceMean", joined, axes=[1], keepdims=0)
        shape: list[int | str] = [1, "n_pieces", transformer.config.hidden_size]
        return start_session(
            self.nodes,
            self.constants,
            helper.make_tensor_value_info("pieces", TensorProto.FLOAT, shape),
            helper.make_tensor_value_info(pooled, TensorProto.FLOAT, [1, None]),
        )

    def _layer(self, states: str, layer: Any, n_heads: int) -> str:
        heads = layer.attention.self
        together = self._linear(states, heads.query, heads.key, heads.value)
        parts = [f"{together}.{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [together], parts, axis=2))
        attended = self._node("MultiHeadAttention", *parts, domain=FUSED, num_heads=n_heads)
        output = layer.attention.output
        states = self._normalized(states, self._linear(attended, output.dense), output.LayerNorm)
        hidden = self._linear(states, layer.intermediate.dense, sizes=self._node("Abs", states))
        hidden = self._node("Gelu", hidden, domain=FUSED)
        update = self._linear(hidden, layer.output.dense, sizes=self._node("Abs", hidden))
        return self._normalized(states, update, layer.output.LayerNorm)

    def _normalized(self, states: str, update: str, norm: Any) -> str:
        scale, shift = self._constant(norm.weight.numpy()), self._constant(norm.bias.numpy())
        summed = self._node("Add", states, update)
        return self._node("LayerNormalization", summed, scale, shift, epsilon=norm.eps)

    def _linear(self, states: str, *linears: Any, sizes: str | None = None) -> str:
        """With `sizes`, each piece is scaled to its own range first. In the feed-forward layers
        a few pieces are far larger than the rest, and would double the rounding error."""
        weight = torch.cat([linear.weight for linear in linears]).numpy().T
        bias = self._constant(torch.cat([linear.bias for linear in linears]).numpy())
        step = np.abs(weight).max(axis=0).clip(min=1e-12) / np.float32(LARGEST_WEIGHT)
        levels = self._constant(np.round(weight / step).astype(np.int8)), self._constant(step)
        if sizes is None:
            return self._node("DynamicQuantizeMatMul", states, *levels, "", bias, domain=FUSED)
        size = self._node("ReduceMax", sizes, axes=[2])
        scaled = self._node("Div", states, size)
        product = self._node("DynamicQuantizeMatMul", scaled, *levels, domain=FUSED)
        return self._node("Add", self._node("Mul", product, size), bias)

    def _node(self, operator: str, *inputs: str, domain: str = "", **settings: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **settings))
        return name

    def _constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name
