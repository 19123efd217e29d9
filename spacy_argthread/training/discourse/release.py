"""Choosing a classifier's label weights on development data, and scoring it on test data."""

from __future__ import annotations

from collections import Counter
from statistics import fmean
from typing import Any

from spacy.language import Language

from ...loading import load
from ...pipeline.relation_gold import NO_RELATION
from ...thread import Thread
from ...thread.scoring import Scores, score_relations
from ..crossval import predict
from . import kwdlc
from .recipes import DiscourseRecipes, classifier_of
from .treebanks import relation

_POWERS = (0.0, 0.25, 0.5, 0.75)  # of a label's inverse frequency
_NONE_WEIGHTS = (1.0, 0.7, 0.5, 0.35, 0.25)


def release_classifier(recipes: DiscourseRecipes, name: str) -> tuple[Language, dict[str, Any]]:
    """A pipeline with only the classifier, and its measurements."""
    english, is_japanese = recipes.english, name.startswith("ja")
    if is_japanese:
        source = recipes.shop.find("kwdlc")
        devs = [[document.to_thread() for document in kwdlc.crowd(source)["dev"]]]
        options, goal = [{NO_RELATION: weight} for weight in _NONE_WEIGHTS], "sense_micro_f"
    else:
        devs = [english.held_out("dev"), english.held_out("dev", implicit=False)]
        goal = "relation_macro_f"
        counts = Counter(relation(pair).label for pair in english.held_out("train"))
        options = [
            {label: round((max(counts.values()) / n) ** power, 2) for label, n in counts.items()}
            for power in _POWERS
        ]
    nlp = load(recipes.student(name))
    merits = []
    for weights in options:
        classifier_of(nlp).label_weights = weights
        merits.append(fmean(_score(nlp, dev)[goal] or 0.0 for dev in devs))
    weights = options[merits.index(max(merits))]
    nlp = load(
        recipes.student(name), config={"components.discourse_classifier.label_weights": weights}
    )
    measured: dict[str, Any] = {"label_weights": weights, f"dev_{goal}": max(merits)}
    if is_japanese:
        return nlp, measured | _on_experts(nlp, kwdlc.experts(source))
    measured["implicit"] = _score(nlp, english.held_out("test"))
    measured["explicit"] = _score(nlp, english.held_out("test", implicit=False))
    return nlp, measured


def _score(nlp: Language, gold: list[Thread]) -> Scores:
    return score_relations(predict(nlp, gold))


def _on_experts(nlp: Language, documents: list[kwdlc.Document]) -> dict[str, Any]:
    """Also over all pairs of clauses, where a relation that is not adjacent is a miss."""
    pairs = predict(nlp, [document.to_thread() for document in documents])
    n_right = n_in_all = 0
    for document, (_, predicted) in zip(documents, pairs, strict=True):
        wanted = {pair: r.sense for pair in document.votes if (r := document.relation(*pair))}
        sentences = enumerate(predicted.posts[0].sentences or ())
        found = {(i - 1, i): s.relation.sense for i, s in sentences if s.relation}
        n_right += len(wanted.items() & found.items())
        n_in_all += len(wanted) + len(found)
    return {"adjacent": score_relations(pairs), "all_pairs_sense_micro_f": 2 * n_right / n_in_all}
