"""Choosing the decoding settings for each fold on the other folds' held-out predictions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..thread import Thread
from ..thread.scoring import score_threads
from .crossval import pool, predict_folds

# Each setting is varied alone, with the others as the config has them, for one score.
_AXES = {
    ("intra_post_linker", "threshold"): ((0.03, 0.05, 0.1), "intra_f"),
    ("intra_post_linker", "role_trade"): ((2.5, 4.0), "intra_f"),
    ("inter_post_linker", "threshold"): ((0.1, 0.15, 0.2), "inter_f"),
    # Kept low: Change My View makes direct replies disagree, which other forums do not.
    ("inter_post_linker", "support_threshold"): ((0.2, 0.25, 0.3), "stance_macro_f"),
}


def tune(models: Mapping[int, Language], gold: list[Thread]) -> dict[int | None, dict[str, float]]:
    """Config overrides for each fold, and under None for a model trained on all folds."""
    chosen: dict[int | None, dict[str, float]] = {fold: {} for fold in (*models, None)}
    for (component, setting), (values, goal) in _AXES.items():
        linkers: list[Any] = [nlp.get_pipe(component) for nlp in models.values()]
        configured = linkers[0].decoding
        predictions = {}
        for value in values:
            for linker in linkers:
                linker.decoding = replace(configured, **{setting: value})
            predictions[value] = predict_folds(models, gold)
        for linker in linkers:
            linker.decoding = configured
        for fold, overrides in chosen.items():
            scores = [score_threads(pool(predictions[value], without=fold)) for value in values]
            merits = [each[goal] or 0.0 for each in scores]
            overrides[f"components.{component}.{setting}"] = values[merits.index(max(merits))]
    return chosen
