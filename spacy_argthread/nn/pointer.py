"""The pointer network, over a list of allowed pairs."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class Pointer(nn.Module):
    """Eq. 2 and 4: `u = v . tanh(W_key e_target + W_query e_source)`.

    A pair of a sentence with itself is the self-loop within a post, and the sentinel between
    posts. Features of the pair, if any, enter both inside the tanh and directly. Each label has a
    vector like `v` on the same hidden layer.
    """

    def __init__(
        self, *, input_width: int, hidden_width: int, n_labels: int, n_features: int = 0
    ) -> None:
        super().__init__()
        self.key = nn.Linear(input_width, hidden_width, bias=False)
        self.query = nn.Linear(input_width, hidden_width, bias=False)
        self.link = nn.Linear(hidden_width, 1, bias=False)
        self.label = nn.Linear(hidden_width, n_labels)
        self.features = nn.Linear(n_features, hidden_width) if n_features else None
        self.direct = nn.Linear(n_features, 1, bias=False) if n_features else None

    def forward(self, states: Tensor, sources: Tensor, targets: Tensor, features: Tensor) -> Tensor:
        """Return (n_pairs, 1 + n_labels): the link's logit, then the labels'.

        states: (n, input_width); sources, targets: (n_pairs,); features: (n_pairs, n_features).
        """
        hidden = self.key(states).index_select(0, targets)
        hidden = hidden + self.query(states).index_select(0, sources)
        if self.features is not None:
            hidden = hidden + self.features(features)
        hidden = torch.tanh(hidden)
        link = self.link(hidden)
        if self.direct is not None:
            link = link + self.direct(features)
        return torch.cat([link, self.label(hidden)], dim=1)


def log_softmax_by_source(logits: Tensor, sources: Tensor) -> Tensor:
    """Normalise (n_pairs,) logits over each source's own candidates."""
    if not len(logits):
        return logits
    zeros = logits.new_zeros(int(sources.max()) + 1)
    peaks = zeros.scatter_reduce(0, sources, logits.detach(), "amax", include_self=False)
    shifted = logits - peaks[sources]
    return shifted - zeros.index_add(0, sources, shifted.exp())[sources].log()
