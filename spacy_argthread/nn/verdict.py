"""What a whole post says of its parent."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class Verdict(nn.Module):
    """A hidden layer on the mean and the first of a post's sentences, and its parent's mean."""

    def __init__(self, *, input_width: int, hidden_width: int, n_labels: int) -> None:
        super().__init__()
        self.input_width = input_width
        self.own = nn.Linear(2 * input_width, 2 * hidden_width)
        self.parent = nn.Linear(input_width, 2 * hidden_width)
        self.output = nn.Linear(2 * hidden_width, n_labels)

    def forward(self, states: Tensor, posts: Tensor, shares: Tensor, parents: Tensor) -> Tensor:
        """Return `states`, (n, width), with its post's `n_labels` logits after each row.

        posts: (n,). shares: (n, 2), each sentence's weight in its post's mean and as its first.
        parents: (n_posts,), or -1.
        """
        weighted = shares[:, :, None] * states[:, None, : self.input_width]
        pooled = weighted.new_zeros(len(parents) + 1, 2, self.input_width)
        pooled = pooled.index_add(0, posts, weighted)
        own, own_factor = self.own(pooled[:-1].flatten(1)).chunk(2, dim=1)
        other, other_factor = self.parent(pooled[parents, 0]).chunk(2, dim=1)
        hidden = [nn.functional.gelu(own + other), own_factor * other_factor.tanh()]
        return torch.cat([states, self.output(torch.cat(hidden, dim=1))[posts]], dim=1)
