"""The output layers, which read the encoder's states."""

from __future__ import annotations

import torch
from spacy.util import registry
from thinc.api import Model

from ..nn.pointer import Pointer
from ..thread import LINK_LABELS, ROLES
from .sentence_features import Features
from .shim import wrap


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
