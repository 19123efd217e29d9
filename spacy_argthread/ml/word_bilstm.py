"""Sentence vectors from a BiLSTM over fixed word vectors."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ArgthreadError
from ..nn.discourse import WordBiLSTM
from .checkpoint import Checkpoint
from .encoder import SentenceModel
from .layout import Ints, Layout
from .shim import shims_of, to_tensor, wrap
from .word_vectors import read_glove

NAME = "word_bilstm"
WORD_ATTRS = ("NORM", "LOWER")


@registry.architectures("argthread.WordBiLSTM.v1")
def build_word_bilstm(
    vector_width: int = 100, hidden_width: int = 200, max_words: int = 50, attr: str = "NORM"
) -> SentenceModel:
    """Eq. 5-7. The vectors are random until `start_from` gives pretrained ones."""
    if attr not in WORD_ATTRS:
        raise ArgthreadError(f"attr must be one of {', '.join(WORD_ATTRS)}, not {attr}")
    module = WordBiLSTM(vector_width=vector_width, hidden_width=hidden_width, max_words=max_words)
    return Model(
        NAME,
        _forward,
        init=_draw_vectors,
        layers=[wrap("words", module, width=module.width)],
        dims={"nO": module.width},
        attrs={"words": _OwnWords(attr)},
    )


def start_from(model: Model, *, pretrained: Path | None, vectors: Path | None) -> None:
    """Give the word BiLSTM in `model` a pretrained encoder, or only word vectors.

    `vectors` is a GloVe file, or the result of pretraining.
    """
    if pretrained and vectors:
        raise ArgthreadError("give pretrained or vectors, not both: an encoder has its own vectors")
    if not (path := pretrained or vectors):
        return
    node = next((node for node in model.walk() if node.name == NAME), None)
    if node is None:
        raise ArgthreadError(f"to start from {path}, the model needs argthread.WordBiLSTM.v1")
    (shim,) = shims_of(node)
    module = shim.module
    if vectors and not (vectors.is_dir() or vectors.suffix == ".safetensors"):
        words = read_glove(vectors, module.vectors.width)
        module.vectors.fill(*(to_tensor(array, shim.device) for array in words))
        return
    checkpoint = Checkpoint.load(path)
    wanted = {"vector_width": module.vectors.width, "attr": node.attrs["words"].attr}
    wanted |= {"hidden_width": module.width // 2} if pretrained else {}
    for setting, value in wanted.items():
        if (found := checkpoint.settings[setting]) != value:
            raise ArgthreadError(
                f"the weights in {path} have the wrong shape: they were pretrained with {setting} "
                f"{found}, but this model has {value}"
            )
    if pretrained:
        module.load_state_dict(checkpoint.part("encoder"))
    else:
        module.vectors.load_state_dict(checkpoint.part("encoder.vectors"))


@dataclass(frozen=True)
class _OwnWords:
    attr: str

    def __call__(self, layout: Layout) -> tuple[Ints, Ints]:
        """The keys, sentence after sentence, and how many each has. Quotes are left blank."""
        keys = layout.words[self.attr][layout.is_own[layout.word_sentence]]
        return keys, layout.n_words * layout.is_own


def _draw_vectors(model: Model, X: list[Layout] | None = None, Y: Any = None) -> None:
    if X:
        keys = np.unique(np.concatenate([layout.memo(model.attrs["words"])[0] for layout in X]))
        (shim,) = shims_of(model)
        noise = torch.randn(len(keys), shim.module.vectors.width, device=shim.device)
        shim.module.vectors.fill(to_tensor(keys, shim.device), noise / 2)


def _forward(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    keys, lengths = zip(*(layout.memo(model.attrs["words"]) for layout in layouts), strict=True)
    return model.layers[0]((np.concatenate(keys), np.concatenate(lengths)), is_train)
