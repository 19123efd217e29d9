"""The sentence encoder with which points are compared by meaning."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from ...errors import ArgthreadError
from ...lang import DEFAULT

WORDS = "words"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEIGHTS = Path(__file__).parents[2] / "data" / "themes"
# By the fingerprint of the base that they were tuned on, so that a copy in a folder gets them too
_CHANGES = {
    "db6b5f1be28fdd50": WEIGHTS / "en.safetensors",
    "80add3104416625c": WEIGHTS / "xx.safetensors",
}
_VECTORS_VERSION = 2  # of cached vectors: raise it when the changes are tuned again
_AT_ONCE = 500

Floats = NDArray[np.float32]


class Cache(Protocol):
    def get(self, key: str, /) -> bytes | None: ...

    def update(self, values: Mapping[str, bytes], /) -> None: ...


class Encoder:
    """Keeps each text's vector in `cache`, and loads its model only for a text that is not there.

    `progress` is told of the texts done and in all.
    """

    def __init__(
        self,
        name: str,
        cache: Cache | None = None,
        progress: Callable[[int, int], object] = lambda *_: None,
    ) -> None:
        self.name = name
        self._cache: Cache = {} if cache is None else cache
        self._progress = progress

    @cached_property
    def model(self) -> Callable[[Sequence[str]], Floats]:
        """From a folder, the Hugging Face cache or the hub, or else an ArgthreadError."""
        from ...ml.base import load_base
        from ...ml.sentence_encoder import load_sentence_encoder

        changes = _CHANGES.get(load_base(self.name).fingerprint)
        return load_sentence_encoder(self.name, changes).encode

    def encode(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, (len(texts), width), of at least one text."""
        found = {text: self._cache.get(self._key(text)) for text in texts}
        missing = [text for text, vector in found.items() if vector is None]
        for start in range(0, len(missing), _AT_ONCE):
            batch = missing[start : start + _AT_ONCE]
            vectors = [row.tobytes() for row in normalize(self.model(batch)).astype("<f2")]
            found.update(zip(batch, vectors, strict=True))
            self._cache.update(dict(zip(map(self._key, batch), vectors, strict=True)))
            self._progress(start + len(batch), len(missing))
        whole = np.frombuffer(b"".join(found[text] or b"" for text in texts), "<f2")
        return whole.reshape(len(texts), -1).astype(np.float32)

    def _key(self, text: str) -> str:
        named = f"{_VECTORS_VERSION}\n{self.name}\n{text}".encode(errors="replace")
        return f"vector:{hashlib.blake2b(named, digest_size=16).hexdigest()}"


def choose_encoder(
    name: str | None,
    languages: Sequence[str],
    *,
    may_download: bool = True,
    warn: Callable[[str], None],
    cache: Cache | None = None,
    progress: Callable[[int, int], object] = lambda *_: None,
) -> Encoder | None:
    """The named encoder, or else the one for these languages. None means words alone.

    A named one that cannot be had is an error; the default one, a warning.
    """
    from ...ml.hub import is_cached

    if name == WORDS:
        return None
    default = ENGLISH if list(languages) == [DEFAULT] else MULTILINGUAL
    encoder = Encoder(name or default, cache, progress)
    if name is None and is_cached(default):
        return encoder
    reason = f"nothing is downloaded in this run. --theme-encoder {default} fetches the encoder"
    if name or may_download:
        try:
            _ = encoder.model
            return encoder
        except ArgthreadError as error:
            # The advice that follows the cause is about the pipelines' encoder.
            cause = str(error).splitlines()[0].rstrip(".")
            if name:
                raise ArgthreadError(f"--theme-encoder: {cause}") from error
            reason = f"{cause}. --theme-encoder FOLDER takes a copy of it"
    warn(f"themes are matched by words alone, which is less accurate: {reason}")
    return None
