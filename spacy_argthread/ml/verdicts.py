"""Each post's verdict on its parent, beside the states of its sentences."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..nn.verdict import Verdict
from .encoder import SentenceModel, count_cues, initialize_layers
from .heads import SIDES
from .layout import Floats, Layout
from .sentence_features import stack
from .shim import wrap


@registry.architectures("argthread.WithVerdicts.v1")
def build_with_verdicts(encoder: SentenceModel, hidden_width: int) -> SentenceModel:
    """Add a cue for each of SIDES, for a pointer with `verdicts` to read and to train."""
    width, n_cues = encoder.get_dim("nO"), count_cues(encoder)
    module = Verdict(input_width=width - n_cues, hidden_width=hidden_width, n_labels=len(SIDES))
    return Model(
        "with_verdicts",
        _forward,
        init=initialize_layers,
        layers=[encoder, wrap("verdict", module, width=width + len(SIDES))],
        dims={"nO": width + len(SIDES)},
        attrs={"n_cues": n_cues + len(SIDES)},
    )


def _shares(layout: Layout) -> Floats:
    own = np.flatnonzero(layout.is_own)
    sizes = np.bincount(layout.post[own], minlength=len(layout.parent)).clip(min=1)
    is_first = np.zeros(len(layout), dtype=bool)
    is_first[own[np.diff(layout.post[own], prepend=-1) > 0]] = True
    return stack([layout.is_own / sizes[layout.post], is_first])


def _forward(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    states, backprop_states = model.layers[0](layouts, is_train)
    rows, offset = [], 0
    for layout in layouts:
        parents = np.where(layout.parent < 0, -1, layout.parent + offset)
        rows.append((layout.post + offset, layout.memo(_shares), parents))
        offset += len(parents)
    inputs = (states, *map(np.concatenate, zip(*rows, strict=True)))
    joined, backprop_verdict = model.layers[1](inputs, is_train)
    return joined, lambda d_joined: backprop_states(backprop_verdict(d_joined))
