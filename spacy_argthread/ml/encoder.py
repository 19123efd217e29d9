"""The BiLSTM that puts sentence vectors in context, and the features that join them."""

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
from .layout import Ints, Layout, ints
from .sentence_features import Features
from .shim import wrap

# Returns a row for each sentence, thread after thread.
SentenceModel = Model[list[Layout], Floats2d]


@registry.architectures("argthread.WithFeatures.v1")
def build_with_features(embed: SentenceModel, features: Features) -> SentenceModel:
    """Put fixed features beside each sentence's vector."""
    return Model(
        "with_features",
        _add_features,
        init=initialize_layers,
        layers=[embed],
        dims={"nO": embed.get_dim("nO") + features.width},
        attrs={"features": features, "n_cues": count_cues(embed)},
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
    n_cues = count_cues(embed)
    module = ThreadBiLSTM(
        input_width=embed.get_dim("nO") - n_cues, hidden_width=width // 2, residual=residual
    )
    return Model(
        "thread_bilstm",
        _contextualize,
        init=initialize_layers,
        layers=[embed, wrap("bilstm", module, width=width + n_cues)],
        dims={"nO": width + n_cues},
        attrs={"order": ReadingOrder(context == "thread", separators), "n_cues": n_cues},
    )


@dataclass(frozen=True)
class ReadingOrder:
    """Posts by depth, then time, with a separator before each depth and before each post."""

    whole_thread: bool
    separators: bool

    def __call__(self, layout: Layout) -> tuple[Ints, Ints]:
        """The steps of the thread's sequences, end to end, and the sequences' lengths."""
        posts, previous_depth, openers = [], -1, set(layout.thread_firsts.tolist())
        firsts, n_words = layout.firsts.tolist(), layout.n_words.tolist()
        for place, post in enumerate(layout.level_order.tolist()):
            marks = [POST_SEPARATOR]
            if self.whole_thread and (place in openers or layout.depth[post] != previous_depth):
                marks.insert(0, DEPTH_SEPARATOR)
            previous_depth = layout.depth[post]
            sentences = (i for i in range(*firsts[post : post + 2]) if n_words[i])
            posts.append([*(marks if self.separators else ()), *sentences])
        steps = [step for post in posts for step in post]
        lengths = [len(post) for post in posts]
        if self.whole_thread:
            lengths = np.add.reduceat(lengths, layout.thread_firsts).tolist()
        return ints(steps), ints([length for length in lengths if length])


def count_cues(model: Model) -> int:
    """How many of its last columns are meant for a pointer, and pass other layers unchanged."""
    return model.attrs.get("n_cues", 0)


def initialize_layers(model: Model, X: Any = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize(X=X)


def _add_features(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    vectors, backprop = model.layers[0](layouts, is_train)
    features = np.concatenate([layout.memo(model.attrs["features"].compute) for layout in layouts])
    xp, cut = model.ops.xp, vectors.shape[1] - count_cues(model)
    joined = xp.hstack([vectors[:, :cut], xp.asarray(features), vectors[:, cut:]])
    return joined, lambda d: backprop(xp.hstack([d[:, :cut], d[:, cut + features.shape[1] :]]))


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
