"""Cross-validating a recipe: train without a fold, predict it, and pool the predictions."""

from __future__ import annotations

import io
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from ..doc import to_thread
from ..export.formats import choose_format
from ..loading import load
from ..thread import Thread
from .folds import assign_folds, group_of, split


def save_threads(threads: list[Thread], path: Path) -> None:
    choose_format(None, path).save(threads, path)


def fit(config: Path, threads: list[Thread], overrides: dict[str, Any]) -> Language:
    """Run spaCy's own training loop to its end, with no held-out data to choose a step by."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        save_threads(threads, folder / "train.jsonl")
        save_threads(threads[:1], folder / "dev.jsonl")
        paths = {f"paths.{part}": str(folder / f"{part}.jsonl") for part in ("train", "dev")}
        nlp = init_nlp(load_config(config, overrides=paths | overrides))
        train(nlp, folder, stdout=io.StringIO(), stderr=io.StringIO())
        return load(folder / "model-last")


def crossvalidate(
    config: Path,
    corpus: list[Thread],
    gold: list[Thread],
    *,
    folds: list[int] | None = None,
    overrides: dict[str, Any] | None = None,
) -> Iterator[tuple[int, list[tuple[Thread, Thread]]]]:
    """For each fold of `gold`, its (gold, predicted) pairs.

    The model learns from the threads of `corpus` that share no group with that fold. The two
    lists may be the same, or two conversions of one corpus.
    """
    for fold in folds or sorted(set(assign_folds(gold))):
        _, held_out = split(gold, fold)
        unseen = {group_of(thread) for thread in held_out}
        nlp = fit(config, [t for t in corpus if group_of(t) not in unseen], overrides or {})
        yield fold, list(zip(held_out, map(to_thread, nlp.pipe(held_out)), strict=True))
