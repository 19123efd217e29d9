"""The networks of Nishida and Nakayama's coherence paper."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, cast

import torch
from torch import Tensor, nn

_GROUP_WORDS = 4096
_CALL_COST = 300  # what one more call of the LSTM costs, in padded words


class FixedVectors(nn.Module):
    """Pretrained vectors for 64-bit word keys. Any other word has the zero vector."""

    keys: Tensor
    table: Tensor

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.width = width
        self.fill(torch.zeros(0, dtype=torch.int64), torch.zeros(0, width))

    def fill(self, keys: Tensor, vectors: Tensor) -> None:
        """keys: (n,), distinct; vectors: (n, width). Half precision halves the stored size."""
        keys, order = keys.sort()
        self.register_buffer("keys", keys)
        self.register_buffer("table", vectors[order].half())

    def forward(self, keys: Tensor) -> Tensor:
        if not len(self.keys):
            return torch.zeros(len(keys), self.width, device=keys.device)
        rows = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
        return self.table.index_select(0, rows).float() * (self.keys[rows] == keys)[:, None]

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        keys = state[prefix + "keys"].to(self.keys.device)
        self.fill(keys, torch.zeros(len(keys), self.width, device=keys.device))
        super()._load_from_state_dict(state, prefix, *rest)


class WordBiLSTM(nn.Module):
    """Eq. 5-7: `h = [forward_L; backward_1]` over a sentence's fixed word vectors.

    Of a sentence longer than `max_words`, each direction reads the words nearest to its end.
    """

    def __init__(self, *, vector_width: int, hidden_width: int, max_words: int) -> None:
        super().__init__()
        self.width = 2 * hidden_width
        self.max_words = max_words
        self.vectors = FixedVectors(width=vector_width)
        self.ahead = nn.LSTM(vector_width, hidden_width)
        self.back = nn.LSTM(vector_width, hidden_width)
        self.dropout = nn.Dropout(0.0)

    def forward(self, keys: Tensor, lengths: Tensor) -> Tensor:
        """keys: (n_words,), sentence after sentence; lengths: (n,). Returns (n, width)."""
        if not self.training and not torch.is_grad_enabled():
            return self._predict(keys, lengths)
        ends = lengths.cumsum(0)
        read, order = lengths.clamp(max=self.max_words).sort(stable=True)
        bounds = _groups(read.tolist())
        states = [torch.zeros(bounds[0], self.width, device=keys.device)]
        for low, high in pairwise(bounds):
            members, length = order[low:high], read[low:high]
            # Padding comes last and changes no earlier state. Packed batches miss the fused kernel.
            left = length - 1 - torch.arange(int(length[-1]), device=keys.device)[:, None]
            left = left.clamp(min=0)
            places = ends[members] - 1 - left, ends[members] - lengths[members] + left
            last = length - 1, torch.arange(high - low, device=keys.device)
            both = []
            for lstm, place in zip((self.ahead, self.back), places, strict=True):
                words = self.vectors(keys[place].flatten()).unflatten(0, place.shape)
                both.append(lstm(self.dropout(words))[0][last])
            states.append(torch.cat(both, dim=1))
        return torch.cat(states)[order.argsort()]

    def _predict(self, keys: Tensor, lengths: Tensor) -> Tensor:
        """The same, twice as fast: no padding, and one input product for each distinct word."""
        distinct, words = keys.unique(return_inverse=True)
        vectors, ends, width = self.vectors(distinct), lengths.cumsum(0), self.width // 2
        read, order = lengths.clamp(max=self.max_words).sort(descending=True, stable=True)
        # Longest first, so that those still being read at each step are the first `n`.
        steps = torch.arange(int(read.max()) if len(read) else 0, device=keys.device)
        n_reading = (read > steps[:, None]).sum(dim=1).tolist()
        firsts = ends[order] - read, ends[order] - lengths[order] + read - 1
        both = []
        for lstm, first, stride in zip((self.ahead, self.back), firsts, (1, -1), strict=True):
            into, across, *biases = cast(list[Tensor], lstm.all_weights[0])
            inputs = torch.addmm(biases[0] + biases[1], vectors, into.T)
            hidden, cell = vectors.new_zeros(2, len(read), width)
            for step, n in enumerate(n_reading):
                gates = inputs.index_select(0, words[first[:n] + stride * step])
                gates.addmm_(hidden[:n], across.T)
                gates[:, 2 * width : 3 * width] *= 2  # tanh(x) = 2 sigmoid(2x) - 1
                write, keep, new, show = gates.sigmoid_().chunk(4, dim=1)
                cell[:n].mul_(keep).addcmul_(write, new, value=2).sub_(write)
                torch.mul(show, cell[:n].tanh(), out=hidden[:n])
            both.append(hidden)
        return torch.cat(both, dim=1)[order.argsort()]


def _groups(lengths: list[int]) -> list[int]:
    """Cut sorted lengths, past the zeros, where padding would cost more than another call."""
    bounds = [lengths.count(0)]
    padding = 0
    for i in range(bounds[0] + 1, len(lengths)):
        size = i - bounds[-1]
        padding += size * (lengths[i] - lengths[i - 1])
        if padding > _CALL_COST or size * lengths[i] > _GROUP_WORDS:
            bounds.append(i)
            padding = 0
    return bounds + [len(lengths)] * (len(lengths) > bounds[0])


class TupleClassifier(nn.Module):
    """`F_c` and `F_r`: `W_2 relu(W_1 [h_1; ...; h_k] + b_1) + b_2` for tuples of k sentences.

    With `compare`, the input also has `|h_1 - h_k|` and `h_1 * h_k`.
    """

    def __init__(
        self,
        *,
        input_width: int,
        size: int,
        hidden_width: int,
        n_classes: int,
        compare: bool = False,
    ) -> None:
        super().__init__()
        self.compare = compare
        self.hidden = nn.Linear((size + 2 * compare) * input_width, hidden_width)
        self.output = nn.Linear(hidden_width, n_classes)
        self.dropout = nn.Dropout(0.0)

    def resize(self, n_classes: int) -> None:
        """Start a new output layer."""
        self.output = nn.Linear(self.output.in_features, n_classes, device=self.output.bias.device)

    def forward(self, sentences: Tensor, tuples: Tensor) -> Tensor:
        """sentences: (n, input_width); tuples: (m, k) of its rows. Returns (m, n_classes)."""
        parts = [sentences.index_select(0, rows) for rows in tuples.unbind(dim=1)]
        if self.compare:
            parts += [(parts[0] - parts[-1]).abs(), parts[0] * parts[-1]]
        hidden = self.hidden(self.dropout(torch.cat(parts, dim=1))).relu()
        return self.output(self.dropout(hidden))

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        n_classes = len(state[prefix + "output.bias"])
        if n_classes != self.output.out_features:  # else an optimizer would lose the layer
            self.resize(n_classes)
        super()._load_from_state_dict(state, prefix, *rest)
