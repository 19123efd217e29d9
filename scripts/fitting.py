"""spaCy's training loop on examples in memory, which can stop and go on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from math import inf
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Config

from spacy_argthread.io.files import replace_atomically

_UNTRAINED = ["tokenizer", "vocab"]


@dataclass
class Checkpoints:
    """A file with the weights, written every `eval_frequency` steps. `report` is then told the
    step and the losses. A run that finds the file goes on from it, with new moments for Adam."""

    path: Path
    report: Callable[[int, dict[str, float]], object]

    def restore(self, nlp: Language) -> int:
        if not self.path.exists():
            return 0
        stored = srsly.read_msgpack(self.path)
        nlp.from_bytes(stored["weights"], exclude=_UNTRAINED)
        return stored["step"]

    def save(self, nlp: Language, step: int) -> None:
        stored = {"version": 1, "step": step, "weights": nlp.to_bytes(exclude=_UNTRAINED)}
        with replace_atomically(self.path, binary=True) as stream:
            stream.write(srsly.msgpack_dumps(stored))


def fit(
    config: Config,
    examples: list[Example],
    score: Callable[[Language], float] | None = None,
    checkpoints: Checkpoints | None = None,
) -> Language:
    """Train for the config's `max_epochs` or `max_steps`, and keep the last weights.

    With `score`, which is asked every `eval_frequency` steps, keep those that it rates highest.
    """
    fix_random_seed(config.interpolate()["training"]["seed"])
    nlp = load_model_from_config(config, auto_fill=True)
    settings = nlp.config.interpolate()["training"]
    made = registry.resolve({name: settings[name] for name in ("optimizer", "batcher")})
    optimizer = nlp.initialize(lambda: examples, sgd=made["optimizer"])
    done = checkpoints.restore(nlp) if checkpoints else 0
    for _ in range(done):
        optimizer.step_schedules()
    order = list(examples)
    batches = create_train_batches(nlp, lambda _: order, made["batcher"], settings["max_epochs"])
    last = settings["max_steps"] + 1 if settings["max_steps"] else None  # as spaCy counts
    steps = train_while_improving(
        nlp,
        optimizer,
        islice(batches, done, last),
        lambda: (0.0, {}),
        dropout=settings["dropout"],
        eval_frequency=settings["eval_frequency"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=0,
        max_steps=0,
        exclude=settings["frozen_components"],
        annotating_components=[],
        before_update=None,
    )
    best, kept = -inf, b""
    for step, (_, info, _) in enumerate(steps, done + 1):
        if step % settings["eval_frequency"]:
            continue
        if checkpoints:
            checkpoints.save(nlp, step)
            checkpoints.report(step, info["losses"])
        if score:
            with nlp.use_params(optimizer.averages):
                if (rating := score(nlp)) > best:
                    best, kept = rating, nlp.to_bytes(exclude=_UNTRAINED)
    with nlp.use_params(optimizer.averages):
        kept = kept or nlp.to_bytes(exclude=_UNTRAINED)
    return nlp.from_bytes(kept, exclude=_UNTRAINED)
