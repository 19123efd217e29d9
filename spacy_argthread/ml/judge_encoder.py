"""A verdict model that reads a post and what it answers together, with a pretrained base."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import safetensors.torch
import torch
from spacy.util import registry
from thinc.api import Model, torch2xp
from thinc.types import ArgsKwargs, Floats2d

from ..nn.judge import CrossEncoder
from ..nn.low_rank import calibrating
from .base import Base, load_base
from .judge_pairs import Pair
from .shim import TorchShim, to_tensor

JUDGE_VARIABLE = "ARGTHREAD_JUDGE"
# The hypothesis is something that the writer could say. A bare heading such as "Proposal:" wastes
# what the base knows of inference.
_ON_PROPOSAL, _ON_PARENT = "I am in favor of the proposal:", "I agree with the post:"
_QUESTION_PIECES = 24
_OTHER_PIECES = 32  # at most, for the separators, the ellipses and the subject's heading
_CHARS_PER_PIECE = 16  # longer text could not fit, so it need not be tokenized
_CALIBRATION_PAIRS = 40
_BUILDING = threading.Lock()


@registry.architectures("argthread.CrossEncoderJudge.v1")
def build_cross_encoder_judge(
    name: str,
    n_frozen: int = 6,
    rank: int = 16,
    text_pieces: int = 160,
    subject_pieces: int = 64,
    quantized: bool = True,
) -> Model[list[Pair], Floats2d]:
    """The base is neither loaded nor downloaded until there is something to judge.

    name: a DeBERTa-v3 model for natural language inference, on the hub or in a folder.
    n_frozen: how many of its layers stay as they are. The others learn a change of `rank`.
    text_pieces, subject_pieces: a longer text keeps this many word pieces of its start and end.
    quantized: use 8-bit weights on a CPU, in training too.
    """
    settings = _Settings(name, n_frozen, rank, text_pieces, subject_pieces, quantized)
    return Model("cross_encoder", _forward, init=_initialize, shims=[_LazyShim(settings)])


@dataclass(frozen=True)
class _Settings:
    name: str
    n_frozen: int
    rank: int
    text_pieces: int
    subject_pieces: int
    quantized: bool

    @property
    def base(self) -> Base:
        return load_base(self.name, JUDGE_VARIABLE, ("deberta-v2",))

    def build(self) -> CrossEncoder:
        module = CrossEncoder(
            self.base,
            n_frozen=self.n_frozen,
            rank=self.rank,
            max_pieces=self.text_pieces + self.subject_pieces + _QUESTION_PIECES + _OTHER_PIECES,
            quantized=self.quantized,
        )
        self.base.bind(module)
        return module

    def pieces(self, pair: Pair) -> torch.Tensor:
        """To the base, the post is the premise and its subject the hypothesis."""
        base, ids = self.base, [self.base.cls_id]
        if pair.question:
            ids += *self._ends(pair.question, _QUESTION_PIECES), base.sep_id
        ids += *self._ends(pair.text, self.text_pieces), base.sep_id
        ids += base.tokenize(_ON_PARENT if pair.is_reply else _ON_PROPOSAL)
        return torch.tensor([*ids, *self._ends(pair.subject, self.subject_pieces), base.sep_id])

    def _ends(self, text: str, n: int) -> list[int]:
        """A letter states its side in its opening or its close."""
        text, n_chars = " ".join(text.split()), n * _CHARS_PER_PIECE
        if len(text) > 2 * n_chars:
            text = f"{text[:n_chars]} {text[-n_chars:]}"
        ids, n_last = self.base.tokenize(text), n * 4 // 10
        if len(ids) <= n:
            return ids
        return [*ids[: n - n_last], *self.base.tokenize("..."), *ids[len(ids) - n_last :]]


class _LazyShim(TorchShim):
    """Until `build`, it holds an empty module, and the stored weights as bytes."""

    def __init__(self, settings: _Settings) -> None:
        super().__init__(torch.nn.ParameterList([torch.zeros(0)]))  # which knows the device
        self.settings, self._stored = settings, b""

    def build(self) -> CrossEncoder:
        with _BUILDING:
            if not isinstance(self._model, CrossEncoder):
                module = self.settings.build()
                if self._stored:
                    module.load_state_dict(safetensors.torch.load(self._stored))
                self._model = module.to(self.device)
        return self._model

    def to_bytes(self) -> bytes:
        """What was learned loses nothing in 16 bits, and takes half the room."""
        if not isinstance(self._model, CrossEncoder):
            return self._stored
        learned = {name: value.detach().half() for name, value in self._model.named_parameters()}
        return safetensors.torch.save(self._model.state_dict() | learned)

    def from_bytes(self, bytes_data: bytes) -> TorchShim:
        self._stored = bytes_data
        return super().from_bytes(bytes_data) if isinstance(self._model, CrossEncoder) else self


def _initialize(model: Model, X: list[Pair] | None = None, Y: Any = None) -> None:
    if X:
        shim = cast(_LazyShim, model.shims[0])
        with calibrating(module := shim.build()):
            module.read(list(map(shim.settings.pieces, X[:: 1 + len(X) // _CALIBRATION_PAIRS])))


def _forward(model: Model, pairs: list[Pair], is_train: bool) -> tuple[Any, Callable]:
    shim = cast(_LazyShim, model.shims[0])
    shim.build()
    logits, _ = shim(ArgsKwargs((list(map(shim.settings.pieces, pairs)),), {}), is_train)

    def backprop(d_logits: Floats2d) -> None:
        logits.backward(to_tensor(d_logits, shim.device))

    return torch2xp(logits, ops=model.ops), backprop
