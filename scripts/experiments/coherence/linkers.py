"""Do predicted relations, or a coherence-pretrained encoder, help the argument components?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from spacy.util import registry
from thinc.api import Model

from spacy_argthread.loading import load
from spacy_argthread.ml.layout import Floats, Layout
from spacy_argthread.ml.sentence_features import Features
from spacy_argthread.ml.word_bilstm import start_from
from spacy_argthread.pipeline import DiscourseClassifier
from spacy_argthread.thread.senses import RELATION_LABELS
from spacy_argthread.training.folds import assign_folds

from ...crossval import outside, pool, predict_folds
from ...fitting import fit
from ...recipes.discourse import DiscourseRecipes, classifier_of
from ...summary import headline

_FEATURES = "components.thread_encoder.model.encoder.embed.features"
_NAME = "argthread.experiments.with_discourse.v1"


def measure_linkers(
    recipes: DiscourseRecipes, n_seeds: int
) -> Iterator[tuple[str, dict[str, list[float]]]]:
    """`configs/small_corpus.cfg` on five folds, with more features of each sentence. Each score
    comes as its mean over the seeds, then each seed's."""
    project = recipes.project
    examples, folds = project.examples(project.gold), sorted(set(assign_folds(project.gold)))
    plain = {"@misc": "argthread.sentence_features.v1"}
    more = {"@misc": _NAME, "features": plain, "classifier": str(recipes.student("en_sm"))}
    rows = {
        "neither": plain,
        "predicted relations": more,
        "coherence encoder": more | {"encoder": str(recipes.encoder("en_sm"))},
    }
    for row, features in rows.items():
        runs = []
        for seed in range(n_seeds):
            config = project.config("small_corpus", {_FEATURES: features, "system.seed": seed})
            models = {f: fit(config, outside(f, project.gold, examples)) for f in folds}
            runs.append(headline(pool(predict_folds(models, project.gold))))
        each = {key: [run[key] for run in runs] for key in runs[0]}
        yield row, {key: [round(fmean(values), 1), *values] for key, values in each.items()}


@registry.misc(_NAME)
def build_with_discourse(
    features: Features, classifier: str, encoder: str | None = None
) -> Features:
    """Add the probabilities of the relations on either side of a sentence or, with `encoder`,
    its vector from that frozen encoder, which has the shape of the classifier's."""
    width = _bilstm(classifier, encoder).get_dim("nO") if encoder else 2 * len(RELATION_LABELS)
    return Features(_WithDiscourse(features, classifier, encoder), features.width + width)


@dataclass(frozen=True)
class _WithDiscourse:
    features: Features
    classifier: str
    encoder: str | None

    def __call__(self, layout: Layout) -> Floats:
        if self.encoder:
            added = _bilstm(self.classifier, self.encoder).predict([layout])
        else:
            pipe = _classifier(self.classifier)
            ((sentences, probabilities),) = pipe.classify([layout])
            under = np.array([label for label, _ in pipe.classes])[:, None] == RELATION_LABELS
            before = np.zeros((len(layout), len(RELATION_LABELS)), dtype=np.float32)
            before[sentences] = 2 * probabilities @ under
            added = np.hstack([before, np.roll(before, -1, axis=0)])
        return np.hstack([self.features.compute(layout), added])


@cache
def _classifier(path: str) -> DiscourseClassifier:
    return classifier_of(load(path))


@cache
def _bilstm(classifier: str, encoder: str) -> Model:
    model = classifier_of(load(classifier)).model.layers[0]
    start_from(model, pretrained=Path(encoder), vectors=None)
    return model
