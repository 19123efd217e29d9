"""The relation classifier over adjacent sentences."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..nn.discourse import TupleClassifier
from .encoder import SentenceModel, initialize_layers
from .layout import Ints, Layout
from .shim import wrap

LISTENER = "encoder_states"
# Takes layouts and (n_pairs, 2) sentences, numbered through the layouts. Returns logits.
RelationModel = Model[tuple[list[Layout], Ints], Floats2d]


@registry.architectures("argthread.RelationClassifier.v1")
def build_relation_classifier(
    encoder: SentenceModel, hidden_width: int = 100, compare: bool = False
) -> RelationModel:
    """`F_r`. The component sets `classes`: a [label, sense] for each output."""
    module = TupleClassifier(
        input_width=encoder.get_dim("nO"),
        size=2,
        hidden_width=hidden_width,
        n_classes=1,
        compare=compare,
    )
    return Model(
        "relation_classifier",
        _classify,
        init=initialize_layers,
        layers=[encoder, wrap("classifier", module, width=1)],
        attrs={"classes": []},
    )


@registry.architectures("argthread.SideBySide.v1")
def build_side_by_side(first: SentenceModel, second: SentenceModel) -> SentenceModel:
    """Join two vectors of each sentence."""
    return Model(
        "side_by_side",
        _join,
        init=initialize_layers,
        layers=[first, second],
        dims={"nO": first.get_dim("nO") + second.get_dim("nO")},
    )


@registry.architectures("argthread.EncoderStates.v1")
def build_encoder_states(width: int) -> SentenceModel:
    """The states that thread_encoder has already made, whose `width` this is."""
    return Model(LISTENER, _listen, dims={"nO": width})


def adjacent_pairs(layout: Layout) -> Ints:
    """(n_pairs, 2): each sentence after the one before it, where both are the author's own."""
    filled = np.flatnonzero(layout.n_words > 0)
    pairs = np.stack([filled[:-1], filled[1:]], axis=1)
    before, after = layout.post[pairs].T
    return pairs[(before == after) & layout.is_own[pairs].all(axis=1)]


def _classify(
    model: Model, inputs: tuple[list[Layout], Ints], is_train: bool
) -> tuple[Floats2d, Callable]:
    (encoder, classifier), (layouts, pairs) = model.layers, inputs
    vectors, backprop_encoder = encoder(layouts, is_train)
    logits, backprop_classifier = classifier((vectors, pairs), is_train)
    return logits, lambda d_logits: backprop_encoder(backprop_classifier(d_logits))


def _listen(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    width = model.get_dim("nO")

    def backprop(d_states: Floats2d) -> None:
        start = 0
        for layout in layouts:
            if layout.d_states is not None:
                layout.d_states[:, :width] += d_states[start : start + len(layout)]
            start += len(layout)

    return model.ops.xp.concatenate([layout.states[:, :width] for layout in layouts]), backprop


def _join(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    (first, backprop_first), (second, backprop_second) = (
        layer(layouts, is_train) for layer in model.layers
    )

    def backprop(d_joined: Floats2d) -> None:
        backprop_first(model.ops.as_contig(d_joined[:, : first.shape[1]]))
        backprop_second(model.ops.as_contig(d_joined[:, first.shape[1] :]))

    return model.ops.xp.hstack([first, second]), backprop
