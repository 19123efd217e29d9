"""Tunes the projection with which themes are found in an English debate on one subject.

    python -m scripts.theme_projection CORPORA

It learns from the key-points corpus to bring together the arguments that make one point. It is the
identity plus a change, which a penalty keeps small, since the corpus has only 24 subjects.
"""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from safetensors.numpy import save_file
from torch.nn.functional import normalize

from spacy_argthread.digest.themes.old_encoder import (
    ENGLISH,
    PROJECTION,
    Encoder,
    Floats,
    load_encoder,
)
from spacy_argthread.digest.themes.space import Mix, Space
from spacy_argthread.digest.themes.vocabulary import Vocabulary
from spacy_argthread.lang import DEFAULT

from .corpora.sources import find_corpus, read_files

_TEMPERATURE = 0.1
_PENALTY = 0.015
_DEBATES_A_STEP = 3

Argument = dict[str, Any]


def fit_change(debates: list[list[Argument]], encoder: Encoder, n_steps: int = 300) -> Floats:
    """By a supervised contrastive loss within each debate."""
    data = [_prepare(arguments, replace(encoder, projection=None)) for arguments in debates]
    width = data[0][0].shape[1]
    change = torch.zeros(width, width, requires_grad=True)
    optimizer = torch.optim.Adam([change], 2e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, n_steps)
    rng = np.random.default_rng(0)
    for _ in range(n_steps):
        loss = _PENALTY * change.square().sum()
        for number in rng.choice(len(data), _DEBATES_A_STEP):
            vectors, same = data[number]
            moved = normalize(vectors + vectors @ change)
            logits = (moved @ moved.T / _TEMPERATURE).fill_diagonal_(-1e4)
            likelihood = (logits.log_softmax(1) * same).sum(1) / same.sum(1).clamp(min=1)
            loss = loss - likelihood.mean() / _DEBATES_A_STEP
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return change.detach().numpy()


def _prepare(arguments: list[Argument], encoder: Encoder) -> tuple[torch.Tensor, torch.Tensor]:
    """The meaning of each argument that makes a key point, and which pairs share one."""
    space = Space([[a["text"]] for a in arguments], len(arguments), Vocabulary([DEFAULT]), encoder)
    matched = np.flatnonzero([bool(argument["key_points"]) for argument in arguments])
    vectors = space.texts(matched, Mix(wording=0))[:, : encoder.read(["."]).shape[1]]
    points = [set(arguments[i]["key_points"]) for i in matched]
    same = torch.tensor([[float(a is not b and bool(a & b)) for b in points] for a in points])
    return torch.from_numpy(vectors), same


def main(corpora: Path, output: Path = Path(str(PROJECTION))) -> None:
    [content] = read_files(find_corpus("key-points", [corpora]), r"arguments\.jsonl").values()
    debates: dict[str, list[Argument]] = defaultdict(list)
    for argument in map(json.loads, content.splitlines()):
        debates[argument["topic"]].append(argument)
    change = fit_change(list(debates.values()), load_encoder(ENGLISH))
    save_file({"change": change.astype(np.float16)}, output, {"version": "1", "encoder": ENGLISH})


if __name__ == "__main__":
    typer.run(main)
