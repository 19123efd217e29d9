"""Cross-validating a shipped recipe, then training and bundling its final pipeline."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..loading import load
from ..thread import Thread
from .bundle import bundle
from .crossval import pool, predict, predict_folds, save_threads
from .folds import group_of
from .recipes import Recipes
from .statistics import headline, summarize
from .tuning import tune
from .widen import widen

_DESCRIPTIONS = {
    "en_sm": "Claims, premises and links in English threads. Needs no download.",
    "en_trf": "Claims, premises and links in English threads, on all-MiniLM-L6-v2.",
}


def release(
    recipes: Recipes, name: str, *, target: Path, metrics: Path, other_gold: list[Thread] | None
) -> dict[str, Any]:
    """Return the measurements. `other_gold` is another conversion of the same folds to score."""
    shop = recipes.shop
    paths = {fold: recipes.student(name, fold) for fold in shop.folds}
    settings = tune({fold: load(path) for fold, path in paths.items()}, shop.gold)
    models = {fold: load(path, config=settings[fold]) for fold, path in paths.items()}
    by_fold = predict_folds(models, shop.gold)
    pairs = pool(by_fold)
    save_threads((predicted for _, predicted in pairs), metrics / f"{name}.jsonl")
    measured = summarize(pairs) | {"decoding": settings[None]}
    measured["folds"] = {fold: headline(own) for fold, own in by_fold.items()}
    unrelated = [post.text for chain in shop.chains for post in chain.posts]
    measured["wide_trees"] = headline(pool(predict_folds(models, widen(shop.gold, unrelated))))
    if other_gold:
        other = pool(predict_folds(models, other_gold))
        save_threads((predicted for _, predicted in other), metrics / f"{name}.other.jsonl")
        measured["other_gold"] = summarize(other)

    final = load(recipes.student(name, None), config=settings[None])
    measured["cdcp_intra"] = headline(predict(final, shop.comments[1]))["intra"]
    data = "English Reddit threads (cmv-modes), by five-fold cross-validation"
    meta = {
        "name": name.replace("en_", "argthread_"),
        "description": _DESCRIPTIONS[name],
        "accuracy": {**headline(pairs), "data": data},
        "trained_on_groups": sorted(set(map(group_of, shop.gold + shop.comments[0]))),
    }
    bundle(final, target / name, meta)
    return measured
