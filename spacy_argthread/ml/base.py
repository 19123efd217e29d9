"""A pretrained transformer and its tokenizer. Pipelines name theirs, and never store it."""

from __future__ import annotations

import json
import os
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import nn

from ..errors import ArgthreadError
from ..nn.bert import ACTIVATIONS
from ..nn.weights import Weights
from . import hub

ENCODER_VARIABLE = "ARGTHREAD_ENCODER"
BERT_TYPES = ("bert", "electra", "roberta", "xlm-roberta", "camembert")


class Base(Weights):
    """`source` is where it came from: its `name`, or what the environment's `variable` holds."""

    def __init__(self, name: str, source: str, variable: str | None, types: tuple[str, ...]):
        self.name, self.source, self.variable, self._types = name, source, variable, types
        self.folder = hub.local_folder(source) or hub.download(source)
        config = json.loads(self._file("settings").read_bytes())
        is_known = config.get("hidden_act", "gelu") in ACTIVATIONS
        is_known &= config.get("position_embedding_type", "absolute") == "absolute"
        if not is_known or config.get("model_type") not in types:
            raise ArgthreadError(
                f"it is a {config.get('model_type')} model, and not a plain {' or '.join(types)}"
            )
        self._tokenizer = _read_tokenizer(self._file("tokenizer"))
        self.cls_id, self.sep_id = self._tokenizer.encode("").ids
        super().__init__(config, self._file("weights"))

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (self.name, self.source, self.variable, self._types)

    def tokenize(self, text: str) -> list[int]:
        """The ids of its word pieces. Text cannot pose as a special piece, and none is added."""
        valid = text.encode(errors="replace").decode()
        return self._tokenizer.encode(valid, add_special_tokens=False).ids

    def bind(self, module: nn.Module) -> None:
        """Store the fingerprint with the module, which then refuses weights for another base."""
        module.register_buffer("fingerprint", torch.tensor(list(bytes.fromhex(self.fingerprint))))
        module.register_load_state_dict_pre_hook(partial(_check_stored, self))

    def require(self, fingerprint: str) -> None:
        if fingerprint != self.fingerprint:
            raise self.mismatch("its weights are not those that it was trained on")

    def mismatch(self, difference: str) -> ArgthreadError:
        if self.source == self.name:
            return ArgthreadError(
                f"{self.name} is not the encoder that this pipeline needs: {difference}"
            )
        return ArgthreadError(
            f"this pipeline needs the encoder {self.name}, but {self.variable} names "
            f"{self.source}: {difference}. Unset {self.variable}, or point it to a copy of "
            f"{self.name}"
        )

    def _file(self, kind: str) -> Path:
        if path := hub.find_file(self.folder, kind):
            return path
        raise ArgthreadError(f"it has no {kind} ({' or '.join(hub.FILES[kind])})")


def load_base(name: str, variable: str | None = None, types: tuple[str, ...] = BERT_TYPES) -> Base:
    """`name` is a folder or a model on the hub, which is asked only for what is not here.

    The environment's `variable` may name a stand-in. `types` are the `model_type`s to accept.
    """
    return _load(name, os.environ.get(variable or "") or name, variable, types)


@lru_cache(maxsize=6)
def _load(name: str, source: str, variable: str | None, types: tuple[str, ...]) -> Base:
    try:
        return Base(name, source, variable, types)
    except Exception as error:  # the hub's client and the files' readers share no base class
        raise ArgthreadError(_explain(error, source, variable)) from error


def _explain(error: BaseException, source: str, variable: str | None) -> str:
    is_local = hub.is_cached(source)
    if not is_local and error.__cause__:  # the client's own words hide the hub's answer
        error = error.__cause__
    cause = (str(error).strip() or type(error).__name__).splitlines()[0]
    if is_local:
        return f"cannot load the encoder {source}: {cause}"
    return (
        f"cannot load the encoder {source}: {cause}\nIf the Hugging Face hub is out of reach, try "
        f"again later, or copy that model to a folder and "
        f"{f'set {variable}=FOLDER' if variable else 'name that'}, or use en_sm or ja_sm "
        "(--model sm), which need no download"
    )


def _read_tokenizer(path: Path) -> Any:
    if path.name == "tokenizer.json":
        tokenizer = Tokenizer.from_file(str(path))
    else:
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(path.parent).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def _check_stored(base: Base, _: nn.Module, state: dict[str, Any], prefix: str, *rest: Any) -> None:
    base.require(bytes(state[f"{prefix}fingerprint"].tolist()).hex())
