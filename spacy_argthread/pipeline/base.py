"""What the trainable components share: a versioned folder with safetensors weights."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from safetensors import SafetensorError
from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import ArgthreadError
from ..ml.shim import TorchShim

COMPONENT_VERSION = 1
_UNTRAINED = "untrained"


class ThreadPipe(TrainablePipe):
    """On disk: `cfg`, Thinc's own `model`, and a safetensors file for each torch module."""

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        super().__init__(vocab, model, name, **{_UNTRAINED: True})

    def mark_trained(self) -> None:
        """As in spaCy, a component may predict once it is initialized, updated or loaded."""
        self.cfg.pop(_UNTRAINED, None)

    def require_trained(self) -> None:
        if _UNTRAINED in self.cfg:
            raise ArgthreadError(
                f"{self.name} has not been trained. Use spacy_argthread.load() for a trained "
                'pipeline, add it with source=spacy_argthread.load("en_sm"), or train it'
            )

    def finish_update(self, sgd: Optimizer) -> None:
        self.mark_trained()
        super().finish_update(sgd)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.mark_trained()  # unless the stored cfg says otherwise
        return super().from_bytes(bytes_data, exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        path = Path(path)
        path.mkdir(parents=True, exist_ok=True)
        srsly.write_json(path / "cfg", {**self.cfg, "version": COMPONENT_VERSION})
        message = self.model.to_dict()
        for shims, i, name in self._weight_files(message):
            (path / name).write_bytes(shims[i])
            shims[i] = b""
        srsly.write_msgpack(path / "model", message)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        path = Path(path)
        try:
            cfg = srsly.read_json(path / "cfg")
            if (version := cfg.pop("version")) != COMPONENT_VERSION:
                raise ValueError(
                    f"it has format version {version}, and this release of spacy-argthread reads "
                    f"version {COMPONENT_VERSION}"
                )
            message = srsly.msgpack_loads((path / "model").read_bytes())
            for shims, i, name in self._weight_files(message):
                shims[i] = (path / name).read_bytes()
            self.model.from_dict(message)
            self.cfg = cfg
        except (OSError, ValueError, LookupError, RuntimeError, SafetensorError) as error:
            raise ArgthreadError(f"cannot load the component in {path}: {error}") from error
        return self

    def _weight_files(self, message: dict[str, Any]) -> list[tuple[list[bytes], int, str]]:
        """Where each torch module stands in Thinc's message, and the name of its file."""
        found: list[tuple[list[bytes], int, str]] = []
        for node, shims in zip(self.model.walk(), message["shims"], strict=True):
            for i, shim in enumerate(node.shims):
                if isinstance(shim, TorchShim):
                    found.append((shims, i, f"{len(found)}-{node.name}.safetensors"))
        return found
