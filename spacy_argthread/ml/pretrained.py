"""A pretrained transformer, frozen. It is fetched by name and never stored with a pipeline."""

from __future__ import annotations

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from ..errors import ArgthreadError
from ..nn.transformer import mean_pool
from .layout import Floats

ENCODER_VARIABLE = "ARGTHREAD_ENCODER"
_BATCH_PIECES = 768
_CHARS_PER_PIECE = 12  # longer text could not fit, so it need not be tokenized
_CHUNK_TEXTS = 2048

_cache: ContextVar[sqlite3.Connection | None] = ContextVar("vector_cache", default=None)


class Reading(NamedTuple):
    """One sentence: its pooled layers side by side, and the pieces' states for tuned layers."""

    vector: Floats
    pieces: Floats | None = None


@contextmanager
def vector_cache(path: Path) -> Iterator[None]:
    """Keep pooled vectors in a file, so that trials and folds encode each sentence once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60)) as connection:
        connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        token = _cache.set(connection)
        try:
            yield
        finally:
            _cache.reset(token)


@lru_cache(maxsize=2)
def _load(name: str) -> Any:
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    from transformers.utils import logging

    bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        loaded = huggingface_from_pretrained(name, {}, {})
    except (OSError, ValueError, RuntimeError) as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ArgthreadError(
            f"cannot load the encoder {name}: {cause}\nIf the Hugging Face hub is out of reach, "
            f"copy that model to a folder and set {ENCODER_VARIABLE}=FOLDER, or use en_sm or "
            "ja_sm, which need no download"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
    if not hasattr(getattr(loaded.transformer, "encoder", None), "layer"):
        raise ArgthreadError(f"{name} is not an encoder of the BERT or RoBERTa kind")
    loaded.transformer.eval().requires_grad_(False)
    return loaded


@lru_cache(maxsize=2)
def _quantize(name: str, layers: tuple[int, ...]) -> Callable[[Any], list[Floats]] | None:
    from .quantized import QuantizedLayers, can_quantize

    transformer = _load(name).transformer
    return QuantizedLayers(transformer, layers) if can_quantize(transformer) else None


@dataclass(frozen=True)
class FrozenEncoder:
    """Mean-pools each of `layers`, and keeps the pieces' states after `branch`, if that is set.

    Layer 0 is the embeddings. `quantized` holds on a CPU, and only with no `branch`.
    """

    name: str
    layers: tuple[int, ...]
    branch: int | None
    max_pieces: int
    quantized: bool = False

    @property
    def source(self) -> str:
        return os.environ.get(ENCODER_VARIABLE) or self.name

    @property
    def transformer(self) -> Any:
        return _load(self.source).transformer

    @property
    def tokenizer(self) -> Any:
        return _load(self.source).tokenizer

    def read(self, texts: list[str]) -> list[Reading]:
        distinct = list(dict.fromkeys(texts))
        found: dict[str, Reading] = {}
        for start in range(0, len(distinct), _CHUNK_TEXTS):
            found |= self._read_through_cache(distinct[start : start + _CHUNK_TEXTS])
        return [found[text] for text in texts]

    def _read_through_cache(self, texts: list[str]) -> dict[str, Reading]:
        cache = _cache.get()
        if cache is None or self.branch is not None:
            return self._encode(texts)
        recipe = (self.source, self.layers, self.max_pieces, *["int8"] * self.quantized)
        keys = {text: hashlib.sha256(ascii((recipe, text)).encode()).digest() for text in texts}
        found = {}
        for text, key in keys.items():
            if row := cache.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone():
                found[text] = Reading(np.frombuffer(row[0], dtype=np.float32))
        new = self._encode([text for text in texts if text not in found])
        with cache:
            rows = ((keys[text], reading.vector.tobytes()) for text, reading in new.items())
            cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return found | new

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
