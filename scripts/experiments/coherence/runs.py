"""The coherence paper's Tables 1 and 3: each cell is a classifier, trained with several seeds."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.training import Example

from spacy_argthread.io.files import replace_atomically
from spacy_argthread.ml.checkpoint import Checkpoint
from spacy_argthread.pipeline.gold import read_gold
from spacy_argthread.pipeline.relation_gold import relations_of
from spacy_argthread.thread import Relation
from spacy_argthread.thread.scoring import score_labels
from spacy_argthread.thread.senses import RELATION_LABELS
from spacy_argthread.training.discourse.coherence import Settings

from ...corpora.treebanks import Splits, frequent_senses, relabel
from ...fitting import fit
from ...recipes.discourse import classifier_of
from ...recipes.pretraining_data import PretrainingData

# The negatives and the raw corpus of each row's pretraining
ROWS: dict[str, tuple[str, str] | None] = {
    "none": None,
    "order-small": ("order", "small"),
    "order-large": ("order", "large"),
    "topic-small": ("topic", "small"),
    "topic-large": ("topic", "large"),
}
BINARY_ROWS = ("none", "topic-large")


@dataclass(frozen=True)
class Budget:
    """The numbers of seeds and of steps."""

    n_seeds: int
    small: int
    large: int
    classifier: int
    binary: int


class Cell(NamedTuple):
    """`task` is "label", "sense", or the label that stands against the rest."""

    row: str
    task: str
    seed: int

    @property
    def name(self) -> str:
        return "_".join(map(str, self))


def cells(n_seeds: int) -> Iterator[Cell]:
    for seed in range(n_seeds):
        yield from (Cell(row, task, seed) for row in ROWS for task in ("label", "sense"))
        yield from (Cell(row, task, seed) for row in BINARY_ROWS for task in RELATION_LABELS)


def run_experiments(
    pretraining: PretrainingData, splits: Splits, budget: Budget, output: Path
) -> None:
    """Leave a JSON file for each cell in `output`. Those that are there are not run again."""
    project, senses = pretraining.project, frequent_senses(splits["train"])
    output.mkdir(parents=True, exist_ok=True)

    @cache
    def examples(task: str) -> dict[str, list[Example]]:
        parts = relabel(splits, _as_task(task, senses))
        return {part: project.examples(pairs) for part, pairs in parts.items()}

    for cell in cells(budget.n_seeds):
        if (path := output / f"{cell.name}.json").exists():
            continue
        result: dict[str, Any] = {"n_train": len(examples(cell.task)["train"])}
        n_steps = budget.binary if cell.task in RELATION_LABELS else budget.classifier
        settings: dict[str, Any] = {
            "system.seed": cell.seed,
            "training.max_steps": n_steps,
            "training.batcher.by": "sense" if cell.task == "sense" else "label",
        }
        if row := ROWS[cell.row]:
            negatives, corpus = row
            chosen = Settings(negatives=negatives, seed=cell.seed)
            encoder = pretraining.encoder(corpus, getattr(budget, corpus), chosen)
            settings["paths.pretrained"] = str(encoder)
            result["coherence"] = Checkpoint.load(encoder).accuracy
        else:
            settings["paths.word_vectors"] = str(pretraining.vectors("en"))
        parts, history = examples(cell.task), []  # type: dict[str, list[Example]], list[float]
        score = partial(_score, parts["dev"], history)
        nlp = fit(project.config("discourse_paper", settings), parts["train"], score)
        result |= measure(nlp, parts["test"], cell.task) | {"dev_macro_f": history}
        with replace_atomically(path) as stream:
            json.dump(result, stream)
        project.report(f"{cell.name}: macro F1 {result['macro_f']:.1%}")


def measure(nlp: Language, examples: list[Example], task: str = "") -> dict[str, Any]:
    """Of the likeliest output, since each classifier here has one level only."""
    pipe = classifier_of(nlp)
    classes, golds = pipe.classes, read_gold(examples)
    labels = [
        (wanted, classes[best])
        for gold, scores in zip(golds, pipe.classify([g.layout for g in golds]), strict=True)
        for wanted, best in zip(
            relations_of(gold).classes, scores.probabilities.argmax(axis=1), strict=True
        )
    ]
    scores = score_labels(labels, "all")
    measured = {"acc": scores["all_acc"], "macro_f": scores["all_macro_f"]}
    if task in RELATION_LABELS:
        positives = [(gold[0] == task, guess[0] == task) for gold, guess in labels]
        measured["positive_f"] = score_labels(positives, "own")["own_micro_f"]
        measured["n_positive"] = sum(gold for gold, _ in positives)
    return measured


def _score(dev: list[Example], history: list[float], nlp: Language) -> float:
    history.append(measure(nlp, dev)["macro_f"])
    return history[-1]


def _as_task(task: str, senses: list[str]) -> Callable[[Relation], Relation | None]:
    if task == "sense":
        return lambda relation: relation if relation.sense in senses else None
    if task == "label":
        return lambda relation: replace(relation, sense=None)
    rest = next(label for label in RELATION_LABELS if label != task)  # stands for all three
    return lambda relation: Relation(task if relation.label == task else rest)
