"""Adapting a trained pipeline to a user's gold without losing what it knew.

Three things keep it near its base. Where the gold is silent, and for a fifth where it is not, it
learns the base's own probabilities. The result is a blend of the new weights and the base's. And
held-out posts choose that blend, which may be the base itself.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from ..errors import ArgthreadError
from ..gold.checked import count_labelled
from ..ml.layout import Floats
from ..ml.shim import parameters_of
from ..pipeline import ThreadEncoder, VerdictClassifier
from ..pipeline.gold import NEUTRAL, Gold, read_gold
from ..pipeline.head import Head
from ..pipeline.linker import Linker
from ..pipeline.live import excerpt
from ..thread import Thread, tree
from ..thread.scoring import Scores, score_threads
from .batching import make_weighted_batches
from .corpus import as_context, label_once, predict, training_examples
from .distillation import SoftLabels, teach

ENOUGH_SENTENCES = 80  # held out; with fewer, scores are mostly chance
_HELD_OUT_EVERY = 4
_BLENDS, _CAUTIOUS_BLEND = (0.0, 0.4, 0.7, 1.0), 0.7
_GOLD_SHARE = 0.8
_TUNED_LINK_WEIGHT = 4.0
_BATCH_CHARS = 1500


@dataclass(frozen=True)
class Outcome:
    """`blend` is the share of the change that was kept. The scores are of the held-out posts."""

    n_sentences: int
    n_held_out: int
    blend: float
    before: Scores
    after: Scores


def finetune(
    nlp: Language,
    gold: list[Thread],
    *,
    epochs: int,
    learn_rate: float,
    report: Callable[[str], object] = lambda _: None,
) -> Outcome:
    """Change the argument components of `nlp` in place.

    A first run, without a quarter of the posts, is scored on them. A second learns from all.
    """
    tuner = _Tuner(nlp, epochs, learn_rate, report)
    threads = list(label_once(gold))
    places = [(i, p.id) for i, thread in enumerate(threads) for p in thread.posts if p.is_labelled]
    if not places:
        raise ArgthreadError("the gold has no roles or links to learn from")
    held_out = set(random.Random(0).sample(places, len(places) // _HELD_OUT_EVERY))
    train, test = (list(_batches(nlp, threads, part)) for part in ({*places} - held_out, held_out))
    lessons, more = tuner.lessons(train), tuner.lessons(test)
    before = after = score_threads(predict(nlp, test))
    blend = _CAUTIOUS_BLEND
    if test:
        tuner.train(lessons, "without the held-out posts")
        if count_labelled(test) >= ENOUGH_SENTENCES:
            examples = training_examples(nlp, test)
            blend = min(_BLENDS, key=lambda share: tuner.blended(share).loss(examples))
        tuner.blended(blend)
    if blend:
        _trust_links(nlp)
    if test:
        after = score_threads(predict(nlp, test))
    if blend:
        tuner.train(lessons + more, "on all posts")
        tuner.blended(blend)
        for stale in ("accuracy", "performance"):
            nlp.meta.pop(stale, None)
    return Outcome(count_labelled(train + test), count_labelled(test), blend, before, after)


def _trust_links(nlp: Language) -> None:
    """The verdict classifier is not tuned, and would overrule the sides that the links learned."""
    for name, part in nlp.pipeline:
        if isinstance(part, VerdictClassifier):
            weight = max(part.calibration.link_weight, _TUNED_LINK_WEIGHT)
            part.calibration = replace(part.calibration, link_weight=weight, sure_threshold=1.0)
            nlp.get_pipe_config(name).update(link_weight=weight, sure_threshold=1.0)


class _Tuner:
    def __init__(
        self, nlp: Language, epochs: int, learn_rate: float, report: Callable[[str], object]
    ) -> None:
        encoders = [part for _, part in nlp.pipeline if isinstance(part, ThreadEncoder)]
        if len(encoders) != 1:
            raise ArgthreadError("only a pipeline with one thread_encoder can be fine-tuned")
        self.nlp, self.epochs, self.learn_rate, self.report = nlp, epochs, learn_rate, report
        self.encoder = encoders[0]
        self.heads = [head for head in self.encoder.heads if isinstance(head, Head)]
        self.parts = [self.encoder, *self.heads]
        self.parameters = parameters_of(part.model for part in self.parts)
        self.base = self.tuned = self._weights()

    def lessons(self, threads: list[Thread]) -> list[Example]:
        examples = training_examples(self.nlp, threads)
        golds = read_gold(examples)
        teach(self.nlp, examples)
        has_neutral = any((gold.label == NEUTRAL).any() for gold in golds)
        for gold, soft in zip(golds, read_gold(examples), strict=True):
            assert isinstance(soft, SoftLabels)
            soft.said["role"] = _mix(soft.said["role"], gold.role_weights())
            for head in self.heads:
                if isinstance(head, Linker):
                    soft.said[head.task] = _mix_links(head, gold, soft, has_neutral)
        return examples

    def train(self, examples: list[Example], what: str) -> None:
        fix_random_seed(0)
        self.blended(0.0)
        optimizer, names = Adam(L2=0.0, use_averages=False), [part.name for part in self.parts]
        others = [name for name in self.nlp.pipe_names if name not in names]
        for epoch in range(self.epochs):
            self.report(f"training {what}: epoch {epoch + 1} of {self.epochs}")
            shuffled = random.sample(examples, len(examples))
            batches = list(make_weighted_batches(_BATCH_CHARS)(shuffled))
            for i, batch in enumerate(batches):
                progress = (epoch + (i + 0.5) / len(batches)) / self.epochs
                optimizer.learn_rate = self.learn_rate * min(10 * progress, 1.1 - progress)
                self.nlp.update(batch, drop=0.1, sgd=optimizer, exclude=others)
        self.tuned = self._weights()

    def blended(self, share: float) -> _Tuner:
        for parameter, base, tuned in zip(self.parameters, self.base, self.tuned, strict=True):
            parameter.data = torch.lerp(base, tuned, share)
        return self

    def loss(self, examples: list[Example]) -> float:
        golds = read_gold(examples)
        states = self.encoder.model.predict([gold.layout for gold in golds])
        scores = (head.model.predict(head.training_input(golds, states)) for head in self.heads)
        return sum(h.get_loss(examples, s)[0] for h, s in zip(self.heads, scores, strict=True))

    def _weights(self) -> list[torch.Tensor]:
        return [parameter.detach().clone() for parameter in self.parameters]


def _mix(said: Floats, wanted: Floats, known: Any = None) -> Floats:
    known = wanted.sum(axis=1, keepdims=True) > 0 if known is None else known
    return np.where(known, said + _GOLD_SHARE * (wanted - said), said).astype(np.float32)


def _mix_links(linker: Linker, gold: Gold, soft: SoftLabels, has_neutral: bool) -> Floats:
    """Gold in which no link says "no side" teaches which side, but not how often there is one."""
    sources, targets = linker.candidates(gold.layout, soft.sources(linker.task))
    said, (linked, sides) = soft.said[linker.task], gold.pair_weights(linker.task, sources, targets)
    if linker.task == "inter":
        sides = np.where((sources == targets)[:, None], gold.verdicts(sources), sides)
    if not has_neutral:
        sides[:, NEUTRAL] = 0
        neutral = said[:, -1:] * sides.sum(axis=1, keepdims=True)
        sides = np.hstack([sides[:, :NEUTRAL] * (1 - neutral), neutral])
    is_known = np.bincount(sources, linked)[sources, None] > 0
    return np.hstack([_mix(said[:, :1], linked[:, None], is_known), _mix(said[:, 1:], sides)])


def _batches(
    nlp: Language, threads: list[Thread], places: set[tuple[int, str]]
) -> Iterator[Thread]:
    """Those posts, a few at a time, under their ancestors. Other posts lose their labels."""
    for i, thread in enumerate(threads):
        batches: list[dict[str, int]] = [{}]
        for post in (thread.posts[place] for place, _ in tree.walk(thread.parents())):
            if (i, post.id) in places:
                if sum(batches[-1].values()) >= _BATCH_CHARS:
                    batches.append({})
                batches[-1][post.id] = len(post.text)
        for ids in filter(None, batches):
            part = excerpt(nlp, thread, ids)
            posts = [post if post.id in ids else as_context(post) for post in part.posts]
            yield replace(part, posts=posts, meta={**part.meta, "weight": 1})
