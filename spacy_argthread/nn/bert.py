"""BERT's and RoBERTa's parts, over sequences laid end to end, so that nothing is padded.

Their pretrained weights are neither trained nor stored.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from .low_rank import LowRankLinear
from .weights import Weights

T = TypeVar("T")

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "relu": functional.relu,
}
_CHUNK_PIECES = 1024


class FrozenNorm(nn.Module):
    weight: Tensor
    bias: Tensor

    def __init__(self, base: Weights, name: str) -> None:
        super().__init__()
        self.eps = base.config.get("layer_norm_eps", 1e-12)
        self.register_buffer("weight", base[f"{name}.weight"], persistent=False)
        self.register_buffer("bias", base[f"{name}.bias"], persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.weight.shape, self.weight, self.bias, self.eps)


class Embeddings(nn.Module):
    """Of the pieces, and of their positions and token type where the base has those."""

    word: Tensor
    position: Tensor | None
    token_type: Tensor | None

    def __init__(self, base: Weights) -> None:
        super().__init__()
        for name in ("word", "position", "token_type"):
            table = base.tensors.get(f"embeddings.{name}_embeddings.weight")
            self.register_buffer(name, table, persistent=False)
        self.norm = FrozenNorm(base, "embeddings.LayerNorm")
        is_bert = base.config["model_type"] in ("bert", "electra")
        self.first_position = 0 if is_bert else base.config.get("pad_token_id", 1) + 1

    def forward(self, sequences: Sequence[Tensor]) -> Tensor:
        """sequences: each (n_pieces,), of ids. Returns (all pieces, width)."""
        x = self.word[torch.cat(list(sequences)).to(self.word.device)].float()
        if self.token_type is not None:
            x += self.token_type[0]
        if self.position is not None:
            x += torch.cat([self.position[self.first_position :][: len(ids)] for ids in sequences])
        return self.norm(x)


class BertLayer(nn.Module):
    """Each matrix learns a change of `rank`. Those named in `standardize` have a Standardizer.

    For another kind of attention, override `attend`, and `projections` if the base has other
    names for them.
    """

    projections = ("query", "key", "value")

    def __init__(
        self,
        base: Weights,
        index: int,
        *,
        rank: int = 0,
        standardize: Collection[str] = (),
        quantized: bool = True,
    ) -> None:
        super().__init__()
        prefix = f"encoder.layer.{index}"

        def linear(part: str, *names: str) -> LowRankLinear:
            whole = [f"{prefix}.{name}" for name in names]
            return LowRankLinear(
                base, whole, rank=rank, standardize=part in standardize, quantized=quantized
            )

        self.n_heads = base.config["num_attention_heads"]
        self.activation = ACTIVATIONS[base.config.get("hidden_act", "gelu")]
        self.qkv = linear("qkv", *(f"attention.self.{name}" for name in self.projections))
        self.attention_output = linear("attention_output", "attention.output.dense")
        self.attention_norm = FrozenNorm(base, f"{prefix}.attention.output.LayerNorm")
        self.intermediate = linear("intermediate", "intermediate.dense")
        self.output = linear("output", "output.dense")
        self.output_norm = FrozenNorm(base, f"{prefix}.output.LayerNorm")

    def forward(self, x: Tensor, sizes: list[int], *, first_only: bool = False) -> Tensor:
        """x: (sum of sizes, width). With `first_only`, the result has a row for each sequence."""
        attended = [self.attend(*part) for part in self.split_heads(x, sizes)]
        if first_only:
            x = torch.stack([part[0] for part in x.split(sizes)])
            attended = [part[:, :1] for part in attended]
        return self.feed_forward(x, attended)

    def split_heads(self, x: Tensor, sizes: list[int]) -> Iterator[tuple[Tensor, ...]]:
        """Each sequence's queries, keys and values."""
        for part in self.qkv(x).unflatten(1, (3, self.n_heads, -1)).split(sizes):
            yield part.permute(1, 2, 0, 3).unbind()

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """All of one sequence, and like the result (n_heads, n_pieces, head_width)."""
        return functional.scaled_dot_product_attention(queries[None], keys[None], values[None])[0]

    def feed_forward(self, x: Tensor, attended: list[Tensor]) -> Tensor:
        """All that follows the attention."""
        merged = torch.cat([part.transpose(0, 1) for part in attended]).flatten(1)
        x = self.attention_norm(self.attention_output(merged) + x)
        # Transposed, it bypasses oneDNN, whose kernel for each new shape fragments the heap.
        hidden = self.intermediate(x).T
        if hidden.requires_grad or self.activation is not functional.gelu:
            hidden = self.activation(hidden)
        else:
            torch.ops.aten.gelu_(hidden)  # in place, it needs no new memory
        return self.output_norm(self.output(hidden.T) + x)


def chunks(sequences: Sequence[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Enough pieces at a time to multiply well, and few enough to bound the memory."""
    chunk: list[T] = []
    n_pieces = 0
    for sequence in sequences:
        chunk.append(sequence)
        n_pieces += size(sequence)
        if n_pieces >= _CHUNK_PIECES:
            yield chunk
            chunk, n_pieces = [], 0
    if chunk:
        yield chunk
