"""What held-out predictions say: scores with intervals, calibration, and the common errors."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from spacy_argthread.thread.scoring import Aligned, align, place, score_sentences, score_threads
from spacy_argthread.training.folds import group_of

from .crossval import Pairs

HEADLINE = ("role_macro", "intra", "inter", "stance_macro")
_REPLIES = {"verdict_macro": "verdict_macro_f", "reversed": "verdict_reversed", "sides": "side_p"}
_N_RESAMPLES = 300
_N_BINS = 10
_MIN_SCORES = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6)


def percent(value: float | None) -> float:
    return round(100 * (value or 0.0), 1)


def headline(pairs: Pairs) -> dict[str, float]:
    scores = score_threads(pairs)
    keys = {name: f"{name}_f" for name in HEADLINE} | _REPLIES
    return {name: percent(scores[key]) for name, key in keys.items()}


def summarize(pairs: Pairs) -> dict[str, Any]:
    sentences = list(align(pairs))
    own = [row for row in sentences if not (row[2].quote or row[2].code)]
    roles = [(guess.score, gold.role == guess.role) for _, gold, guess in own if gold.role]
    links = [(s.link.score, place(g.link) == place(s.link)) for _, g, s in own if s.link]
    return {
        "headline": headline(pairs),
        "scores": {key: percent(value) for key, value in score_sentences(sentences).items()},
        "intervals": intervals(pairs),
        "calibration_error": {"roles": calibration_error(roles), "links": calibration_error(links)},
        "min_score": {str(bar): _at_min_score(pairs, bar) for bar in _MIN_SCORES},
        "errors": dict(Counter(filter(None, map(_error, sentences))).most_common()),
    }


def intervals(pairs: Pairs) -> dict[str, list[float]]:
    """95% percentile intervals from resampling opening posts, whose threads go together."""
    by_group = defaultdict(list)
    for pair in pairs:
        by_group[group_of(pair[0])].append(pair)
    groups = [list(align(members)) for members in by_group.values()]
    rng = random.Random(0)
    draws = [
        score_sentences([row for group in rng.choices(groups, k=len(groups)) for row in group])
        for _ in range(_N_RESAMPLES)
    ]
    return {
        name: [
            percent(q) for q in np.quantile([d[f"{name}_f"] or 0 for d in draws], [0.025, 0.975])
        ]
        for name in HEADLINE
    }


def calibration_error(outcomes: list[tuple[Any, bool]]) -> float:
    """The expected calibration error of (probability, was right), over bins of equal width."""
    if not outcomes:
        return 0.0
    probability, right = np.array(outcomes, dtype=float).T
    bins = np.minimum((probability * _N_BINS).astype(int), _N_BINS - 1)
    return round(float(abs(np.bincount(bins, probability - right)).sum() / len(outcomes)), 3)


def _at_min_score(pairs: Pairs, min_score: float) -> dict[str, float]:
    scores = score_threads((gold, guess.without_weak_links(min_score)) for gold, guess in pairs)
    return {key: percent(scores[key]) for key in ("intra_p", "intra_r", "inter_p", "inter_r")}


def _error(row: Aligned) -> str | None:
    post, gold, guess = row
    if gold.role != guess.role:
        return f"{gold.role} taken for {guess.role}"
    if place(gold.link) == place(guess.link):
        return None
    link = gold.link or guess.link
    kind = "intra" if link and link.post == post else "inter"
    problem = "wrong target" if gold.link and guess.link else "missed" if gold.link else "spurious"
    return f"right role, {kind} link {problem}"
