"""The trained parts of a transformer's sentence vectors."""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

_BATCH_SENTENCES = 16


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    """states: (n, n_pieces, width); mask: (n, n_pieces). Returns (n, width)."""
    return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


class TunedLayers(nn.Module):
    """Transformer layers that are fine-tuned on top of frozen ones, then mean-pooled."""

    def __init__(self, layers: Iterable[nn.Module]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers).requires_grad_()

    def forward(self, lengths: Tensor, pieces: Tensor) -> Tensor:
        """lengths: (n,); pieces: (sum of lengths, width). Returns (n, width)."""
        sentences, order = pieces.split(lengths.tolist()), lengths.argsort()
        pooled = []
        for batch in order.split(_BATCH_SENTENCES):
            states = pad_sequence([sentences[i] for i in batch], batch_first=True)
            mask = torch.arange(states.shape[1], device=states.device) < lengths[batch, None]
            bias = (~mask[:, None, None, :]) * torch.finfo(states.dtype).min
            for layer in self.layers:
                states = layer(states, bias)
            pooled.append(mean_pool(states, mask))
        return torch.cat(pooled)[order.argsort()]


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
