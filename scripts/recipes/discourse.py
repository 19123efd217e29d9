"""How the discourse classifiers are trained. en_trf's starts from en_sm's.

Each word BiLSTM starts from topic coherence pretraining.

English: teachers learn GDTB's implicit relations. The student learns those, the teachers' mean
probabilities on raw pairs, and explicit relations, which would cost the teachers accuracy.

Japanese: the classifier learns the crowd's votes in KWDLC, and pairs that were given a connective.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam

from spacy_argthread.loading import load
from spacy_argthread.pipeline import DiscourseClassifier
from spacy_argthread.pipeline.gold import read_gold
from spacy_argthread.pipeline.relation_gold import NO_RELATION, Class, set_shares
from spacy_argthread.training.discourse.coherence import Settings

from ..corpora import kwdlc
from ..fitting import fit
from .english_relations import EnglishPairs
from .pretraining_data import PretrainingData

COMPONENT = "discourse_classifier"
_MODEL = f"components.{COMPONENT}.model"
_COHERENCE_STEPS = 3000
_N_TEACHERS = 4
_TEACHER = {"training.max_epochs": 5, f"{_MODEL}.encoder.second.dropout": 0.5}
_STUDENT = {"training.dropout": 0.1, "training.optimizer.learn_rate": 0.003}
_N_JAPANESE_CONNECTIVES = 1000
_LEAST_SHARE = 0.02
_REFIT_EPOCHS, _REFIT_THREADS, _REFIT_RATE, _REFIT_DROPOUT = 3, 8, 0.001, 0.3


class DiscourseRecipes:
    def __init__(self, pretraining: PretrainingData) -> None:
        self.pretraining, self.project = pretraining, pretraining.project
        self.english = EnglishPairs(pretraining)

    def student(self, name: str) -> Path:
        def train() -> Language:
            if name.startswith("ja"):
                return self._fit(name, self._votes, {})
            return self._fit(name, self._lessons, _STUDENT)

        return self._stage(name, name, train)

    def _teacher(self, seed: int) -> Path:
        return self._stage(
            f"teacher-{seed}",
            "en_trf",
            lambda: self._fit("en_trf", self._implicit, {**_TEACHER, "system.seed": seed}),
        )

    def _stage(self, name: str, config: str, train: Callable[[], Language]) -> Path:
        settings = self.project.config(f"discourse_{config}")
        return self.project.stage(self.project.stage_path(f"discourse-{name}", settings), train)

    def encoder(self, name: str) -> Path:
        """Pretrained, in the shape of that pipeline's word BiLSTM."""
        config = self.project.config(f"discourse_{name}")
        words = config["components"][COMPONENT]["model"]
        words = words["encoder"].get("first", words["encoder"])
        shape = Settings(hidden_width=words["hidden_width"], max_words=words["max_words"])
        corpus = "ja" if name.startswith("ja") else "large"
        return self.pretraining.encoder(corpus, _COHERENCE_STEPS, shape)

    def _fit(self, name: str, examples: list[Example], settings: dict[str, Any]) -> Language:
        settings = {**settings, "paths.pretrained": str(self.encoder(name))}
        return fit(self.project.config(f"discourse_{name}", settings), examples)

    @cached_property
    def _implicit(self) -> list[Example]:
        return self.english.implicit()

    @cached_property
    def _lessons(self) -> list[Example]:
        taught = self.english.hidden + self.english.implicit()
        teach_relations([load(self._teacher(seed)) for seed in range(_N_TEACHERS)], taught)
        return taught + self._implicit + self.english.explicit

    @cached_property
    def _votes(self) -> list[Example]:
        documents = kwdlc.crowd(self.project.find("kwdlc"))["train"]
        documents += kwdlc.with_connectives(documents, _N_JAPANESE_CONNECTIVES)
        examples = self.project.examples([document.to_thread() for document in documents], "ja")
        for document, example in zip(documents, examples, strict=True):
            for gold in read_gold([example]):
                numbers = range(1, len(document.clauses))
                set_shares(gold, {i: _shares(document.votes.get((i - 1, i))) for i in numbers})
        return examples


def classifier_of(nlp: Language) -> DiscourseClassifier:
    pipe = nlp.get_pipe(COMPONENT)
    assert isinstance(pipe, DiscourseClassifier)
    return pipe


def refit_relations(nlp: Language, examples: list[Example]) -> Language:
    """Train the classifier alone, on the states of an encoder that stays as it is."""
    fix_random_seed(0)
    epochs = (random.sample(examples, len(examples)) for _ in range(_REFIT_EPOCHS))
    batches = list(minibatch(chain.from_iterable(epochs), _REFIT_THREADS))
    classifier, optimizer = classifier_of(nlp), Adam(use_averages=False)
    for step, batch in enumerate(batches):
        optimizer.learn_rate = _REFIT_RATE * (1 - step / len(batches))
        classifier.update(batch, drop=_REFIT_DROPOUT, sgd=optimizer)
    return nlp


def teach_relations(teachers: Sequence[Language], examples: list[Example]) -> None:
    """Have these examples teach the mean probabilities of teachers with the same classes."""
    pipes = list(map(classifier_of, teachers))
    classes = pipes[0].classes
    for golds in minibatch(read_gold(examples), 128):
        opinions = [pipe.classify([gold.layout for gold in golds]) for pipe in pipes]
        for gold, *each in zip(golds, *opinions, strict=True):
            means = np.mean([scores.probabilities for scores in each], axis=0).tolist()
            shares = (
                {name: p for name, p in zip(classes, row, strict=True) if p >= _LEAST_SHARE}
                for row in means
            )
            set_shares(gold, dict(zip(each[0].sentences.tolist(), shares, strict=True)))


def _shares(votes: dict[str, int] | None) -> dict[Class, float]:
    """A pair that was not put to the vote had been found to have no relation."""
    counts = Counter(votes or {kwdlc.NO_SENSE: 1})
    return {
        (kwdlc.LABELS[sense], sense) if sense in kwdlc.LABELS else (NO_RELATION, None): n
        / counts.total()
        for sense, n in counts.items()
    }
