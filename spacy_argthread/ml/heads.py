"""The output layers, which read the encoder's states."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model

from ..nn.pointer import BiaffinePointer, Pointer
from ..nn.post_encoder import N_SLOTS
from ..thread import LINK_LABELS, ROLES
from .layout import Floats, Ints, Layout
from .sentence_features import Features
from .shim import wrap

SIDES = (*LINK_LABELS, None)  # a pointer's labels; some have only the first two


class _Tagger(torch.nn.Linear):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return super().forward(input[:, : self.in_features])  # any label cues lie beyond


@registry.architectures("argthread.RoleTagger.v1")
def build_role_tagger(input_width: int) -> Model:
    """Eq. 6: `z = W e + b`. Maps `(states,)` to a logit for each of ROLES."""
    model = wrap("role_tagger", _Tagger(input_width, len(ROLES)), width=len(ROLES))
    model.attrs["input_width"] = input_width
    return model


@registry.architectures("argthread.Pointer.v1")
def build_pointer(
    input_width: int,
    hidden_width: int,
    features: Features | None = None,
    label_cues: bool = False,
    barriers: bool = False,
) -> Model:
    """Maps `(states, sources, targets, pair features)` to each pair's link and label logits."""
    module = Pointer(
        input_width=input_width,
        hidden_width=hidden_width,
        n_labels=len(LINK_LABELS),
        n_features=features.width if features else 0,
        cues=label_cues,
        barriers=barriers,
    )
    model = wrap("pointer", module, width=1 + len(LINK_LABELS))
    model.attrs.update(input_width=input_width, features=features, label_cues=label_cues)
    return model


@registry.architectures("argthread.Pointer.v2")
def build_biaffine_pointer(
    input_width: int,
    hidden_width: int,
    features: Features,
    neutral: bool = False,
    attention: bool = False,
    verdicts: bool = False,
    barriers: bool = False,
) -> Model:
    """Pointer.v1 with a product of the two states, and a hidden layer for the labels.

    neutral: a link may have a third label, "no side".
    attention: read how much a PostEncoder's sentence attends to each of its parent's.
    verdicts: read and train the cues of WithVerdicts. It implies `neutral`.
    """
    n_labels = len(SIDES if neutral or verdicts else LINK_LABELS)
    module = BiaffinePointer(
        input_width=input_width,
        hidden_width=hidden_width,
        n_labels=n_labels,
        n_features=features.width,
        n_slots=N_SLOTS * attention,
        verdicts=verdicts,
        barriers=barriers,
    )
    model = wrap("pointer", module, width=1 + n_labels)
    model.attrs.update(
        input_width=input_width,
        features=Features(_WithSlots(features), features.width + 1),
        verdicts=verdicts,
        n_cues=N_SLOTS * attention + n_labels * verdicts,
    )
    return model


@dataclass(frozen=True)
class _WithSlots:
    features: Features

    def __call__(self, layout: Layout, sources: Ints, targets: Ints) -> Floats:
        post = layout.post[targets]
        place = targets - layout.firsts[post]
        slots = np.where(post == layout.parent[layout.post[sources]], place, -1)
        columns = [self.features.compute(layout, sources, targets), slots[:, None]]
        return np.hstack(columns, dtype=np.float32)
