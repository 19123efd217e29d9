"""A pretrained transformer, frozen. It is fetched by name and never stored with a pipeline."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import torch

from ..nn.transformer import mean_pool
from . import hub
from .layout import Floats
from .state_cache import FrozenStates, is_on_disk

_BATCH_PIECES = 768
_CHARS_PER_PIECE = 12  # longer text could not fit, so it need not be tokenized
_CHUNK_TEXTS = 2048


class Reading(NamedTuple):
    """One sentence: its pooled layers side by side, and the pieces' states for tuned layers."""

    vector: Floats
    pieces: Floats | None = None


@lru_cache(maxsize=2)
def _quantize(name: str, layers: tuple[int, ...]) -> Callable[[Any], list[Floats]] | None:
    from .quantized import QuantizedLayers, can_quantize

    transformer = hub.load_encoder(name).transformer
    return QuantizedLayers(transformer, layers) if can_quantize(transformer) else None


@dataclass(frozen=True)
class FrozenEncoder(hub.BaseEncoder):
    """Mean-pools each of `layers`, and keeps the pieces' states after `branch`, if that is set.

    Layer 0 is the embeddings. `quantized` holds on a CPU, and only with no `branch`. Unless it is
    `replaceable`, the environment cannot name a stand-in for it.
    """

    layers: tuple[int, ...]
    branch: int | None
    max_pieces: int
    quantized: bool = False
    replaceable: bool = True

    @property
    def source(self) -> str:
        return hub.source_of(self.name) if self.replaceable else self.name

    def read(self, texts: list[str]) -> list[Reading]:
        distinct = list(dict.fromkeys(texts))
        found: dict[str, Reading] = {}
        for start in range(0, len(distinct), _CHUNK_TEXTS):
            found |= self._read_through_cache(distinct[start : start + _CHUNK_TEXTS])
        return [found[text] for text in texts]

    def _read_through_cache(self, texts: list[str]) -> dict[str, Reading]:
        if not is_on_disk() or self.branch is not None:
            return self._encode(texts)
        cache = FrozenStates(ascii((self.source, self.layers, self.max_pieces, self.quantized)))
        keys = {text: ascii(text).encode() for text in texts}
        new = self._encode([text for text in texts if keys[text] not in cache])
        cache.update((keys[text], torch.from_numpy(each.vector)) for text, each in new.items())
        return {text: Reading(cache[key].numpy()) for text, key in keys.items()}

    def _encode(self, texts: list[str]) -> dict[str, Reading]:
        """Batch by number of pieces, so that there is no padding to pay for or to depend on."""
        if not texts:
            return {}
        limit = self.max_pieces * _CHARS_PER_PIECE
        valid = [text[:limit].encode(errors="replace").decode() for text in texts]
        pieces = self.tokenizer(valid, truncation=True, max_length=self.max_pieces)["input_ids"]
        by_length: dict[int, list[int]] = {}
        for i, ids in enumerate(pieces):
            by_length.setdefault(len(ids), []).append(i)
        found: dict[str, Reading] = {}
        for length, members in by_length.items():
            size = max(1, _BATCH_PIECES // length)
            for start in range(0, len(members), size):
                batch = members[start : start + size]
                readings = self._run([pieces[i] for i in batch])
                found.update(zip((texts[i] for i in batch), readings, strict=True))
        return found

    @torch.no_grad()
    def _run(self, pieces: list[list[int]]) -> list[Reading]:
        transformer = self.transformer
        ids = torch.tensor(pieces, device=transformer.device)
        states = [transformer.embeddings(input_ids=ids)]
        wanted = self.quantized and self.branch is None
        if wanted and (run := _quantize(self.source, self.layers)):
            return list(map(Reading, run(states[0].numpy())))
        for layer in transformer.encoder.layer[: max((*self.layers, self.branch or 0))]:
            states.append(layer(states[-1]))
        pooled = [mean_pool(states[i], torch.ones_like(ids)) for i in self.layers]
        vectors = torch.cat([states[0][:, 0, :0], *pooled], dim=1).cpu().numpy()
        if self.branch is None:
            return [Reading(vector) for vector in vectors]
        return list(map(Reading, vectors, states[self.branch].cpu().numpy()))
