"""What each part of the English mixture adds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from spacy_argthread.loading import load
from spacy_argthread.thread import Thread
from spacy_argthread.training.corpus import predict

from ..summary import headline
from .pipelines import Recipes

_PARTS = {
    "everything": (),
    "without cmv-modes and CDCP": ("cmv-modes", "cdcp"),
    "without people's sides": ("key-points", "perspectrum", "subreddit-agreement", "arguebase"),
    "without hidden quotes": ("hidden-quotes",),
}


def measure_ablations(
    recipes: Recipes, name: str, n_steps: int, gold: dict[str, list[Thread]]
) -> Iterator[tuple[str, dict[str, dict[str, float]]]]:
    """Train the config `name` for `n_steps` without each part, and score it."""
    project, mixture = recipes.project, recipes.mixture
    config = project.config(name, {"training.max_steps": n_steps})
    tests = {label: mixture.tests[label] for label in ("cmv-modes", "cdcp")} | gold
    for number, (row, sources) in enumerate(_PARTS.items()):
        kept = [thread for thread in mixture.english if thread.meta["source"] not in sources]
        path = project.train(f"ablation-{number}", config, partial(project.examples, kept))
        nlp = load(path)
        yield row, {label: headline(predict(nlp, threads)) for label, threads in tests.items()}
