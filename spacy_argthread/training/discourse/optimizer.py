"""AdaDelta, which Thinc lacks, for spaCy's training loop."""

from __future__ import annotations

from typing import Any

import torch
from spacy.util import registry
from thinc.api import Optimizer

from ...ml.shim import to_tensor


@registry.optimizers("argthread.AdaDelta.v1")
def make_adadelta(rho: float = 0.95, eps: float = 1e-6) -> Optimizer:
    return AdaDelta(rho, eps)


class AdaDelta(Optimizer):
    """torch's, with the settings of Zeiler (2012), stepping Thinc's arrays in place."""

    def __init__(self, rho: float, eps: float) -> None:
        super().__init__(1.0, use_averages=False)
        self._settings = {"rho": rho, "eps": eps}
        self._steppers: dict[Any, torch.optim.Optimizer] = {}

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        if key not in self._steppers:
            self._steppers[key] = torch.optim.Adadelta([to_tensor(weights)], **self._settings)  # type: ignore[arg-type]
        (group,) = self._steppers[key].param_groups
        (parameter,) = group["params"]
        group["lr"] = self.learn_rate * lr_scale
        parameter.data, parameter.grad = to_tensor(weights), to_tensor(gradient)
        self._steppers[key].step()
        gradient *= 0
        return weights, gradient
