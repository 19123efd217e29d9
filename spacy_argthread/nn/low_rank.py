"""A pretrained linear layer that stays as it is, and a change of low rank that is learned."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .int8 import Int8Linear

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


class LowRankLinear(nn.Module):
    """`W x + b + 2 B A x`, as in LoRA, for `linears` side by side. Rank 0 learns nothing.

    `W` and `b` are not among its parameters, and are not stored. With `quantized`, on a CPU, they
    have 8 bits in both the forward and the backward pass.
    """

    def __init__(
        self, linears: Sequence[nn.Linear], *, rank: int, standardize: bool, quantized: bool
    ) -> None:
        super().__init__()
        self.linears, self.quantized = tuple(linears), quantized
        input_width, width = linears[0].in_features, sum(each.out_features for each in linears)
        self.standardizer = Standardizer(input_width) if standardize else None
        self.down = nn.Parameter((2 * torch.rand(rank, input_width) - 1) * input_width**-0.5)
        self.up = nn.Parameter(torch.zeros(width, rank))
        self._prepared: dict[str, tuple[float, Any]] = {}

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
    def _prepare(self, kind: str) -> Any:
        weight = torch.cat([linear.weight for linear in self.linears])
        bias = torch.cat([linear.bias for linear in self.linears])
        if self.standardizer is not None:
            bias = bias + weight @ self.standardizer.mean
            weight *= self.standardizer.spread
        if kind == "merged":
            weight.addmm_(self.up, self.down, alpha=_CHANGE_SCALE)
        operands = (weight.T,) if kind == "backward" else (weight, bias)
        if self.quantized and weight.device.type == "cpu":
            return Int8Linear(*operands)
        return lambda x: nn.functional.linear(x, *operands)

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
