"""Sentence vectors from a pretrained transformer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import ArgthreadError
from ..nn.transformer import Projection, TunedLayers
from .base import ENCODER_VARIABLE, load_base
from .encoder import SentenceModel
from .layout import Floats, Ints, Layout, ints
from .pair_features import SCALE, share_of_best
from .pretrained import FrozenEncoder, Reading
from .sentence_features import Features, stack
from .shim import shims_of, to_tensor, wrap

_SAMPLE_THREADS = 100
# These pipelines store no fingerprint, so only the bases that they were shipped with are checked.
_FINGERPRINTS = {
    "sentence-transformers/all-MiniLM-L6-v2": "db6b5f1be28fdd50",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "80add3104416625c",
}


@registry.architectures("argthread.TransformerEmbed.v1")
def build_transformer_embed(
    name: str,
    width: int,
    frozen_layers: list[int],
    tuned_layers: list[int] | None = None,
    tuned_rate: float = 0.02,
    max_pieces: int = 64,
    dropout: float = 0.3,
    quantized: bool = False,
) -> SentenceModel:
    """Project the mean-pooled outputs of `frozen_layers` to `width`.

    `tuned_layers = [first, last]` adds the output of a copy of those layers, which learns at
    `tuned_rate` times the optimizer's rate. Layers count from 1. `quantized` runs the frozen
    layers with 8-bit weights on a CPU, if none is tuned.
    """
    first, last = tuned_layers or (0, 0)
    branch = first - 1 if last else None
    base = load_base(name, ENCODER_VARIABLE)
    if name in _FINGERPRINTS:
        base.require(_FINGERPRINTS[name])
    named = [*frozen_layers, *(tuned_layers or ())]
    if not named or first > last or not all(1 <= i <= base.n_layers for i in named):
        raise ArgthreadError(f"{base.source} has layers 1 to {base.n_layers}, not {named}")
    encoder = FrozenEncoder(base, tuple(frozen_layers), branch, max_pieces, quantized and not last)
    input_width = base.width * (len(frozen_layers) + bool(last))
    projection = Projection(input_width=input_width, width=width, dropout=dropout)
    layers = [wrap("projection", projection, width=width)]
    if last:
        tuned = TunedLayers(base, range(first - 1, last))
        layers.append(wrap("tuned_layers", tuned, width=base.width, pretrained_rate=tuned_rate))
    return Model(
        "transformer_embed",
        _forward,
        init=_initialize,
        layers=layers,
        dims={"nO": width},
        attrs={"base": base, "encoder": encoder},
    )


@registry.misc("argthread.with_similarity.v1")
def build_with_similarity(features: Features) -> Features:
    """Add to pair features the cosine of the sentences in the last of `frozen_layers`."""
    return Features(_WithSimilarity(features), features.width + 6)


@dataclass(frozen=True)
class _WithSimilarity:
    features: Features

    def __call__(self, layout: Layout, sources: Ints, targets: Ints) -> Floats:
        if layout.meanings is None:
            raise ArgthreadError("with_similarity needs a TransformerEmbed with frozen_layers")
        columns = []
        for meanings in layout.memo(_widening_meanings):
            close = np.einsum("ij,ij->i", meanings[sources], layout.meanings[targets])
            close = close.clip(min=0) * (sources != targets)
            columns += [2 * close, share_of_best(close, sources)]
        return np.hstack([self.features.compute(layout, sources, targets), stack(columns) * SCALE])


def _widening_meanings(layout: Layout) -> list[Floats]:
    """Of each sentence, its paragraph and its post: "I disagree" takes its topic from around it."""
    assert layout.meanings is not None
    own, widening = layout.meanings * layout.is_own[:, None], [layout.meanings]
    for groups in (layout.paragraph, layout.post):
        _, starts, which = np.unique(groups, return_index=True, return_inverse=True)
        widening.append(_unit(np.add.reduceat(own, starts))[which])
    return widening


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)


def read_layouts(encoder: FrozenEncoder, layouts: list[Layout]) -> list[Reading]:
    """Encode, in one go, the threads that have not been encoded yet. Quotes are left blank."""
    new = [layout for layout in layouts if encoder not in layout.readings]
    texts = [
        t * own
        for new_one in new
        for t, own in zip(new_one.texts, new_one.is_own.tolist(), strict=True)
    ]
    readings = iter(encoder.read(texts))
    for layout in new:
        own = layout.readings[encoder] = [next(readings) for _ in layout.texts]
        if encoder.layers:
            width = len(own[0].vector) // len(encoder.layers)
            layout.meanings = _unit(np.stack([reading.vector[-width:] for reading in own]))
    return [reading for layout in layouts for reading in layout.readings[encoder]]


def _pool(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Any, Callable]:
    readings = read_layouts(model.attrs["encoder"], layouts)
    frozen = model.ops.xp.asarray(np.stack([reading.vector for reading in readings]))
    if len(model.layers) == 1:
        return frozen, lambda _: None
    pieces = [reading.pieces for reading in readings if reading.pieces is not None]
    tuned, backprop = model.layers[1]((ints(list(map(len, pieces))), np.vstack(pieces)), is_train)
    pooled = model.ops.xp.hstack([frozen, tuned])
    return pooled, lambda d_pooled: backprop(model.ops.as_contig(d_pooled[:, frozen.shape[1] :]))


def _initialize(model: Model, X: list[Layout] | None = None, Y: Any = None) -> None:
    if X:
        pooled, _ = _pool(model, X[:: 1 + len(X) // _SAMPLE_THREADS], False)
        (shim,) = shims_of(model.layers[0])
        shim.module.fit(to_tensor(pooled, shim.device))


def _forward(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    pooled, backprop_pool = _pool(model, layouts, is_train)
    vectors, backprop_projection = model.layers[0]((pooled,), is_train)
    return vectors, lambda d_vectors: backprop_pool(backprop_projection(d_vectors))
