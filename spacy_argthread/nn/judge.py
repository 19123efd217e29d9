"""A DeBERTa-v3 cross-encoder (He et al. 2023) that starts from its base's inference head."""

from __future__ import annotations

import math
from collections.abc import Sequence

import safetensors.torch
import torch
from torch import Tensor, nn

from ..io.disk_cache import cached
from .bert import BertLayer, Embeddings, FrozenNorm, chunks
from .low_rank import LowRankLinear
from .weights import Weights

_INFERENCES = ("entailment", "contradiction", "neutral")  # for, against and neither
_FIRST_BIAS = (0.5, 0.5, -1.0)  # to an inference model, nearly every comment is neutral


class DebertaLayer(BertLayer):
    """Attention also compares each piece with its distance to the other, in both directions.

    The distances' keys and queries come from the base alone, so they are worked out once.
    """

    projections = ("query_proj", "key_proj", "value_proj")
    distance_keys: Tensor
    distance_queries: Tensor

    def __init__(
        self, base: Weights, index: int, *, max_pieces: int, rank: int, quantized: bool
    ) -> None:
        standardize = ("qkv", "intermediate", "output")
        super().__init__(base, index, rank=rank, standardize=standardize, quantized=quantized)

        def project() -> bytes:
            rows, tables = _distance_embeddings(base, max_pieces), {}
            for name, part, own in (("queries", "query", rows), ("keys", "key", rows.flip(0))):
                linear = f"encoder.layer.{index}.attention.self.{part}_proj"
                table = nn.functional.linear(own, base[f"{linear}.weight"], base[f"{linear}.bias"])
                tables[name] = table.T.unflatten(0, (self.n_heads, -1)).contiguous()
            return safetensors.torch.save(tables)

        key = ascii(("distances", 1, base.identity, index, max_pieces)).encode()
        for name, table in safetensors.torch.load(cached(key, project)).items():
            self.register_buffer(f"distance_{name}", table, persistent=False)

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        _, n, head_width = queries.shape
        zero = self.distance_keys.shape[2] // 2
        met = slice(zero - n + 1, zero + n)
        scores = (
            queries @ keys.transpose(1, 2)
            + _by_piece(queries @ self.distance_keys[:, :, met])
            + _by_piece(keys @ self.distance_queries[:, :, met]).transpose(1, 2)
        )
        return (scores * (3 * head_width) ** -0.5).softmax(dim=2) @ values


def _distance_embeddings(base: Weights, max_pieces: int) -> Tensor:
    """A row for each distance from 1 - max_pieces up. Far ones share rows, on a log scale."""
    n_buckets, farthest = base.config["position_buckets"], base.config["max_position_embeddings"]
    near, distances = n_buckets // 2, torch.arange(1 - max_pieces, max_pieces)
    share = (distances.abs().clamp(min=near) / near).log() / math.log((farthest - 1) / near)
    far = ((share * (near - 1)).ceil() + near).long() * distances.sign()
    rows = torch.where(distances.abs() <= near, distances, far) + n_buckets
    table = FrozenNorm(base, "encoder.LayerNorm")(base["encoder.rel_embeddings.weight"])
    return table[rows.clamp(0, 2 * n_buckets - 1)]


def _by_piece(scores: Tensor) -> Tensor:
    """From (n_heads, n, 2n - 1) by distance, a view (n_heads, n, n) by the other piece."""
    n_heads, n, n_distances = scores.shape
    strides = (n * n_distances, n_distances - 1, 1)
    return scores.as_strided((n_heads, n, n), strides, scores.storage_offset() + n - 1)


class CrossEncoder(nn.Module):
    """The layers above `n_frozen`, and the pooler, learn a change of `rank`."""

    def __init__(
        self, base: Weights, *, n_frozen: int, rank: int, max_pieces: int, quantized: bool
    ) -> None:
        super().__init__()
        self.n_frozen = n_frozen
        self.embeddings = Embeddings(base)
        self.layers = nn.ModuleList(
            DebertaLayer(
                base, i, max_pieces=max_pieces, rank=rank * (i >= n_frozen), quantized=quantized
            )
            for i in range(base.n_layers)
        )
        self.pooler = LowRankLinear(base, ["pooler.dense"], rank=rank, quantized=False)
        self.output = nn.Linear(base.width, len(_INFERENCES))
        rows = [base.config["label2id"][name] for name in _INFERENCES]
        self.output.weight.data = base["classifier.weight"][rows] / 2
        self.output.bias.data = torch.tensor(_FIRST_BIAS)

    def forward(self, sequences: Sequence[Tensor]) -> Tensor:
        """sequences: each (n_pieces,), of ids. Returns (n_sequences, 3) logits."""
        return torch.cat([self.read(chunk) for chunk in chunks(sequences, len)])

    def read(self, sequences: Sequence[Tensor]) -> Tensor:
        sizes = list(map(len, sequences))
        with torch.no_grad():
            x = self.embeddings(sequences)
            for layer in self.layers[: self.n_frozen]:
                x = layer(x, sizes)
        for layer in self.layers[self.n_frozen :]:
            x = layer(x, sizes, first_only=layer is self.layers[-1])
        return self.output(nn.functional.gelu(self.pooler(x)))
