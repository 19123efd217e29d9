"""Choosing a classifier's label weights on development data, and scoring it on test data."""

from __future__ import annotations

from collections import Counter
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_argthread.doc import make_doc, to_thread
from spacy_argthread.pipeline.relation_gold import NO_RELATION
from spacy_argthread.thread import Thread
from spacy_argthread.thread.scoring import Scores, score_relations
from spacy_argthread.training.corpus import predict

from ..corpora import kwdlc
from ..corpora.treebanks import relation
from .discourse import COMPONENT, DiscourseRecipes, classifier_of

_POWERS = (0.0, 0.25, 0.5, 0.75)  # of a label's inverse frequency
_NONE_WEIGHTS = (1.0, 0.7, 0.5, 0.35, 0.25)


def weigh_and_score(recipes: DiscourseRecipes, nlp: Language) -> dict[str, Any]:
    """Set the label weights of the pipeline's classifier, and return its measurements."""
    english, is_japanese = recipes.english, nlp.lang == "ja"
    if is_japanese:
        source = recipes.project.find("kwdlc")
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
    classifier, predicted = classifier_of(nlp), []
    for dev in devs:
        docs = [make_doc(nlp, thread) for thread in dev]
        predicted.append((dev, docs, classifier.predict(docs)))

    def score(gold: list[Thread], docs: list[Doc], scores: Any) -> float:
        classifier.set_annotations(docs, scores)
        return score_relations(zip(gold, map(to_thread, docs), strict=True))[goal] or 0.0

    scores = []
    for classifier.label_weights in options:
        scores.append(fmean(score(*each) for each in predicted))
    weights = classifier.label_weights = options[scores.index(max(scores))]
    nlp.get_pipe_config(COMPONENT)["label_weights"] = weights
    measured: dict[str, Any] = {"label_weights": weights, f"dev_{goal}": max(scores)}
    if is_japanese:
        return measured | _on_experts(nlp, kwdlc.experts(source))
    measured["implicit"] = _score(nlp, english.held_out("test"))
    measured["explicit"] = _score(nlp, english.held_out("test", implicit=False))
    return measured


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
