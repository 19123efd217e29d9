"""A pretrained linear layer that stays as it is, and a change of low rank that is learned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ..io.disk_cache import cached
from .int8 import GRAPH_VERSION, Int8Linear, quantize
from .weights import Weights

_CHANGE_SCALE = 2.0


class Standardizer(nn.Module):
    """`(x - mean) / spread`, by the pieces that it meets while `fitting`.

    A few of a transformer's dimensions are tens of times the rest. Left so, they would take most
    of the 8-bit levels, and of the gradient. Dividing by the root of the deviation shares the
    rounding error between inputs and weights.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.fitting = False

    def forward(self, x: Tensor) -> Tensor:
        if self.fitting:
            self.mean.copy_(x.mean(dim=0))
            deviation = x.std(dim=0, correction=0) + 0.02
            self.spread.copy_(2 * (deviation * deviation.median()).sqrt())
        return (x - self.mean).div_(self.spread)


@contextmanager
def calibrating(module: nn.Module) -> Iterator[None]:
    """Its standardizers take their means and spreads from the last pass in this block."""
    standardizers = [each for each in module.modules() if isinstance(each, Standardizer)]
    for each in standardizers:
        each.fitting = True
    try:
        with torch.no_grad():
            yield
    finally:
        for each in standardizers:
            each.fitting = False


class LowRankLinear(nn.Module):
    """`W x + b + 2 B A x`, as in LoRA, for the base's linear layers of these `names` side by side.

    `W` and `b` are not among its parameters, and are not stored. Rank 0 learns nothing. With
    `quantized`, on a CPU, they have 8 bits in both the forward and the backward pass.
    """

    def __init__(
        self,
        base: Weights,
        names: Sequence[str],
        *,
        rank: int = 0,
        standardize: bool = False,
        quantized: bool = True,
    ) -> None:
        super().__init__()
        self.base, self.names, self.quantized = base, tuple(names), quantized
        shapes = [base.tensors[f"{name}.weight"].shape for name in names]
        input_width, width = shapes[0][1], sum(shape[0] for shape in shapes)
        self.standardizer = Standardizer(input_width) if standardize else None
        self.down = nn.Parameter((2 * torch.rand(rank, input_width) - 1) * input_width**-0.5)
        self.up = nn.Parameter(torch.zeros(width, rank))
        self._prepared: dict[str, tuple[float, Any]] = {}
        self._is_loaded = not (rank or standardize)

    def forward(self, x: Tensor) -> Tensor:
        """x: (n, input_width). Returns (n, width)."""
        if self.standardizer is not None:
            x = self.standardizer(x)
        if not torch.is_grad_enabled():
            return self.product("merged")(x)
        result = _FrozenProduct.apply(x, self)
        return result.addmm_(x @ self.down.T, self.up.T, alpha=_CHANGE_SCALE)

    def product(self, kind: str) -> Any:
        """`merged` has the change in its weights, `frozen` has not, and `backward` is the
        transpose of that. Each is prepared again when what it was made of has changed."""
        parts = [*self.buffers(), *(self.parameters() if kind == "merged" else ())]
        stamp = sum(part.detach().sum().item() for part in parts)
        if kind not in self._prepared or self._prepared[kind][0] != stamp:
            self._prepared[kind] = stamp, self._prepare(kind)
        return self._prepared[kind][1]

    @torch.no_grad()
    def operands(self, kind: str) -> tuple[Tensor, ...]:
        weight, bias = (
            torch.cat([self.base[f"{name}.{part}"] for name in self.names]).to(self.up.device)
            for part in ("weight", "bias")
        )
        if self.standardizer is not None:
            bias = bias + weight @ self.standardizer.mean
            weight *= self.standardizer.spread
        if kind == "merged":
            weight.addmm_(self.up, self.down, alpha=_CHANGE_SCALE)
        return (weight.T,) if kind == "backward" else (weight, bias)

    def _prepare(self, kind: str) -> Any:
        if not self.quantized or self.up.device.type != "cpu":
            operands = self.operands(kind)
            return lambda x: nn.functional.linear(x, *operands)
        # Only weights that a later run will meet again are kept on disk, so none from training.
        is_lasting, self._is_loaded = self._is_loaded and kind == "merged", False
        if not is_lasting:
            return Int8Linear(quantize(*self.operands(kind)))
        own = b"".join(tensor.numpy().tobytes() for tensor in self.state_dict().values())
        key = ascii(("int8", GRAPH_VERSION, self.base.identity, self.names)).encode() + own
        return Int8Linear(cached(key, lambda: quantize(*self.operands(kind))))

    def _load_from_state_dict(self, *arguments: Any, **options: Any) -> None:
        super()._load_from_state_dict(*arguments, **options)
        self._is_loaded = True

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_prepared": {}}


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: LowRankLinear) -> Tensor:
        context.layer = layer
        return layer.product("frozen")(x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.product("backward")(gradients[0]), None
