"""The neural models, and the one training loop that they share.

Every model has the product's encoder and tagger, built from the paper's config. Ours keeps the
product's two linkers too; a baseline has a head of its own in their place.
"""

from __future__ import annotations

import random
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, cast

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, load_model_from_config, minibatch, registry
from thinc.api import Model

from spacy_argthread import pipeline  # noqa: F401  (registers the factories)
from spacy_argthread.doc import record, to_thread
from spacy_argthread.pipeline.gold import read_gold
from spacy_argthread.thread import Thread
from spacy_argthread.thread.scoring import score_threads
from spacy_argthread.training.corpus import training_examples

from .heads import DistanceTagger, UnconstrainedPointer
from .inputs import blank, inner_split, unlabelled_docs
from .settings import Settings

_ENCODER = "components.thread_encoder"
_COMPONENTS = ("thread_encoder", "component_tagger", "intra_post_linker", "inter_post_linker")
_TASKS = ("role_macro_f", "intra_f", "inter_f")


@dataclass(frozen=True)
class Neural:
    """`links` names the output layers for links; alpha and beta are those of eq. 7."""

    links: Literal["parallel", "shared", "intra", "pointer", "seq2seq", "tags"]
    alpha: float = 0.5
    beta: float = 0.0
    separators: bool = True

    def __call__(
        self, train: list[Thread], test: list[Thread], settings: Settings, seed: int
    ) -> tuple[list[Thread], dict[str, Any]]:
        network, log = fit(self, *inner_split(train), settings, seed)
        docs = unlabelled_docs(test, settings.resolved()["lang"])
        network.annotate(docs)
        return [to_thread(doc) for doc in docs], log


class Network:
    """An encoder and its heads, ready to learn from `examples`."""

    def __init__(self, design: Neural, settings: Settings, examples: list[Example]) -> None:
        config = settings.load(
            {
                f"{_ENCODER}.alpha": design.alpha,
                f"{_ENCODER}.beta": design.beta,
                f"{_ENCODER}.model.separators": design.separators,
            }
        )
        self.optimizer = registry.resolve({"it": config["training"]["optimizer"]})["it"]
        nlp = load_model_from_config(config, auto_fill=True, vocab=examples[0].reference.vocab)
        encoder, tagger, intra, inter = (cast(Any, nlp.get_pipe(name)) for name in _COMPONENTS)
        self.pipes, values = [encoder, tagger], settings.resolved()
        if design.links == "shared":
            inter.model = intra.model
        if design.links in ("parallel", "shared"):
            self.pipes += [intra, inter]
        elif design.links == "intra":
            self.pipes.append(intra)
        elif design.links == "tags":
            golds = read_gold(examples)
            self.pipes.append(DistanceTagger(nlp.vocab, golds, input_width=values["width"]))
        else:
            widths = {"input_width": values["width"], "hidden_width": values["pointer_width"]}
            decoder = design.links == "seq2seq"
            self.pipes.append(UnconstrainedPointer(nlp.vocab, **widths, decoder=decoder))
        encoder.listener_map.clear()
        for head in self.pipes[1:]:
            encoder.add_listener(head, head.name)
        for pipe in self.pipes:
            pipe.initialize(lambda: examples, nlp=nlp)
        # A shared pointer counts once: it takes one step, along the sum of its two gradients.
        self.models: list[Model] = list({pipe.model.id: pipe.model for pipe in self.pipes}.values())

    def update(self, batch: list[Example], dropout: float) -> None:
        for pipe in self.pipes:
            pipe.update(batch, drop=dropout)
        for model in self.models:
            model.finish_update(self.optimizer)
        self.optimizer.step_schedules()

    def annotate(self, docs: list[Doc]) -> None:
        for batch in minibatch(docs, 64):
            for pipe in self.pipes:
                pipe.set_annotations(batch, pipe.predict(batch))


def fit(
    design: Neural, train: list[Thread], dev: list[Thread], settings: Settings, seed: int
) -> tuple[Network, dict[str, Any]]:
    """Train, and keep the epoch with the best mean of role, intra and inter F1 on `dev`.

    Also returns a log: the `epoch` that was kept, and the `curve` of scores on `dev`.
    """
    values = settings.resolved()
    examples = training_examples(blank(values["lang"]), train)
    dev_docs = unlabelled_docs(dev, values["lang"])
    fix_random_seed(seed)
    network, shuffler = Network(design, settings, examples), random.Random(seed)
    curve, best_score, best_epoch, best_weights = [], -1.0, 0, []
    for epoch in range(1, values["epochs"] + 1):
        shuffler.shuffle(examples)
        for batch in minibatch(examples, values["batch_size"]):
            network.update(batch, values["dropout"])
        if epoch % settings.eval_every and epoch < values["epochs"]:
            continue
        network.annotate(dev_docs)
        scores = score_threads(zip(dev, (record.require(d).thread for d in dev_docs), strict=True))
        curve.append({"epoch": epoch} | {task: scores[task] for task in _TASKS})
        if (score := fmean(scores[task] or 0.0 for task in _TASKS)) > best_score:
            best_score, best_epoch = score, epoch
            best_weights = [model.to_bytes() for model in network.models]
        elif 0 < settings.patience <= epoch - best_epoch:
            break
    for model, weights in zip(network.models, best_weights, strict=True):
        model.from_bytes(weights)
    return network, {"epoch": best_epoch, "curve": curve}
