"""A pretrained transformer's settings and tensors, which are read only as they are used."""

from __future__ import annotations

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor


class Weights:
    """Tensors go by their names in the bare model: `encoder.layer.0...`, with no `roberta.`."""

    def __init__(self, config: dict[str, Any], path: Path) -> None:
        self.config = config
        if path.suffix == ".safetensors":
            stored = safetensors.torch.load_file(path)  # maps the file, and copies nothing
        else:
            stored = torch.load(path, map_location="cpu", weights_only=True)
        table = "embeddings.word_embeddings.weight"
        prefix = next((name.removesuffix(table) for name in stored if name.endswith(table)), "")
        self.tensors = {_usual(name.removeprefix(prefix)): value for name, value in stored.items()}
        status = path.stat()
        self.identity = f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[name].float()

    @property
    def width(self) -> int:
        return self.config["hidden_size"]

    @property
    def n_layers(self) -> int:
        return self.config["num_hidden_layers"]

    @property
    def max_pieces(self) -> int:
        return self.config["max_position_embeddings"] - 2  # RoBERTa's positions start at 2

    @cached_property
    def fingerprint(self) -> str:
        """A digest of a few rows of each matrix. The pooler is left out: it may be random."""
        digest = hashlib.sha256()
        for name, weight in sorted(self.tensors.items()):
            is_matrix = weight.dim() == 2 and weight.is_floating_point()
            if is_matrix and name.startswith(("embeddings.", "encoder.")):
                digest.update(weight[:8].half().numpy().astype("<f2").tobytes())
        return digest.hexdigest()[:16]


def _usual(name: str) -> str:
    """The first BERT checkpoints have TensorFlow's names."""
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
