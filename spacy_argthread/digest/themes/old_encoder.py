"""The pretrained sentence encoder with which comments are compared by meaning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from ...lang import DEFAULT

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PROJECTION = files("spacy_argthread").joinpath("data", "theme_projection.safetensors")

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Encoder:
    """`read` gives a vector for each text. `projection` sets apart the points of one debate."""

    name: str
    read: Callable[[list[str]], Floats]
    projection: Floats | None = None


def encoder_name(languages: Sequence[str]) -> str:
    return ENGLISH if list(languages) == [DEFAULT] else MULTILINGUAL


def is_at_hand(name: str) -> bool:
    from ...ml.hub import is_cached

    return is_cached(name)


def load_encoder(name: str) -> Encoder:
    """From a folder, the Hugging Face cache or the hub. Raises ArgthreadError if none has it."""
    from ...ml.sentence_encoder import load_sentence_encoder

    read = load_sentence_encoder(name).encode
    if name != ENGLISH:
        return Encoder(name, read)
    change = load(PROJECTION.read_bytes())["change"].astype(np.float32)
    return Encoder(name, read, np.eye(len(change), dtype=np.float32) + change)
