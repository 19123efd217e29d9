"""Sentence vectors from word embeddings that are learned with the model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ArgthreadError
from ..nn.embed import SummedEmbedding
from ..thread import LINK_LABELS
from .encoder import SentenceModel, initialize_layers
from .layout import TOKEN_ATTRS, Ints, Layout, ints
from .shim import shims_of, to_tensor, wrap

CUES = "label_cues"
_CUE_SCALE = 3.0
_OPENINGS = {"FIRST_WORD": 1, "SECOND_WORD": 2}
_N_LAST_WORDS = 5


@registry.architectures("argthread.SummedEmbed.v1")
def build_summed_embed(
    width: int,
    attrs: list[str],
    min_count: int = 1,
    normalize: bool = False,
    word_dropout: float = 0.0,
) -> SentenceModel:
    """Sum the embeddings of a sentence's words, one for each of `attrs`.

    The vocabulary is what occurs in at least `min_count` distinct training sentences.
    """
    module = SummedEmbedding(width=width, normalize=normalize, word_dropout=word_dropout)
    return _summed("summed_embed", module, attrs, min_count)


@registry.architectures("argthread.WithLabelCues.v1")
def build_with_label_cues(encoder: SentenceModel, min_count: int = 3) -> SentenceModel:
    """Put beside each state what the sentence's words alone say for each link label.

    This is a logistic regression on words and word pairs. Only a pointer with `label_cues` reads
    it, so its many weights cannot memorise roles or targets.
    """
    module = SummedEmbedding(width=len(LINK_LABELS), normalize=True, word_dropout=0.1, spread=0.0)
    cues = _summed(CUES, module, ["NORM", "WORD_PAIR", "FIRST_WORD"], min_count)
    return Model(
        "with_label_cues",
        _add_cues,
        init=initialize_layers,
        layers=[encoder, cues],
        dims={"nO": encoder.get_dim("nO") + module.width},
        attrs={"n_cues": module.width},
    )


def _summed(name: str, module: SummedEmbedding, attrs: list[str], min_count: int) -> SentenceModel:
    known = [*TOKEN_ATTRS, *_OPENINGS, "WORD_PAIR", "LAST_WORDS"]
    if not attrs or set(attrs) - set(known):
        raise ArgthreadError(f"attrs must be among {known}, not {attrs}")
    return Model(
        name,
        _embed,
        init=_learn_vocabulary,
        layers=[wrap("embedding", module, width=module.width)],
        dims={"nO": module.width},
        attrs={"keys": _WordKeys(tuple(attrs)), "min_count": min_count},
    )


@dataclass(frozen=True)
class _WordKeys:
    attrs: tuple[str, ...]

    def __call__(self, layout: Layout) -> tuple[Ints, Ints]:
        """The keys, sentence after sentence, and how many each sentence has."""
        keys, owners = [], []
        starts = np.cumsum(layout.n_words) - layout.n_words
        for salt, attr in enumerate(self.attrs):
            if attr in _OPENINGS:
                owner = np.flatnonzero(layout.n_words >= _OPENINGS[attr])
                values = layout.words["NORM"][starts[owner] + _OPENINGS[attr] - 1]
            elif attr == "LAST_WORDS":
                ends = (starts + layout.n_words)[layout.word_sentence]
                is_last = ends - np.arange(len(ends)) <= _N_LAST_WORDS
                owner, values = layout.word_sentence[is_last], layout.words["LOWER"][is_last]
            elif attr == "WORD_PAIR":
                norms, adjacent = layout.words["NORM"], np.diff(layout.word_sentence) == 0
                owner = layout.word_sentence[1:][adjacent]
                values = (norms[:-1] * 31 + norms[1:])[adjacent]
            else:
                owner, values = layout.word_sentence, layout.words[attr]
            keys.append(values * 31 + salt)  # the suffix "the" is not the word "the"
            owners.append(owner)
        owner = np.concatenate(owners)
        order = np.argsort(owner, kind="stable")
        return np.concatenate(keys)[order], np.bincount(owner, minlength=len(layout))


def _learn_vocabulary(model: Model, X: list[Layout] | None = None, Y: Any = None) -> None:
    by_text = {"": ints([])}
    for layout in X or ():
        keys, lengths = layout.memo(model.attrs["keys"])
        by_text.update(zip(layout.texts, np.split(keys, np.cumsum(lengths)), strict=False))
    once_each = np.concatenate([np.unique(keys) for keys in by_text.values()])
    keys, counts = np.unique(once_each, return_counts=True)
    (shim,) = shims_of(model)
    shim.module.set_vocabulary(to_tensor(keys[counts >= model.attrs["min_count"]], shim.device))


def _embed(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    keys, lengths = zip(*(layout.memo(model.attrs["keys"]) for layout in layouts), strict=True)
    return model.layers[0]((np.concatenate(keys), np.concatenate(lengths)), is_train)


def _add_cues(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    (states, backprop_states), (cues, backprop_cues) = (
        layer(layouts, is_train) for layer in model.layers
    )

    def backprop(d_joined: Floats2d) -> None:
        backprop_states(model.ops.as_contig(d_joined[:, : states.shape[1]]))
        backprop_cues(_CUE_SCALE * d_joined[:, states.shape[1] :])

    return model.ops.xp.hstack([states, _CUE_SCALE * cues]), backprop
