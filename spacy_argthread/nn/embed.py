"""Sentence vectors from words."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn


class SummedEmbedding(nn.Module):
    """Eq. 1: `A_k = sum_n w_n`, over a table that is learned with the model.

    Words are 64-bit keys. Row 0 stands for every key outside the vocabulary. With `normalize`, the
    sum is divided by the root of its number of terms, so that length does not set its scale.
    """

    keys: Tensor

    def __init__(
        self, *, width: int, normalize: bool = False, word_dropout: float = 0.0, spread: float = 0.1
    ) -> None:
        super().__init__()
        self.width = width
        self.spread = spread
        self.normalize = normalize
        self.word_dropout = word_dropout
        self.set_vocabulary(torch.zeros(0, dtype=torch.int64))

    def set_vocabulary(self, keys: Tensor) -> None:
        """Start a new table with a row for each of these distinct keys."""
        self.register_buffer("keys", keys.sort().values)
        noise = torch.randn(len(keys) + 1, self.width, device=keys.device)
        self.table = nn.Parameter(self.spread * noise)

    def forward(self, keys: Tensor, lengths: Tensor) -> Tensor:
        """keys: (n_words,), sentence after sentence; lengths: (n,). Returns (n, width)."""
        rows = torch.zeros_like(keys)
        if len(self.keys):
            found = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
            known = self.keys[found] == keys
            if self.training and self.word_dropout:
                known &= torch.rand(len(keys), device=keys.device) >= self.word_dropout
            rows = (found + 1) * known
        sums = nn.functional.embedding_bag(
            rows, self.table, lengths.cumsum(0) - lengths, mode="sum"
        )
        return sums * lengths.clamp(min=1).float().rsqrt()[:, None] if self.normalize else sums

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        self.set_vocabulary(state[prefix + "keys"].to(self.keys.device))
        super()._load_from_state_dict(state, prefix, *rest)
