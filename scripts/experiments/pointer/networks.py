"""The unconstrained pointer network, with or without a decoder."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from spacy_argthread.nn.pointer import Pointer


class Decoder(nn.Module):
    """An LSTM that starts from the BiLSTM's two last states and reads the sentences' states."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.dropout = nn.Dropout(0.0)

    def forward(self, states: Tensor, order: Tensor, lengths: Tensor) -> Tensor:
        """states: (n, width). order: (n,), their rows in reading order, thread after thread.
        lengths: (n_threads,). Returns (n, width), in the order of `states`."""
        half = states.shape[1] // 2
        threads = order.split(lengths.tolist())
        alike: dict[int, list[Tensor]] = {}  # threads of like length, to bound the padding
        for rows in threads:
            alike.setdefault(len(rows).bit_length(), []).append(rows)
        decoded = torch.zeros_like(states)
        for group in alike.values():
            rows = pad_sequence(group, batch_first=True, padding_value=-1)
            last = torch.stack([thread[-1] for thread in group])
            start = torch.cat([states[last, :half], states[rows[:, 0], half:]], dim=1)[None]
            output, _ = self.lstm(states[rows], (start, torch.zeros_like(start)))
            decoded = decoded.index_copy(0, rows[rows >= 0], output[rows >= 0])
        return self.dropout(decoded)


class ThreadPointer(nn.Module):
    """`u = v . tanh(W_key e_target + W_query q_source)`, where `q` is the decoder's state, or
    without a decoder the encoder's."""

    def __init__(self, *, input_width: int, hidden_width: int, decoder: bool) -> None:
        super().__init__()
        self.pointer = Pointer(input_width=input_width, hidden_width=hidden_width, n_labels=1)
        self.decoder = Decoder(width=input_width) if decoder else None

    def forward(
        self, states: Tensor, sources: Tensor, targets: Tensor, order: Tensor, lengths: Tensor
    ) -> Tensor:
        """sources, targets: (n_pairs,). Returns (n_pairs, 1) logits."""
        if self.decoder is not None:
            sources = sources + len(states)
            states = torch.cat([states, self.decoder(states, order, lengths)])
        return self.pointer(states, sources, targets, states.new_zeros(len(sources), 0))[:, :1]
