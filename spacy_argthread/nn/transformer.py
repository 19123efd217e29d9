"""The trained parts of a transformer's sentence vectors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from .bert import BertLayer, FrozenNorm
from .weights import Weights

# In pipelines that were saved by 0.3.0 and earlier, tuned layers have the base's own names.
_STORED_PARTS = {
    "qkv": [f"attention.self.{name}" for name in BertLayer.projections],
    "attention_output": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "intermediate": ["intermediate.dense"],
    "output": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}


def mean_pool(states: Tensor, sizes: list[int]) -> Tensor:
    """states: (sum of sizes, width). Returns (len(sizes), width)."""
    return torch.stack([part.mean(dim=0) for part in states.split(sizes)])


class TunedLayers(nn.Module):
    """Copies of the base's layers that are fine-tuned in full, then mean-pooled."""

    def __init__(self, base: Weights, indices: Iterable[int]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(BertLayer(base, i) for i in indices)
        for layer in self.layers:
            for name, part in list(layer.named_children()):
                setattr(layer, name, _trainable(part))

    def forward(self, lengths: Tensor, pieces: Tensor) -> Tensor:
        """lengths: (n,); pieces: (sum of lengths, width). Returns (n, width)."""
        for layer in self.layers:
            pieces = layer(pieces, lengths.tolist())
        return mean_pool(pieces, lengths.tolist())

    def _load_from_state_dict(self, *arguments: Any, **options: Any) -> None:
        state = arguments[0]
        if "layers.0.qkv.weight" not in state:
            for name in self.state_dict():
                _, i, part, kind = name.split(".")
                olds = (f"layers.{i}.{old}.{kind}" for old in _STORED_PARTS[part])
                state[name] = torch.cat([state.pop(old) for old in olds])
        super()._load_from_state_dict(*arguments, **options)


def _trainable(part: Any) -> nn.Module:
    if isinstance(part, FrozenNorm):
        weight, bias = part.weight, part.bias
        copy: nn.Module = nn.LayerNorm(len(weight), part.eps)
    else:
        weight, bias = part.operands("frozen")
        copy = nn.Linear(weight.shape[1], len(weight))
    copy.load_state_dict({"weight": weight, "bias": bias})
    return copy


class Projection(nn.Module):
    """`W dropout((x - mean) / spread) + b`, with the mean and spread of the training sentences."""

    mean: Tensor
    spread: Tensor

    def __init__(self, *, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(input_width))
        self.register_buffer("spread", torch.ones(input_width))
        self.dropout = dropout
        self.linear = nn.Linear(input_width, width)
        # Adam moves every weight at one pace. Without this, hundreds of inputs would memorise a
        # small corpus before the few layout features beside them were learned.
        self.scale = 4 * input_width**-0.5

    def fit(self, vectors: Tensor) -> None:
        self.mean.copy_(vectors.mean(dim=0))
        self.spread.copy_(vectors.std(dim=0, correction=0) + 1e-2)

    def forward(self, vectors: Tensor) -> Tensor:
        standard = (vectors - self.mean) / self.spread * self.scale
        return self.linear(nn.functional.dropout(standard, self.dropout, self.training))
