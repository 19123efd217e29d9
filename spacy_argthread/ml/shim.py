"""Wrapping a torch module so that Thinc's dropout, averages and serialization reach it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import safetensors.torch
import torch
from thinc.api import Model, Optimizer, PyTorchShim, torch2xp, xp2torch
from thinc.types import ArgsKwargs


class TorchShim(PyTorchShim):
    """Stores safetensors in place of a pickle, and honours `use_averages`."""

    rate = 1.0

    @property
    def module(self) -> Any:
        return self._model

    def predict(self, inputs: ArgsKwargs) -> Any:
        self._model.eval()  # and stay there: another thread may be predicting too
        with torch.no_grad():
            return self._model(*inputs.args)

    def finish_update(self, optimizer: Optimizer) -> None:
        full_rate = optimizer.learn_rate
        optimizer.learn_rate = full_rate * self.rate
        try:
            super().finish_update(optimizer)
        finally:
            optimizer.learn_rate = full_rate

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        swapped = []
        for name, parameter in self._model.named_parameters():
            if (self.id, name) in params:
                swapped.append((parameter, parameter.data))
                parameter.data = xp2torch(params[self.id, name], device=self.device)
        try:
            yield
        finally:
            for parameter, data in swapped:
                parameter.data = data

    def to_bytes(self) -> bytes:
        return safetensors.torch.save(self._model.state_dict())

    def from_bytes(self, bytes_data: bytes) -> TorchShim:
        self._model.load_state_dict(safetensors.torch.load(bytes_data))
        return self


def wrap(
    name: str, module: torch.nn.Module, *, width: int, pretrained_rate: float | None = None
) -> Model[Sequence[Any], Any]:
    """A layer that calls `module(*arrays)`.

    Backprop returns the first array's gradient, or None where that array holds integers. A module
    with a `pretrained_rate` keeps its own dropout, and takes that share of each optimizer step.
    """
    shim = TorchShim(module)
    shim.rate = 1.0 if pretrained_rate is None else pretrained_rate
    attrs = {"dropout_rate": 0.0} if pretrained_rate is None else {}
    return Model(name, _forward, shims=[shim], dims={"nO": width}, attrs=attrs)


def parameters_of(models: Iterable[Model]) -> list[torch.nn.Parameter]:
    return [p for model in models for shim in shims_of(model) for p in shim.module.parameters()]


def shims_of(model: Model) -> list[TorchShim]:
    return [shim for node in model.walk() for shim in node.shims if isinstance(shim, TorchShim)]


def to_tensor(array: Any, device: torch.device | None = None) -> torch.Tensor:
    tensor = torch.from_numpy(array) if isinstance(array, np.ndarray) else xp2torch(array)
    return tensor.to(device)


def loss_and_gradient(loss: torch.Tensor, logits: torch.Tensor) -> tuple[float, Any]:
    """What spaCy's `get_loss` returns."""
    return loss.item(), torch2xp(torch.autograd.grad(loss, logits)[0])


def _forward(model: Model, arrays: Sequence[Any], is_train: bool) -> tuple[Any, Callable]:
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    tensors = [to_tensor(array, shim.device) for array in arrays]
    if is_train:
        for layer in shim.module.modules():
            if isinstance(layer, torch.nn.Dropout) and "dropout_rate" in model.attrs:
                layer.p = model.attrs["dropout_rate"]
        tensors[0].requires_grad_(tensors[0].is_floating_point())
    output, torch_backprop = shim(ArgsKwargs(tuple(tensors), {}), is_train)

    def backprop(d_output: Any) -> Any:
        torch_backprop(ArgsKwargs((output,), {"grad_tensors": [to_tensor(d_output, shim.device)]}))
        gradient = tensors[0].grad
        return None if gradient is None else torch2xp(gradient, ops=model.ops)

    return torch2xp(output, ops=model.ops), backprop
