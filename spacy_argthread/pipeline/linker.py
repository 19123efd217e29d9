"""The pointer component that both linkers are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model
from thinc.types import Floats2d

from ..doc import record
from ..errors import ArgthreadError
from ..ml.candidates import Candidates
from ..ml.layout import Bools, Floats, Ints, Layout, ints
from ..ml.shim import to_tensor
from ..nn.decode import best_forest
from ..nn.losses import UNKNOWN, class_loss, pointer_loss
from ..nn.pointer import log_softmax_by_source
from ..thread import LINK_LABELS, Link
from .encoder import DEFAULT_WIDTH, Encoding
from .gold import Gold
from .head import DECIMALS, Head, Loss

_CHUNK_SOURCES = 512
_BATCH_PAIRS = 20_000


def default_config(candidates: str) -> dict[str, Any]:
    return {
        "model": {
            "@architectures": "argthread.Pointer.v1",
            "input_width": DEFAULT_WIDTH,
            "hidden_width": 64,
        },
        "candidates": {"@misc": candidates},
        "threshold": None,
        "label_weight": 1.0,
    }


class Pairs(NamedTuple):
    sources: Ints
    targets: Ints
    features: Floats


class Option(NamedTuple):
    """A link that beats having none by `gain`."""

    source: int
    target: int
    gain: float
    probability: float
    label: int


class Linker(Head):
    """Scores each source's candidates, then keeps the best links that form no cycle.

    A link has to be likelier than `threshold`, or, if that is None, than having no link.
    """

    source_role: ClassVar[str]
    target_roles: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        candidates: Candidates,
        threshold: float | None,
        label_weight: float,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ArgthreadError(f"{name}: threshold must be from 0 to 1, not {threshold}")
        super().__init__(vocab, model, name)
        self.candidates = candidates
        self.threshold = threshold
        self.label_weight = label_weight

    @property
    def labels(self) -> tuple[str, ...]:
        return LINK_LABELS

    def predict(self, docs: Iterable[Doc]) -> list[list[Option]]:
        """For each Doc, the links that its roles allow and that beat having none."""
        docs = list(docs)
        encodings = self.encoder.encodings(docs)
        is_source = np.concatenate([self._has_role(doc, (self.source_role,)) for doc in docs])
        is_target = np.concatenate([self._has_role(doc, self.target_roles) for doc in docs])
        states = self.model.ops.xp.concatenate([encoding.states for encoding in encodings])
        offsets = _offsets([encoding.layout for encoding in encodings])
        found: list[list[Option]] = [[] for _ in docs]
        for pairs in self._batches(encodings, offsets, is_source):
            sources, targets, *rest = self._options(states, pairs, is_target)
            owners = np.searchsorted(offsets, sources, side="right") - 1
            columns = (owners, sources - offsets[owners], targets - offsets[owners], *rest)
            for owner, *fields in zip(*(column.tolist() for column in columns), strict=True):
                found[owner].append(Option(*fields))
        return found

    def annotate(self, stored: record.Stored, scores: list[Option]) -> None:
        chosen = best_forest((option.source, option.target, option.gain) for option in scores)
        for sentence in stored.sentences:
            if sentence.role == self.source_role:
                sentence.link, sentence.no_link = None, True
        places = [(p.id, i) for p in stored.thread.posts for i in range(len(p.sentences or ()))]
        for option in scores:
            if chosen.get(option.source) == option.target:
                sentence = stored.sentences[option.source]
                score = round(option.probability, DECIMALS)
                sentence.link = Link(*places[option.target], LINK_LABELS[option.label], score)
                sentence.no_link = False

    def objective(self, golds: list[Gold], states: Floats2d) -> tuple[Sequence[Any], Loss]:
        parts = [gold.layout.memo(self._all_pairs) for gold in golds]
        is_gold, labels = [], []
        for gold, (sources, targets, _) in zip(golds, parts, strict=True):
            # A gold target outside the candidates matches no pair, which masks its source.
            is_gold.append(getattr(gold, self.task)[sources] == targets)
            labels.append(
                np.where(is_gold[-1] & (sources != targets), gold.label[sources], UNKNOWN)
            )
        pairs = _join(zip(parts, _offsets([gold.layout for gold in golds]), strict=True))

        def loss(logits: Any) -> Any:
            hits, classes = to_tensor(np.concatenate(is_gold)), to_tensor(np.concatenate(labels))
            links = pointer_loss(logits[:, 0], to_tensor(pairs.sources), hits)
            return links + self.label_weight * class_loss(logits[:, 1:], classes)

        return (states, *pairs), loss

    def _has_role(self, doc: Doc, roles: tuple[str, ...]) -> Bools:
        sentences = record.require(doc).sentences
        if any(sentence.role is None for sentence in sentences):
            raise ArgthreadError(f"{self.name} needs roles: put component_tagger before it")
        return np.array([sentence.role in roles for sentence in sentences], dtype=bool)

    def _pairs(self, layout: Layout, sources: Ints) -> Pairs:
        sources, targets = self.candidates(layout, sources)
        if features := self.model.attrs.get("features"):
            return Pairs(sources, targets, features.compute(layout, sources, targets))
        return Pairs(sources, targets, np.zeros((len(sources), 0), dtype=np.float32))

    def _all_pairs(self, layout: Layout) -> Pairs:
        return self._pairs(layout, np.flatnonzero(layout.is_own))

    def _batches(
        self, encodings: list[Encoding], offsets: Ints, is_source: Bools
    ) -> Iterator[Pairs]:
        """Pairs in batches of bounded size, which join small threads and split large ones."""
        batch: list[tuple[Pairs, int]] = []
        n_pairs = 0
        for (layout, _), offset in zip(encodings, offsets, strict=True):
            sources = np.flatnonzero(is_source[offset : offset + len(layout)] & layout.is_own)
            for start in range(0, len(sources), _CHUNK_SOURCES):
                pairs = self._pairs(layout, sources[start : start + _CHUNK_SOURCES])
                batch.append((pairs, offset))
                n_pairs += len(pairs.sources)
                if n_pairs >= _BATCH_PAIRS:
                    yield _join(batch)
                    batch, n_pairs = [], 0
        if batch:
            yield _join(batch)

    def _options(self, states: Floats2d, pairs: Pairs, is_target: Bools) -> list[Any]:
        """The fields of Option, as columns."""
        rows, local = np.unique(np.stack(pairs[:2]), return_inverse=True)
        sources, targets = local.reshape(2, -1)
        inputs = (states[self.model.ops.asarray(rows)], sources, targets, pairs.features)
        logits = to_tensor(self.model.predict(inputs)).cpu()
        probability = log_softmax_by_source(logits[:, 0], to_tensor(sources)).exp().numpy()
        loop = sources == targets
        bar = np.full(len(rows), self.threshold or 0.0)
        if self.threshold is None:
            bar[sources[loop]] = probability[loop]
        gain = probability - bar[sources]
        keep = ~loop & (gain > 0) & is_target[pairs.targets]
        label = logits[:, 1:].argmax(dim=1).numpy()
        return [column[keep] for column in (*pairs[:2], gain, probability, label)]


def _offsets(layouts: list[Layout]) -> Ints:
    return np.cumsum(ints([0, *map(len, layouts)]))[:-1]


def _join(parts: Iterable[tuple[Pairs, int]]) -> Pairs:
    shifted = [(p.sources + offset, p.targets + offset, p.features) for p, offset in parts]
    return Pairs(*(np.concatenate(column) for column in zip(*shifted, strict=True)))
