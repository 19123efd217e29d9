"""The BiLSTM over a thread's sentences."""

from __future__ import annotations

import torch
from torch import Tensor, nn

POST_SEPARATOR = -1
DEPTH_SEPARATOR = -2


class ThreadBiLSTM(nn.Module):
    """`e_i = [forward_i; backward_i]` over sequences of sentences and learned separators.

    With `residual`, a linear map of each sentence's own vector is added to its state.
    """

    def __init__(self, *, input_width: int, hidden_width: int, residual: bool = False) -> None:
        super().__init__()
        self.width = 2 * hidden_width
        self.separators = nn.Parameter(0.1 * torch.randn(2, input_width))
        self.ahead = nn.LSTM(input_width, hidden_width, batch_first=True)
        self.back = nn.LSTM(input_width, hidden_width, batch_first=True)
        self.skip = nn.Linear(input_width, self.width) if residual else None
        self.dropout = nn.Dropout(0.0)

    def forward(self, sentences: Tensor, steps: Tensor, lengths: Tensor) -> Tensor:
        """Return (n, 2 * hidden_width), in the order of `sentences`.

        Any columns of `sentences` beyond its input_width follow unchanged.
        sentences: (n, input_width). steps: the sequences end to end, each step a separator or a
        row of `sentences`, no row twice. lengths: (n_sequences,).
        """
        states = sentences.new_zeros(len(sentences), self.width)
        cues = sentences[:, self.ahead.input_size :]
        if not len(sentences):
            return torch.cat([states, cues], dim=1)
        sentences = self.dropout(sentences[:, : self.ahead.input_size])
        table = torch.cat([sentences, self.separators])  # separators index it from the end
        starts = lengths.cumsum(0) - lengths
        # Padded batches run on fused kernels, unlike packed ones. Padding always comes last, so
        # it changes no state, and grouping by length bounds the waste.
        group = (lengths.clamp(min=8).float().log2() - 1e-3).floor()
        for key in group.unique():
            length, start = lengths[group == key, None], starts[group == key, None]
            time = torch.arange(int(length.max()), device=steps.device)
            ahead = steps[start + torch.minimum(time, length - 1)]
            flip = (length - 1 - time).clamp(min=0)
            forward, _ = self.ahead(table[ahead])
            backward, _ = self.back(table[ahead.gather(1, flip)])
            row, column = ((time < length) & (ahead >= 0)).nonzero(as_tuple=True)
            both = torch.cat([forward[row, column], backward[row, flip[row, column]]], dim=1)
            states = states.index_copy(0, ahead[row, column], both)
        if self.skip is not None:
            states = states + self.skip(sentences)
        return torch.cat([self.dropout(states), cues], dim=1)
