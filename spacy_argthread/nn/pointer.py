"""The pointer network, over a list of allowed pairs."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class Pointer(nn.Module):
    """Eq. 2 and 4: `u = v . tanh(W_key e_target + W_query e_source)`.

    A pair of a sentence with itself is the self-loop within a post, and the sentinel between
    posts. Features of the pair, if any, enter both inside the tanh and directly. Each label has a
    vector like `v` on the same hidden layer. With `cues`, the states have a further column for
    each label, which is added to that label's logit for the source.

    With `barriers`, a link also pays `softplus(w . e)` for each candidate that it passes over,
    with one `w` for each direction. So a premise learns not to reach across a nearer claim.
    """

    def __init__(
        self,
        *,
        input_width: int,
        hidden_width: int,
        n_labels: int,
        n_features: int = 0,
        cues: bool = False,
        barriers: bool = False,
    ) -> None:
        super().__init__()
        self.cues = cues
        self.barrier = nn.Linear(input_width, 2) if barriers else None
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
        width = self.key.in_features
        states, cues = states[:, :width], states[:, width:]
        hidden = self.key(states).index_select(0, targets)
        hidden = hidden + self.query(states).index_select(0, sources)
        if self.features is not None:
            hidden = hidden + self.features(features)
        hidden = torch.tanh(hidden)
        link = self.link(hidden)
        if self.direct is not None:
            link = link + self.direct(features)
        if self.barrier is not None:
            heights = nn.functional.softplus(2 * self.barrier(states) - 2).index_select(0, targets)
            link = link - _passed(heights, sources, targets)[:, None]
        label = self.label(hidden)
        if self.cues:
            label = label + cues.index_select(0, sources)
        return torch.cat([link, label], dim=1)


class BiaffinePointer(Pointer):
    """The pointer with a term `(U e_source) . (V e_target)`, and a hidden layer for the labels.

    The last column of `features` is the target's place in the source's parent, or -1. After
    `input_width`, the states may have `n_slots` columns that add to the link to each such place,
    and with `verdicts` a last one for each label: what the whole post says of its parent. That is
    added to the labels of links to the parent, and is the self-loop's label.
    """

    def __init__(
        self,
        *,
        input_width: int,
        hidden_width: int,
        n_labels: int,
        n_features: int,
        n_slots: int,
        verdicts: bool,
        barriers: bool,
    ) -> None:
        super().__init__(
            input_width=input_width,
            hidden_width=hidden_width,
            n_labels=n_labels,
            n_features=n_features,
            barriers=barriers,
        )
        self.n_slots, self.verdicts = n_slots, verdicts
        self.as_source = nn.Linear(input_width, 2 * hidden_width)
        self.as_target = nn.Linear(input_width, 2 * hidden_width)
        self.product = nn.Linear(hidden_width, 1 + n_labels)
        self.side = nn.Linear(hidden_width, n_labels, bias=False)

    def forward(self, states: Tensor, sources: Tensor, targets: Tensor, features: Tensor) -> Tensor:
        logits = super().forward(states, sources, targets, features[:, :-1])
        width, slots = self.key.in_features, features[:, -1].long()
        left, own = self.as_source(states[:, :width]).index_select(0, sources).chunk(2, dim=1)
        right, other = self.as_target(states[:, :width]).index_select(0, targets).chunk(2, dim=1)
        logits = logits + self.product(left * right)
        link, label = logits[:, 0], logits[:, 1:] + self.side(nn.functional.gelu(own + other))
        if self.n_slots:
            seen = (slots >= 0) & (slots < self.n_slots)
            link = link + states[sources, width + slots * seen] * seen
        if self.verdicts:
            verdict = states[:, -label.shape[1] :].index_select(0, sources)
            label = label + verdict * (slots >= 0)[:, None]
            label = torch.where((sources == targets)[:, None], verdict, label)
        return torch.cat([link[:, None], label], dim=1)


def _passed(heights: Tensor, sources: Tensor, targets: Tensor) -> Tensor:
    """For each pair, the summed heights of the source's candidates between it and the target.

    heights: (n_pairs, 2), for links that point back and ahead.
    """
    if not len(sources):
        return heights[:, 0]
    stride = int(torch.maximum(sources.max(), targets.max())) + 1
    keys, order = (sources * stride + targets).sort()
    totals = nn.functional.pad(heights[order].double().cumsum(dim=0), (0, 0, 1, 0))
    low, high = torch.minimum(sources, targets), torch.maximum(sources, targets)
    first = torch.searchsorted(keys, sources * stride + low, right=True)
    end = torch.maximum(first, torch.searchsorted(keys, sources * stride + high))
    direction = (targets > sources).long()
    return (totals[end, direction] - totals[first, direction]).float()


def log_softmax_by_source(logits: Tensor, sources: Tensor) -> Tensor:
    """Normalise (n_pairs,) logits over each source's own candidates."""
    if not len(logits):
        return logits
    zeros = logits.new_zeros(int(sources.max()) + 1)
    peaks = zeros.scatter_reduce(0, sources, logits.detach(), "amax", include_self=False)
    shifted = logits - peaks[sources]
    return shifted - zeros.index_add(0, sources, shifted.exp())[sources].log()
