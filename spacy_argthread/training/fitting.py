"""spaCy's training loop on examples in memory, so that folds and trials share their arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Config

from ..doc import make_labelled_doc
from ..thread import Thread
from .corpus import label_once

_UNTRAINED = ["tokenizer", "vocab"]


def training_examples(nlp: Language, threads: Iterable[Thread]) -> list[Example]:
    """The components read only the references, and spaCy copies `predicted` at every step."""
    return [Example(Doc(nlp.vocab), make_labelled_doc(nlp, t)) for t in label_once(threads)]


def fit(
    config: Config, examples: list[Example], merit: Callable[[Language], float] | None = None
) -> Language:
    """Train for the config's `max_epochs` or `max_steps`, and keep the last weights.

    With `merit`, which is asked every `eval_frequency` steps, keep those that it rates highest.
    """
    fix_random_seed(config.interpolate()["training"]["seed"])
    nlp = load_model_from_config(config, auto_fill=True)
    settings = nlp.config.interpolate()["training"]
    made = registry.resolve({name: settings[name] for name in ("optimizer", "batcher")})
    optimizer = nlp.initialize(lambda: examples, sgd=made["optimizer"])
    order = list(examples)
    steps = train_while_improving(
        nlp,
        optimizer,
        create_train_batches(nlp, lambda _: order, made["batcher"], settings["max_epochs"]),
        lambda: (0.0, {}),
        dropout=settings["dropout"],
        eval_frequency=settings["eval_frequency"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=0,
        max_steps=settings["max_steps"],
        exclude=settings["frozen_components"],
        annotating_components=[],
        before_update=None,
    )
    best, kept = -inf, b""
    for step, _ in enumerate(steps, 1):
        if merit and step % settings["eval_frequency"] == 0:
            with nlp.use_params(optimizer.averages):
                if (rating := merit(nlp)) > best:
                    best, kept = rating, nlp.to_bytes(exclude=_UNTRAINED)
    with nlp.use_params(optimizer.averages):
        kept = kept or nlp.to_bytes(exclude=_UNTRAINED)
    return nlp.from_bytes(kept, exclude=_UNTRAINED)
