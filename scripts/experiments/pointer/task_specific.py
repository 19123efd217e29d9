"""A classifier for each task, on the counts of the 500 most frequent words.

Roles are classified by sentence. Links are classified by pair, over the pairs that the thread's
constraints allow, from the two sentences' counts side by side. No task sees another's labels.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from spacy_argthread.doc import to_thread
from spacy_argthread.ml.candidates import Candidates, EarlierPosts, WithinPost
from spacy_argthread.ml.layout import Ints, Layout, ints
from spacy_argthread.nn.losses import UNKNOWN
from spacy_argthread.pipeline.gold import CLAIM, NONE, Gold
from spacy_argthread.thread import Thread
from spacy_argthread.training.corpus import training_examples
from spacy_argthread.training.folds import group_of

from .inputs import blank, unlabelled_docs
from .links import set_labels
from .settings import Settings

N_WORDS = 500
N_NEGATIVES = 5  # wrong targets that each source is trained on, on average at most
_CANDIDATES: dict[str, Candidates] = {
    "intra": WithinPost(window=None),
    "inter": EarlierPosts(n_ancestors=1, opening_post=False, max_sentences=None),
}
# Each classifier from its one hyperparameter, and the values to choose among.
_GRIDS: dict[str, tuple[Callable[[Any], Any], tuple[float, ...]]] = {
    "svm": (lambda c: LinearSVC(C=c, dual=False), (0.001, 0.01, 0.1, 1.0)),
    "logistic": (lambda c: LogisticRegression(C=c, max_iter=1000), (0.01, 0.1, 1.0, 10.0)),
    "forest": (lambda leaf: RandomForestClassifier(min_samples_leaf=leaf), (2, 10)),
}


class Sentences:
    """The sentences of some threads, numbered through."""

    def __init__(self, layouts: list[Layout], words: Ints) -> None:
        self.layouts = layouts
        self.offsets = np.cumsum([0, *map(len, layouts)])
        self.thread = np.repeat(np.arange(len(layouts)), np.diff(self.offsets))
        self.is_own = np.concatenate([layout.is_own for layout in layouts])
        self.counts = sparse.vstack([_count(layout, words) for layout in layouts], format="csr")

    def pairs(self, task: str) -> tuple[Ints, Ints]:
        parts = [
            np.stack(_CANDIDATES[task](layout, np.flatnonzero(layout.is_own))) + offset
            for layout, offset in zip(self.layouts, self.offsets, strict=False)
        ]
        sources, targets = np.hstack(parts)
        return sources[sources != targets], targets[sources != targets]

    def features(self, sources: Ints, targets: Ints) -> Any:
        return sparse.hstack([self.counts[sources], self.counts[targets]], format="csr")


class _Links(NamedTuple):
    sources: Ints
    targets: Ints
    scores: np.ndarray


@dataclass(frozen=True)
class TaskSpecific:
    kind: Literal["svm", "forest", "logistic"]

    def __call__(
        self, train: list[Thread], test: list[Thread], settings: Settings, seed: int
    ) -> tuple[list[Thread], dict[str, Any]]:
        lang = settings.resolved()["lang"]
        golds = [Gold(example.reference) for example in training_examples(blank(lang), train)]
        learner = _Learner(self.kind, golds, [group_of(thread) for thread in train], seed)
        docs = unlabelled_docs(test, lang)
        new = Sentences([Layout(doc) for doc in docs], learner.words)
        roles = learner.roles(new)
        intra, inter = learner.links("intra", new), learner.links("inter", new)
        # The format holds one link a sentence. Where there are two, the role settles it.
        itself = np.arange(len(roles))
        targets = np.where((inter != itself) & ((intra == itself) | (roles == CLAIM)), inter, intra)
        return [
            set_labels(to_thread(doc), roles[start:end], targets[start:end] - start)
            for doc, start, end in zip(docs, new.offsets, new.offsets[1:], strict=False)
        ], {"chosen": learner.chosen}


class _Learner:
    """Hyperparameters are chosen by two-fold cross-validation over the opening posts."""

    def __init__(self, kind: str, golds: list[Gold], groups: list[str], seed: int) -> None:
        self.build, self.grid = _GRIDS[kind]
        self.golds, self.seed = golds, seed
        self.words = frequent_words([gold.layout for gold in golds])
        self.known = Sentences([gold.layout for gold in golds], self.words)
        self.half = np.zeros(len(self.known.thread), dtype=bool)
        first, _ = next(GroupKFold(2).split(groups, groups=groups))
        self.half[np.isin(self.known.thread, first)] = True
        self.chosen: dict[str, Any] = {}

    def roles(self, new: Sentences) -> Ints:
        gold = np.concatenate([gold.role for gold in self.golds])
        counts, known = self.known.counts, gold != UNKNOWN

        def quality(value: float) -> float:
            guess = np.zeros_like(gold)
            for side in (self.half, ~self.half):
                model = self._fit(value, counts[known & side], gold[known & side], weigh=True)
                guess[~side] = model.predict(counts)[~side]
            return f1_score(gold[known], guess[known], average="macro") if known.any() else 0.0

        self.chosen["role"] = value = max(self.grid, key=quality)
        model = self._fit(value, counts[known], gold[known], weigh=True)
        return np.where(new.is_own, model.predict(new.counts), NONE)

    def links(self, task: str, new: Sentences) -> Ints:
        """Each source's best pair, if it passes the threshold that gave the best F1."""
        chosen = np.arange(len(new.is_own))
        gold = np.concatenate([getattr(gold, task) for gold in self.golds])
        gold = np.where(gold == UNKNOWN, UNKNOWN, gold + self.known.offsets[self.known.thread])
        sources, targets = self.known.pairs(task)
        sources, targets = sources[gold[sources] != UNKNOWN], targets[gold[sources] != UNKNOWN]
        linked = gold[sources] == targets
        new_pairs = new.pairs(task)
        if not linked.any() or not len(new_pairs[0]):
            return chosen
        features = self.known.features(sources, targets)
        draws = np.random.default_rng(self.seed).random(len(sources))
        sample = linked | (draws * np.bincount(sources)[sources] < N_NEGATIVES)

        def tune(value: float) -> tuple[float, float, float]:
            scores = np.zeros(len(sources))
            for side in (self.half[sources], ~self.half[sources]):
                model = self._fit(value, features[sample & side], linked[sample & side])
                scores[~side] = _confidence(model, features[~side])
            best = _best_pairs(sources, targets, scores)
            hits = gold[best.sources] == best.targets
            return *_best_threshold(hits, best.scores, int(linked.sum())), value

        _, threshold, value = max(map(tune, self.grid))
        self.chosen |= {task: value, f"{task}_threshold": threshold}
        model = self._fit(value, features[sample], linked[sample])
        best = _best_pairs(*new_pairs, _confidence(model, new.features(*new_pairs)))
        chosen[best.sources[best.scores >= threshold]] = best.targets[best.scores >= threshold]
        return chosen

    def _fit(self, value: float, features: Any, labels: np.ndarray, *, weigh: bool = False) -> Any:
        if len(set(labels.tolist())) < 2:  # nothing to tell apart
            return DummyClassifier().fit([[0]], labels[:1] if len(labels) else [0])
        weights = "balanced" if weigh else None
        model = self.build(value).set_params(random_state=self.seed, class_weight=weights)
        return model.fit(features, labels)


