"""Measuring a trained pipeline on what it has not seen, and putting it into the package."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from spacy_argthread.lang import LANGUAGES, choose_language
from spacy_argthread.loading import load
from spacy_argthread.thread import Thread
from spacy_argthread.training.bundle import bundle
from spacy_argthread.training.corpus import predict
from spacy_argthread.training.folds import group_of

from ..crossval import Pairs, save_threads
from ..summary import headline, summarize
from ..verdicts.teaching import COMPONENT as JUDGE
from .discourse import COMPONENT
from .discourse_release import weigh_and_score
from .pipelines import Recipes


class Shipped(NamedTuple):
    languages: tuple[str, ...]  # those that it is measured in
    classifier: str | None  # whose discourse classifier it takes
    description: str


SHIPPED = {
    "en_trf": Shipped(("en",), None, "English threads, on roberta-base."),
    "en_sm": Shipped(("en",), "en_sm", "English threads. Needs no download."),
    "xx_trf": Shipped(("ca", "de", "es", "fr"), None, "many languages, on xlm-roberta-base."),
    "ja_trf": Shipped(("ja",), "ja_sm", "Japanese threads, on xlm-roberta-base."),
    "ja_sm": Shipped(("ja",), "ja_sm", "Japanese threads. Needs no download."),
}


def release(
    recipes: Recipes, name: str, gold: dict[str, list[Thread]], *, target: Path, metrics: Path
) -> dict[str, Any]:
    """Return the measurements, on the held-out folds and on the `gold` sets in its languages."""
    shipped, nlp = SHIPPED[name], load(getattr(recipes, name)())
    if shipped.classifier:
        nlp.add_pipe(COMPONENT, source=load(recipes.discourse.student(shipped.classifier)))
    bundled = load(name, config={"nlp.pipeline": [JUDGE]})  # the step `verdicts` trains that
    nlp.add_pipe(JUDGE, source=bundled)
    measured: dict[str, Any] = {}
    results: dict[str, Pairs] = {}
    for label, threads in (recipes.mixture.tests | gold).items():
        languages = [choose_language(thread, LANGUAGES) for thread in threads]
        if max(languages, key=languages.count) in shipped.languages:
            results[label] = pairs = predict(nlp, threads)
            save_threads((guess for _, guess in pairs), metrics / f"{name}.{label}.jsonl")
            measured[label] = summarize(pairs)
    meta = {
        "name": f"argthread_{name.partition('_')[2]}",
        "description": f"Claims, premises and links in {shipped.description}",
        "languages": list(shipped.languages),
        "trained_on_groups": sorted(set(map(group_of, recipes.mixture.people))),
        **{key: bundled.meta[key] for key in bundled.meta.keys() & {"share_error"}},
        **_accuracy(results),
    }
    if nlp.has_pipe(COMPONENT):
        measured["discourse"] = weigh_and_score(recipes.discourse, nlp)
    bundle(nlp, target / name, meta)
    return measured


def _accuracy(results: dict[str, Pairs]) -> dict[str, Any]:
    """What reports quote: on model-labelled forums if any were scored, else on the first set."""
    every = (pair for pairs in results.values() for pair in pairs)
    if pairs := [pair for pair in every if pair[0].meta.get("labels") == "model-labelled"]:
        data = "model-labelled forum threads"
    elif results:
        data, pairs = next(iter(results.items()))
    return {"accuracy": {**headline(pairs), "data": data}} if pairs else {}
