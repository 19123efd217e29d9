"""The pointer component that both linkers are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from thinc.types import Floats2d

from ..doc import record
from ..errors import ArgthreadError
from ..ml.candidates import Candidates
from ..ml.layout import Bools, Floats, Ints, Layout, ints
from ..ml.shim import to_tensor
from ..nn.decode import best_forest
from ..nn.losses import class_loss, pointer_loss
from ..nn.pointer import log_softmax_by_source
from ..thread import LINK_LABELS, ROLES, Link
from .decoding import Decoding, Option
from .encoder import DEFAULT_WIDTH, Encoding
from .gold import Gold, read_gold
from .head import DECIMALS, Head
from .scorers import Scorer

_CHUNK_SOURCES = 1024
_BATCH_PAIRS = 20_000


def default_config(candidates: str, scorer: str) -> dict[str, Any]:
    return {
        "model": {
            "@architectures": "argthread.Pointer.v1",
            "input_width": DEFAULT_WIDTH,
            "hidden_width": 64,
        },
        "candidates": {"@misc": candidates},
        "threshold": None,
        "role_trade": 0.0,
        "support_threshold": 0.5,
        "side_threshold": 0.0,
        "temperature": 1.0,
        "label_weight": 1.0,
        "scorer": {"@scorers": scorer},
    }


class Pairs(NamedTuple):
    sources: Ints
    targets: Ints
    features: Floats


class Linker(Head):
    """Scores each source's candidates, then keeps the best links that form no cycle."""

    source_role: ClassVar[str]
    target_roles: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        candidates: Candidates,
        decoding: Decoding,
        label_weight: float,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.candidates = candidates
        self.decoding = decoding
        self.label_weight = label_weight

    @property
    def labels(self) -> tuple[str, ...]:
        return LINK_LABELS

    def predict(self, docs: Iterable[Doc]) -> list[list[Option]]:
        """For each Doc, the links that the roles allow and that beat having none."""
        docs = list(docs)
        encodings = self.encodings(docs)
        roles = [self._roles(doc) for doc in docs]
        costs = np.concatenate(
            [self.costs(encoding, own) for encoding, own in zip(encodings, roles, strict=True)]
        )
        is_target = np.isin(np.concatenate(roles), [ROLES.index(r) for r in self.target_roles])
        states = self.model.ops.xp.concatenate([encoding.states for encoding in encodings])
        offsets = _offsets([encoding.layout for encoding in encodings])
        found: list[list[Option]] = [[] for _ in docs]
        for pairs in self._batches(encodings, offsets, costs < 1):
            sources, targets = pairs.sources, pairs.targets
            probability, sides = self.probabilities(states, pairs, self.decoding.temperature)
            gain = self.decoding.gains(sources, targets, probability) - costs[sources]
            keep = (gain > 0) & (sources != targets) & is_target[targets]
            owners = np.searchsorted(offsets, sources, side="right") - 1
            shift = offsets[owners]
            columns = (owners, sources - shift, targets - shift, gain, probability, *sides.T[:2])
            for owner, *fields in zip(*(column[keep].tolist() for column in columns), strict=True):
                found[owner].append(Option(*fields))
        return found

    def costs(self, encoding: Encoding, roles: Ints) -> Floats:
        """The gain that each sentence's link needs."""
        return self.decoding.role_costs(encoding, roles, ROLES.index(self.source_role))

    def annotate(self, stored: record.Stored, encoding: Encoding, scores: list[Option]) -> None:
        role = ROLES.index(self.source_role)
        costs = self.costs(encoding, _role_numbers(stored))
        chosen = best_forest((option.source, option.target, option.gain) for option in scores)
        for sentence in stored.sentences:
            if sentence.role == self.source_role:
                sentence.link, sentence.no_link = None, True
        places = sentence_places(stored)
        for source, target, gain, probability, support, attack in scores:
            if chosen.get(source) != target:
                continue
            sentence = stored.sentences[source]
            label = self.decoding.label(support, attack)
            sentence.link = Link(*places[target], label, round(probability, DECIMALS))
            sentence.role, sentence.no_link = self.source_role, False
            if encoding.roles is not None:
                sentence.score = round(float(encoding.roles[source, role]), DECIMALS)
            encoding.link_gains[source] = (gain + costs[source]) * self.decoding.role_trade

    def training_input(self, golds: list[Gold], states: Floats2d) -> Sequence[Any]:
        offsets = _offsets([gold.layout for gold in golds])
        return (states, *_join(zip(map(self.training_pairs, golds), offsets, strict=True)))

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Floats2d]:
        """Eq. 3 or 5, and the labels' loss. scores: a row of logits for each training pair."""
        golds = read_gold(examples)
        parts = [self.training_pairs(gold) for gold in golds]
        wanted = [self._weights(gold, own) for gold, own in zip(golds, parts, strict=True)]
        linked, labels = (to_tensor(np.concatenate(side)) for side in zip(*wanted, strict=True))
        placed = zip(parts, _offsets([gold.layout for gold in golds]), strict=True)
        sources = to_tensor(np.concatenate([own.sources + offset for own, offset in placed]))

        def loss(logits: Any) -> Any:
            links = pointer_loss(logits[:, 0], sources, linked)
            return links + self.label_weight * class_loss(logits[:, 1:], labels)

        return self.weigh(loss, scores, len(golds))

    def _weights(self, gold: Gold, pairs: Pairs) -> tuple[Floats, Floats]:
        linked, labels = gold.pair_weights(self.task, pairs.sources, pairs.targets)
        if self.model.attrs.get("verdicts"):
            loops = (pairs.sources == pairs.targets)[:, None]
            labels = np.where(loops, gold.verdict_weights(pairs.sources), labels)
        return linked, labels[:, : self.model.get_dim("nO") - 1]

    def _roles(self, doc: Doc) -> Ints:
        stored = record.require(doc)
        if any(sentence.role is None for sentence in stored.sentences):
            raise ArgthreadError(f"{self.name} needs roles: put component_tagger before it")
        return _role_numbers(stored)

    def pairs(self, layout: Layout, sources: Ints) -> Pairs:
        sources, targets = self.candidates(layout, sources)
        if features := self.model.attrs.get("features"):
            return Pairs(sources, targets, features.compute(layout, sources, targets))
        return Pairs(sources, targets, np.zeros((len(sources), 0), dtype=np.float32))

    def training_pairs(self, gold: Gold) -> Pairs:
        """The pairs that `gold` has something to say about, worked out once for all epochs."""
        recipe = (self.task, self.candidates, self.model.attrs.get("features"))
        if recipe not in gold.prepared:
            pairs = self.pairs(gold.layout, gold.sources(self.task))
            if not gold.teaches_no_link and "verdict" not in gold.taught:
                pairs = Pairs(*(column[pairs.sources != pairs.targets] for column in pairs))
            gold.prepared[recipe] = pairs
        return gold.prepared[recipe]

    def _batches(
        self, encodings: list[Encoding], offsets: Ints, is_source: Bools
    ) -> Iterator[Pairs]:
        """Pairs in batches of bounded size, which join small threads and split large ones."""
        batch: list[tuple[Pairs, int]] = []
        n_pairs = 0
        placed = (
            (each, start - each.offset) for each, start in zip(encodings, offsets, strict=True)
        )
        for (layout, offset), group in groupby(placed, lambda item: (item[0].batch, item[1])):
            rows = np.concatenate([own.offset + np.arange(len(own.layout)) for own, _ in group])
            sources = rows[is_source[rows + offset] & layout.is_own[rows]]
            for start in range(0, len(sources), _CHUNK_SOURCES):
                pairs = self.pairs(layout, sources[start : start + _CHUNK_SOURCES])
                batch.append((pairs, offset))
                n_pairs += len(pairs.sources)
                if n_pairs >= _BATCH_PAIRS:
                    yield _join(batch)
                    batch, n_pairs = [], 0
        if batch:
            yield _join(batch)

    def probabilities(
        self, states: Floats2d, pairs: Pairs, temperature: float = 1.0
    ) -> tuple[Floats, Floats]:
        """For each pair: that it is linked, and that such a link has each of the model's SIDES."""
        rows, local = np.unique(np.stack(pairs[:2]), return_inverse=True)
        sources, targets = local.reshape(2, -1)
        inputs = (states[self.model.ops.asarray(rows)], sources, targets, pairs.features)
        logits = to_tensor(self.model.predict(inputs)).cpu()
        linked = log_softmax_by_source(logits[:, 0] / temperature, to_tensor(sources)).exp()
        return linked.numpy(), logits[:, 1:].softmax(dim=1).numpy()


def sentence_places(stored: record.Stored) -> list[tuple[str, int]]:
    """Each sentence's post and its number there, as a link names it."""
    return [(p.id, i) for p in stored.thread.posts for i in range(len(p.sentences or ()))]


def _role_numbers(stored: record.Stored) -> Ints:
    return ints([ROLES.index(sentence.role or "none") for sentence in stored.sentences])


def _offsets(layouts: list[Layout]) -> Ints:
    return np.cumsum(ints([0, *map(len, layouts)]))[:-1]


def _join(parts: Iterable[tuple[Pairs, int]]) -> Pairs:
    shifted = [(p.sources + offset, p.targets + offset, p.features) for p, offset in parts]
    return Pairs(*(np.concatenate(column) for column in zip(*shifted, strict=True)))
