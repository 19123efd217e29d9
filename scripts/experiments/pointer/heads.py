"""The baselines' output layers. Each takes the place of the two linkers, with one link a sentence
and no knowledge of posts until its links are checked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.types import Floats2d

from spacy_argthread.doc import record
from spacy_argthread.ml.encoder import ReadingOrder
from spacy_argthread.ml.layout import Floats, Ints, Layout, ints
from spacy_argthread.ml.shim import to_tensor, wrap
from spacy_argthread.nn.losses import UNKNOWN, class_loss, pointer_loss
from spacy_argthread.nn.pointer import log_softmax_by_source
from spacy_argthread.pipeline.encoder import Encoding
from spacy_argthread.pipeline.gold import Gold, read_gold
from spacy_argthread.pipeline.head import Head
from spacy_argthread.thread import ROLES

from .links import gold_targets, obey_constraints, set_labels
from .networks import ThreadPointer

Choice = tuple[Ints, Floats]  # each sentence's target, and its probability
_SENTENCE_ORDER = ReadingOrder(whole_thread=True, separators=False)
_BATCH_PAIRS = 200_000


class SingleLinker(Head):
    task = "intra"  # so alpha weighs its loss

    def __init__(self, vocab: Vocab, module: torch.nn.Module, *, input_width: int, width: int):
        model = wrap("single_linker", module, width=width)
        model.attrs["input_width"] = input_width
        super().__init__(vocab, model, "single_linker")

    def choose(self, encoding: Encoding) -> Choice:
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> list[Choice | None]:
        encodings = self.encodings(docs)
        return [self.choose(each) if each.layout.is_own.any() else None for each in encodings]

    def annotate(self, stored: record.Stored, encoding: Encoding, scores: Choice | None) -> None:
        if scores is not None:
            roles = ints([ROLES.index(sentence.role or "none") for sentence in stored.sentences])
            set_labels(stored.thread, roles, obey_constraints(encoding.layout, roles, *scores))


class UnconstrainedPointer(SingleLinker):
    """One softmax over the whole thread."""

    def __init__(self, vocab: Vocab, *, input_width: int, hidden_width: int, decoder: bool):
        module = ThreadPointer(input_width=input_width, hidden_width=hidden_width, decoder=decoder)
        super().__init__(vocab, module, input_width=input_width, width=1)

    def training_input(self, golds: list[Gold], states: Floats2d) -> Sequence[Any]:
        return (states, *_training_pairs(golds)[:3], ints([len(gold.layout) for gold in golds]))

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Floats2d]:
        golds = read_gold(examples)
        sources, _, _, is_gold = map(to_tensor, _training_pairs(golds))
        return self.weigh(lambda u: pointer_loss(u[:, 0], sources, is_gold), scores, len(golds))

    def choose(self, encoding: Encoding) -> Choice:
        layout = encoding.layout
        own = np.flatnonzero(layout.is_own)
        best, probability = np.arange(len(layout)), np.zeros(len(layout), dtype=np.float32)
        for chunk in np.array_split(own, min(len(own), 1 + len(own) ** 2 // _BATCH_PAIRS)):
            sources, targets = _all_pairs(layout, chunk)
            inputs = (encoding.states, sources, targets, _order(layout), ints([len(layout)]))
            logits = to_tensor(self.model.predict(inputs)).cpu()[:, 0]
            rows = log_softmax_by_source(logits, to_tensor(sources)).exp().view(len(chunk), -1)
            best[chunk], probability[chunk] = own[rows.argmax(dim=1).numpy()], rows.amax(dim=1)
        return best, probability


class DistanceTagger(SingleLinker):
    """STagBLSTM: a sentence's tag is how far its target is in reading order, and 0 for no link.

    The tags are the distances that occur in `golds`.
    """

    def __init__(self, vocab: Vocab, golds: list[Gold], *, input_width: int):
        self.distances = np.unique(np.concatenate([[0], *(_distances(g)[1] for g in golds)]))
        module = torch.nn.Linear(input_width, len(self.distances))
        super().__init__(vocab, module, input_width=input_width, width=len(self.distances))

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Floats2d]:
        golds = read_gold(examples)
        tags = [np.full(len(gold.layout), UNKNOWN) for gold in golds]
        for gold, own in zip(golds, tags, strict=True):
            sources, distances = _distances(gold)
            own[sources] = np.searchsorted(self.distances, distances)
        wanted = to_tensor(np.concatenate(tags))
        return self.weigh(lambda logits: class_loss(logits, wanted), scores, len(golds))

    def choose(self, encoding: Encoding) -> Choice:
        order = _order(encoding.layout)
        logits = to_tensor(self.model.predict((encoding.states,))).cpu()
        probability, tags = logits.softmax(dim=1).max(dim=1)
        place = np.argsort(order) + self.distances[tags.numpy()]
        inside = (place >= 0) & (place < len(order))
        return np.where(inside, order[place * inside], UNKNOWN), probability.numpy()


def _training_pairs(golds: list[Gold]) -> list[Any]:
    """The pairs' sources and targets, the reading order, and which pairs are gold."""
    parts, offset = [], 0
    for gold in golds:
        wanted = gold_targets(gold)
        sources, targets = _all_pairs(gold.layout, np.flatnonzero(wanted != UNKNOWN))
        order = _order(gold.layout) + offset
        parts.append((sources + offset, targets + offset, order, wanted[sources] == targets))
        offset += len(gold.layout)
    return list(map(np.concatenate, zip(*parts, strict=True)))


def _order(layout: Layout) -> Ints:
    return layout.memo(_SENTENCE_ORDER)[0]


def _all_pairs(layout: Layout, sources: Ints) -> tuple[Ints, Ints]:
    targets = np.flatnonzero(layout.is_own)
    return np.repeat(sources, len(targets)), np.tile(targets, len(sources))


def _distances(gold: Gold) -> tuple[Ints, Ints]:
    """The sentences whose target is known, and how far away it is."""
    targets, place = gold_targets(gold), np.argsort(_order(gold.layout))
    sources = np.flatnonzero(targets != UNKNOWN)
    return sources, place[targets[sources]] - place[sources]
