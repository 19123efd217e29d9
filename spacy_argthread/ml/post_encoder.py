"""Sentence vectors from a transformer that reads whole posts and attends to their parents."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from spacy.util import registry
from thinc.api import Model, torch2xp
from thinc.types import ArgsKwargs, Floats2d

from ..errors import ArgthreadError
from ..nn.post_encoder import N_SLOTS, PostEncoder, Window
from .base import ENCODER_VARIABLE, load_base
from .encoder import SentenceModel
from .layout import Layout
from .shim import TorchShim, shims_of, to_tensor
from .state_cache import FrozenStates
from .windows import Windower

_CALIBRATION_WINDOWS = 40


@registry.architectures("argthread.PostEncoder.v1")
def build_post_encoder(
    name: str,
    width: int,
    n_frozen: int,
    n_layers: int,
    rank: int = 16,
    window: int = 384,
    dropout: float = 0.1,
    quantized: bool = True,
) -> SentenceModel:
    """A vector of `width` for each sentence, then N_SLOTS cues: its attention to the parent's.

    name: a BERT or RoBERTa encoder on the Hugging Face hub, or a folder.
    n_frozen: how many of its layers read each post alone, and stay as they are.
    n_layers: how many are used. Those above the frozen ones also attend to the parent.
    rank: of the change that each of their matrices learns.
    window: the most word pieces that are read together.
    dropout: of the pooled pieces.
    quantized: use 8-bit weights on a CPU, in training too.
    """
    base = load_base(name, ENCODER_VARIABLE)
    if not 0 <= n_frozen < n_layers:
        raise ArgthreadError(f"n_frozen must be from 0 to n_layers - 1, not {n_frozen}")
    if n_layers > base.n_layers:
        raise base.mismatch(f"it has {base.n_layers} layers, not {n_layers}")
    module = PostEncoder(
        base,
        n_frozen=n_frozen,
        n_layers=n_layers,
        rank=rank,
        width=width,
        dropout=dropout,
        quantized=quantized,
    )
    base.bind(module)
    return Model(
        "post_encoder",
        _forward,
        init=_initialize,
        shims=[TorchShim(module)],
        dims={"nO": width + N_SLOTS},
        attrs={
            "base": base,
            "n_cues": N_SLOTS,
            "reach": n_layers - n_frozen,  # each layer carries news one reply further
            "windower": Windower(base, min(window, base.max_pieces)),
            "states": FrozenStates(f"{base.fingerprint} {n_frozen} {quantized}"),
        },
    )


def _windows(model: Model, layouts: list[Layout]) -> list[Window]:
    (shim,), windows, offset = shims_of(model), [], 0
    for layout in layouts:
        windows += model.attrs["windower"](layout, offset, shim.device)
        offset += len(layout)
    return windows


def _initialize(model: Model, X: list[Layout] | None = None, Y: Any = None) -> None:
    sample = (X or [])[:: 1 + len(X or []) // _CALIBRATION_WINDOWS]
    if windows := _windows(model, sample):
        windows = windows[:: 1 + len(windows) // _CALIBRATION_WINDOWS]
        shims_of(model)[0].module.calibrate([replace(window, parent=None) for window in windows])


def _forward(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Any, Callable]:
    (shim,) = shims_of(model)
    cache = model.attrs["states"] if is_train else None
    inputs = _windows(model, layouts), sum(map(len, layouts)), cache
    output, _ = shim(ArgsKwargs(inputs, {}), is_train)

    def backprop(d_output: Floats2d) -> None:
        if output.requires_grad:
            output.backward(to_tensor(d_output, shim.device))

    return torch2xp(output, ops=model.ops), backprop
