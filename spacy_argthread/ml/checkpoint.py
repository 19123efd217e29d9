"""The file that coherence pretraining leaves: safetensors, with its settings as metadata."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor

from ..errors import ArgthreadError
from ..io.files import replace_atomically

CHECKPOINT_VERSION = 1
FILE_NAME = "coherence.safetensors"


@dataclass
class Checkpoint:
    settings: dict[str, Any]
    step: int
    accuracy: float
    tensors: dict[str, Tensor]

    def part(self, name: str) -> dict[str, Tensor]:
        """The tensors of the encoder, the classifier or the optimizer."""
        prefix = f"{name}."
        return {k.removeprefix(prefix): v for k, v in self.tensors.items() if k.startswith(prefix)}

    def save(self, folder: Path) -> None:
        record = {key: value for key, value in vars(self).items() if key != "tensors"}
        metadata = {"argthread": json.dumps({"version": CHECKPOINT_VERSION, **record})}
        with replace_atomically(folder / FILE_NAME, binary=True) as stream:
            stream.write(safetensors.torch.save(self.tensors, metadata))

    @classmethod
    def load(cls, path: Path) -> Checkpoint:
        """`path` is the file or its folder."""
        path = path / FILE_NAME if path.is_dir() else path
        try:
            with safetensors.safe_open(path, "pt") as file:
                record = json.loads((file.metadata() or {})["argthread"])
            if (version := record.pop("version")) != CHECKPOINT_VERSION:
                raise ArgthreadError(
                    f"{path} has format version {version}, and this release of spacy-argthread "
                    f"reads version {CHECKPOINT_VERSION}"
                )
            return cls(**record, tensors=safetensors.torch.load(path.read_bytes()))
        except (OSError, KeyError, safetensors.SafetensorError) as error:
            raise ArgthreadError(
                f"{path} is not a checkpoint of `argthread pretrain`: {error}"
            ) from error
