"""Cross-validating a shipped recipe, then training and bundling its final pipeline."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..loading import load
from ..thread import Thread
from .bundle import bundle
from .crossval import pool, predict, predict_folds, save_threads
from .discourse.recipes import COMPONENT, DiscourseRecipes
from .discourse.release import release_classifier
from .folds import group_of, split
from .japanese import HELD_OUT_FOLD, JapaneseRecipes
from .recipes import EMBED, Recipes
from .statistics import headline, summarize
from .tuning import tune
from .widen import widen

_DESCRIPTIONS = {
    "en_sm": "Claims, premises and links in English threads. Needs no download.",
    "en_trf": "Claims, premises and links in English threads, on all-MiniLM-L6-v2.",
    "ja_sm": "Claims, premises and links in Japanese threads. Needs no download.",
    "ja_trf": "Claims, premises and links in Japanese threads, on a multilingual MiniLM.",
}


def release(
    recipes: Recipes,
    name: str,
    *,
    target: Path,
    metrics: Path,
    other_gold: list[Thread] | None,
    discourse: DiscourseRecipes | None = None,
) -> dict[str, Any]:
    """Return the measurements. `other_gold` is another conversion of the same folds to score."""
    shop = recipes.shop
    paths = {fold: recipes.student(name, fold) for fold in shop.folds}
    speedup = {f"{EMBED}.quantized": True} if name == "en_trf" else {}
    settings = tune({fold: load(path) for fold, path in paths.items()}, shop.gold)
    models = {fold: load(path, config=settings[fold] | speedup) for fold, path in paths.items()}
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
    if speedup:
        exact = {fold: load(path, config=settings[fold]) for fold, path in paths.items()}
        golds = [shop.gold, *filter(None, [other_gold])]
        measured["unquantized"] = [headline(pool(predict_folds(exact, gold))) for gold in golds]

    final = load(recipes.student(name, None), config=settings[None] | speedup)
    measured["cdcp_intra"] = headline(predict(final, shop.comments[1]))["intra"]
    data = "English Reddit threads (cmv-modes), by five-fold cross-validation"
    final.meta["accuracy"] = {**headline(pairs), "data": data}
    return measured | _ship(final, name, shop.gold + shop.comments[0], discourse, target)


def release_japanese(
    recipes: JapaneseRecipes,
    discourse: DiscourseRecipes,
    name: str,
    *,
    target: Path,
    metrics: Path,
    gold: list[Thread] | None,
) -> dict[str, Any]:
    """Return the measurements. `gold` is the held-out fold in Japanese; nothing is tuned on it."""
    shop, final, measured = recipes.shop, load(recipes.student(name)), {}
    if gold:
        pairs = predict(final, gold)
        save_threads((predicted for _, predicted in pairs), metrics / f"{name}.jsonl")
        data = "English Reddit threads (cmv-modes), model-translated into Japanese"
        measured, final.meta["accuracy"] = summarize(pairs), {**headline(pairs), "data": data}
    seen = split(shop.gold, HELD_OUT_FOLD)[0] + shop.comments[0]
    return measured | _ship(final, name, seen, discourse, target)


def _ship(
    nlp: Language, name: str, seen: list[Thread], discourse: DiscourseRecipes | None, target: Path
) -> dict[str, Any]:
    measured = {}
    if discourse:
        classifier, measured["discourse"] = release_classifier(discourse, name)
        nlp.add_pipe(COMPONENT, source=classifier)
    meta = {
        "name": f"argthread_{name.partition('_')[2]}",
        "description": _DESCRIPTIONS[name],
        "trained_on_groups": sorted(set(map(group_of, seen))),
    }
    bundle(nlp, target / name, meta)
    return measured