def frequent_words(layouts: list[Layout]) -> Ints:
    """The sorted keys of the N_WORDS most frequent words. A repeated sentence counts once."""
    sentences: dict[str, Ints] = {}
    for layout in layouts:
        words = np.where(layout.words["IS_PUNCT"], 0, layout.words["NORM"])
        sentences.update(zip(layout.texts, np.split(words, layout.n_words.cumsum()), strict=False))
    counts = Counter(word for words in sentences.values() for word in words.tolist() if word)
    return np.sort(ints([word for word, _ in counts.most_common(N_WORDS)]))


def _count(layout: Layout, words: Ints) -> Any:
    known = np.isin(layout.words["NORM"], words)
    cells = (layout.word_sentence[known], np.searchsorted(words, layout.words["NORM"][known]))
    return sparse.csr_matrix((np.ones(known.sum()), cells), shape=(len(layout), N_WORDS))


def _confidence(model: Any, features: Any) -> np.ndarray:
    if isinstance(model, DummyClassifier) or not features.shape[0]:
        return np.zeros(features.shape[0])
    if hasattr(model, "decision_function"):
        return model.decision_function(features)
    return model.predict_proba(features)[:, 1]


def _best_pairs(sources: Ints, targets: Ints, scores: np.ndarray) -> _Links:
    order = np.lexsort((-scores, sources))
    best = order[np.unique(sources[order], return_index=True)[1]]
    return _Links(sources[best], targets[best], scores[best])


def _best_threshold(hits: np.ndarray, scores: np.ndarray, n_gold: int) -> tuple[float, float]:
    """The best F1 that a threshold on `scores` gives, and that threshold."""
    if not hits.any():
        return 0.0, float(scores.max())
    precision, recall, thresholds = precision_recall_curve(hits, scores)
    recall = recall * hits.sum() / n_gold
    f = (2 * precision * recall / np.maximum(precision + recall, 1e-12))[:-1]
    best = int(f.argmax())
    # Halfway to the next lower score, so that a refitted model's scores may shift a little.
    return float(f[best]), float(thresholds[max(best - 1, 0) : best + 1].mean())
