"""Sentence vectors, and the BiLSTM that puts them in context."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ArgthreadError
from ..nn.context import DEPTH_SEPARATOR, POST_SEPARATOR, ThreadBiLSTM
from ..nn.embed import SummedEmbedding
from .layout import TOKEN_ATTRS, Ints, Layout, ints
from .sentence_features import Features
from .shim import shims_of, to_tensor, wrap

# Returns a row for each sentence, thread after thread.
SentenceModel = Model[list[Layout], Floats2d]

_OPENINGS = {"FIRST_WORD": 1, "SECOND_WORD": 2}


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
    if not attrs or set(attrs) - {*TOKEN_ATTRS, *_OPENINGS}:
        raise ArgthreadError(f"attrs must be among {[*TOKEN_ATTRS, *_OPENINGS]}, not {attrs}")
    module = SummedEmbedding(width=width, normalize=normalize, word_dropout=word_dropout)
    return Model(
        "summed_embed",
        _embed,
        init=_learn_vocabulary,
        layers=[wrap("embedding", module, width=width)],
        dims={"nO": width},
        attrs={"keys": _WordKeys(tuple(attrs)), "min_count": min_count},
    )


@registry.architectures("argthread.WithFeatures.v1")
def build_with_features(embed: SentenceModel, features: Features) -> SentenceModel:
    """Put fixed features beside each sentence's vector."""
    return Model(
        "with_features",
        _add_features,
        init=_initialize_layers,
        layers=[embed],
        dims={"nO": embed.get_dim("nO") + features.width},
        attrs={"features": features},
    )


@registry.architectures("argthread.ThreadBiLSTM.v1")
def build_thread_bilstm(
    embed: SentenceModel,
    width: int,
    context: Literal["thread", "post"] = "thread",
    separators: bool = True,
    residual: bool = False,
) -> SentenceModel:
    """Read each thread in the paper's order, or each post alone. `width` is both directions'."""
    if width % 2:
        raise ArgthreadError(f"the BiLSTM's width must be even, not {width}")
    module = ThreadBiLSTM(
        input_width=embed.get_dim("nO"), hidden_width=width // 2, residual=residual
    )
    return Model(
        "thread_bilstm",
        _contextualize,
        init=_initialize_layers,
        layers=[embed, wrap("bilstm", module, width=width)],
        dims={"nO": width},
        attrs={"order": ReadingOrder(context == "thread", separators)},
    )


@dataclass(frozen=True)
class ReadingOrder:
    """Posts by depth, then time, with a separator before each depth and before each post."""

    whole_thread: bool
    separators: bool

    def __call__(self, layout: Layout) -> tuple[Ints, Ints]:
        """The steps of the thread's sequences, end to end, and the sequences' lengths."""
        posts, previous_depth = [], -1
        firsts = layout.firsts.tolist()
        for post in layout.level_order.tolist():
            marks = [POST_SEPARATOR]
            if self.whole_thread and layout.depth[post] != previous_depth:
                marks.insert(0, DEPTH_SEPARATOR)
            previous_depth = layout.depth[post]
            posts.append([*(marks if self.separators else ()), *range(*firsts[post : post + 2])])
        steps = [step for post in posts for step in post]
        lengths = [len(steps)] if self.whole_thread else [len(post) for post in posts]
        return ints(steps), ints([length for length in lengths if length])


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
            else:
                owner, values = layout.word_sentence, layout.words[attr]
            keys.append(values * 31 + salt)  # the suffix "the" is not the word "the"
            owners.append(owner)
        owner = np.concatenate(owners)
        order = np.argsort(owner, kind="stable")
        return np.concatenate(keys)[order], np.bincount(owner, minlength=len(layout))


def _initialize_layers(model: Model, X: Any = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize(X=X)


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


def _add_features(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    vectors, backprop = model.layers[0](layouts, is_train)
    features = np.concatenate([layout.memo(model.attrs["features"].compute) for layout in layouts])
    joined = model.ops.xp.hstack([vectors, model.ops.asarray(features)])
    return joined, lambda d_joined: backprop(model.ops.as_contig(d_joined[:, : vectors.shape[1]]))


def _contextualize(
    model: Model, layouts: list[Layout], is_train: bool
) -> tuple[Floats2d, Callable]:
    embed, bilstm = model.layers
    vectors, backprop_embed = embed(layouts, is_train)
    all_steps, all_lengths, offset = [], [], 0
    for layout in layouts:
        steps, lengths = layout.memo(model.attrs["order"])
        all_steps.append(np.where(steps >= 0, steps + offset, steps))
        all_lengths.append(lengths)
        offset += len(layout)
    inputs = (vectors, np.concatenate(all_steps), np.concatenate(all_lengths))
    states, backprop_bilstm = bilstm(inputs, is_train)
    return states, lambda d_states: backprop_embed(backprop_bilstm(d_states))
