"""Held-out predictions: a model for each fold predicts the threads that it never saw."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from spacy_argthread.export.formats import choose_format
from spacy_argthread.thread import Thread
from spacy_argthread.training.corpus import predict
from spacy_argthread.training.folds import assign_folds

Pairs = list[tuple[Thread, Thread]]  # gold, predicted


def save_threads(threads: Iterable[Thread], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    choose_format(None, path).save(threads, path)


def outside(fold: int | None, threads: list[Thread], examples: list[Example]) -> list[Example]:
    """The examples of the threads that are not in `fold`: all of them if it is None."""
    return [eg for eg, own in zip(examples, assign_folds(threads), strict=True) if own != fold]


def predict_folds(models: Mapping[int, Language], gold: list[Thread]) -> dict[int, Pairs]:
    folds = assign_folds(gold)
    return {
        fold: predict(nlp, [t for t, own in zip(gold, folds, strict=True) if own == fold])
        for fold, nlp in models.items()
    }


def pool(by_fold: Mapping[int, Pairs], *, without: int | None = None) -> Pairs:
    return [pair for fold, pairs in by_fold.items() if fold != without for pair in pairs]
