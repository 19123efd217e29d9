"""What a frozen transformer's layers make of each sentence alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import torch
from thinc.api import get_torch_default_device

from ..nn.bert import chunks
from ..nn.transformer import mean_pool
from .base import Base
from .layout import Floats
from .sentence_encoder import SentenceEncoder
from .state_cache import FrozenStates, is_on_disk


class Reading(NamedTuple):
    """One sentence: its pooled layers side by side, and the pieces' states for tuned layers."""

    vector: Floats
    pieces: Floats | None = None


@dataclass(frozen=True)
class FrozenEncoder:
    """Mean-pools each of `layers`, and keeps the pieces' states after `branch`, if that is set.

    Layer 0 is the embeddings.
    """

    base: Base
    layers: tuple[int, ...]
    branch: int | None
    max_pieces: int
    quantized: bool = False

    @cached_property
    def _encoder(self) -> SentenceEncoder:
        encoder = SentenceEncoder(self.base, max_pieces=self.max_pieces, quantized=self.quantized)
        return encoder.to(get_torch_default_device())

    def read(self, texts: list[str]) -> list[Reading]:
        distinct = list(dict.fromkeys(texts))
        if not is_on_disk() or self.branch is not None:
            found = dict(zip(distinct, self._run(distinct), strict=True))
            return [found[text] for text in texts]
        recipe = self.base.fingerprint, self.layers, self.max_pieces, self.quantized
        cache, keys = FrozenStates(ascii(recipe)), {text: ascii(text).encode() for text in distinct}
        if new := [text for text in distinct if keys[text] not in cache]:
            for text, reading in zip(new, self._run(new), strict=True):
                cache[keys[text]] = torch.from_numpy(reading.vector)
        return [Reading(cache[keys[text]].numpy()) for text in texts]

    @torch.no_grad()
    def _run(self, texts: list[str]) -> Iterator[Reading]:
        depth = max((*self.layers, self.branch or 0))
        for chunk in chunks(list(map(self._encoder.tokenize, texts)), len):
            states = list(islice(self._encoder.hidden_states(chunk), depth + 1))
            sizes = list(map(len, chunk))
            pooled = [mean_pool(states[i], sizes).cpu() for i in self.layers]
            vectors = torch.cat([torch.zeros(len(chunk), 0), *pooled], dim=1).numpy()
            if self.branch is None:
                yield from map(Reading, vectors)
            else:
                pieces = (part.numpy() for part in states[self.branch].cpu().split(sizes))
                yield from map(Reading, vectors, pieces)
