"""A vector for each text: the mean of a pretrained transformer's pieces."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import safetensors
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..errors import ArgthreadError
from ..nn.bert import BertLayer, Embeddings, chunks
from ..nn.transformer import mean_pool
from .base import Base, load_base

CHANGES_VERSION = 1
_CHARS_PER_PIECE = 12  # longer text could not fit, so it need not be tokenized


class SentenceEncoder(nn.Module):
    """The layers above `n_frozen` learn a change of `rank` to each matrix.

    A text's vector does not depend on the other texts.
    """

    def __init__(
        self,
        base: Base,
        *,
        rank: int = 0,
        n_frozen: int = 0,
        max_pieces: int = 128,
        quantized: bool = True,
    ) -> None:
        super().__init__()
        self.base, self.rank, self.n_frozen = base, rank, n_frozen
        self.max_pieces = min(max_pieces, base.max_pieces)
        self.embeddings = Embeddings(base)
        self.layers = nn.ModuleList(
            BertLayer(base, i, rank=rank * (i >= n_frozen), quantized=quantized)
            for i in range(base.n_layers)
        )
        base.bind(self)

    def tokenize(self, text: str) -> Tensor:
        ids = self.base.tokenize(text[: self.max_pieces * _CHARS_PER_PIECE])
        return torch.tensor([self.base.cls_id, *ids[: self.max_pieces - 2], self.base.sep_id])

    def hidden_states(self, sequences: Sequence[Tensor]) -> Iterator[Tensor]:
        """The embeddings, then each layer's output: (all pieces, width)."""
        x, sizes = self.embeddings(sequences), list(map(len, sequences))
        yield x
        for i, layer in enumerate(self.layers):
            with torch.set_grad_enabled(torch.is_grad_enabled() and i >= self.n_frozen):
                x = layer(x, sizes)
            yield x

    def forward(self, texts: Sequence[str]) -> Tensor:
        """(len(texts), width), with a gradient for the changes."""
        vectors = [torch.zeros(0, self.base.width, device=self.embeddings.word.device)]
        for chunk in chunks(list(map(self.tokenize, texts)), len):
            *_, states = self.hidden_states(chunk)
            vectors.append(mean_pool(states, list(map(len, chunk))))
        return torch.cat(vectors)

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """(len(texts), width), not normalised. A repeated text is read once."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        return self(list(rows)).cpu().numpy()[[rows[text] for text in texts]]

    def save_changes(self, path: Path) -> None:
        """What it learned, as 16-bit floats in safetensors, with its settings as metadata."""
        settings = {"version": CHANGES_VERSION, "rank": self.rank, "n_frozen": self.n_frozen}
        tensors = {
            name: tensor.half() if tensor.is_floating_point() else tensor
            for name, tensor in self.state_dict().items()
        }
        safetensors.torch.save_file(tensors, path, {"argthread": json.dumps(settings)})


def load_sentence_encoder(
    name: str, changes: Path | None = None, *, variable: str | None = None, max_pieces: int = 128
) -> SentenceEncoder:
    """`name` and `variable` are those of `load_base`. `changes` must be for that very base."""
    base = load_base(name, variable)
    if changes is None:
        return SentenceEncoder(base, max_pieces=max_pieces)
    with safetensors.safe_open(changes, "pt") as file:
        settings = json.loads(file.metadata()["argthread"])
    if (version := settings.pop("version")) != CHANGES_VERSION:
        raise ArgthreadError(
            f"{changes} has format version {version}, and this release of spacy-argthread reads "
            f"version {CHANGES_VERSION}"
        )
    encoder = SentenceEncoder(base, max_pieces=max_pieces, **settings)
    encoder.load_state_dict(safetensors.torch.load_file(changes))
    return encoder
