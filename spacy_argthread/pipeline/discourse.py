"""`discourse_classifier`: the relation between each sentence and the one before it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate
from thinc.types import Floats2d

from ..doc import record
from ..doc.sentences import adopt_sentences
from ..errors import ArgthreadError
from ..ml.layout import Floats, Ints, Layout
from ..ml.relations import LISTENER, adjacent_pairs
from ..ml.shim import loss_and_gradient, shims_of, to_tensor
from ..ml.word_bilstm import start_from
from ..nn.losses import set_loss
from ..thread import Relation
from ..thread.senses import RELATION_LABELS, unknown_label
from .base import ThreadPipe
from .encoder import ThreadEncoder, find_encoding
from .gold import read_gold
from .head import DECIMALS
from .relation_gold import NO_RELATION, Class, GoldRelations, relations_of
from .scorers import Scorer

_JOINT_WEIGHT = 0.3  # of one relation in the joint loss, like a sentence's role


@Language.factory(
    "discourse_classifier",
    assigns=["span._.relation"],
    default_config={
        "model": {
            "@architectures": "argthread.RelationClassifier.v1",
            "encoder": {"@architectures": "argthread.WordBiLSTM.v1"},
        },
        "label_weights": {},
        "scorer": {"@scorers": "argthread.relation_scorer.v1"},
    },
    default_score_weights={"relation_macro_f": 1.0, "relation_acc": None, "sense_macro_f": None},
)
def make_discourse_classifier(
    nlp: Language,
    name: str,
    model: Model,
    label_weights: dict[str, float],
    scorer: Scorer | None = None,
) -> DiscourseClassifier:
    return DiscourseClassifier(nlp.vocab, model, name, label_weights=label_weights, scorer=scorer)


class RelationScores(NamedTuple):
    sentences: Ints  # the later one of each pair
    probabilities: Floats  # (n_pairs, n_classes)


class DiscourseClassifier(ThreadPipe):
    """One softmax over the senses. A label's probability is the sum over its senses.

    The label is the one whose probability times `label_weights` is greatest, and the sense is the
    likeliest under it, so the two always agree.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        label_weights: dict[str, float],
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(vocab, model, name)
        for label, weight in label_weights.items():
            if label not in (*RELATION_LABELS, NO_RELATION):
                raise ArgthreadError(f"label_weights: {unknown_label(label)}")
            if not weight > 0:
                raise ArgthreadError(f"label_weights must be above 0, not {weight}")
        self.label_weights, self.scorer = label_weights, scorer
        self.reads_states = any(node.name == LISTENER for node in model.walk())
        self._encoder: ThreadEncoder | None = None
        self._unreported: float | None = None
        self._has_gradient = False

    @property
    def classes(self) -> list[Class]:
        """The label and the sense of each output."""
        return [(label, sense) for label, sense in self.model.attrs["classes"]]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({label for label, _ in self.classes} - {NO_RELATION}))

    def connect(self, encoder: ThreadEncoder) -> None:
        self._encoder = encoder

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        pretrained: str | None = None,
        vectors: str | None = None,
    ) -> None:
        """Take the classes from the examples, or the four labels if they have no relation.

        `pretrained` is the result of `argthread pretrain`. `vectors` is a GloVe file, or that
        result too, of which only the word vectors are then taken.
        """
        validate_get_examples(get_examples, "DiscourseClassifier.initialize")
        golds = read_gold(eg for eg in get_examples() if record.KEY in eg.reference.user_data)
        found = {each for gold in golds for each in relations_of(gold).classes}
        found -= {(label, None) for label, sense in found if sense}
        classes = sorted(found) or [(label, None) for label in RELATION_LABELS]
        self.model.attrs["classes"] = [list(each) for each in classes]
        shims_of(self.model.layers[-1])[0].module.resize(len(classes))
        self.model.initialize(X=[gold.layout for gold in golds])
        paths = {"pretrained": pretrained, "vectors": vectors}
        start_from(self.model, **{key: Path(p) if p else None for key, p in paths.items()})
        self.mark_trained()

    def predict(self, docs: Iterable[Doc]) -> list[RelationScores]:
        places = [_place(doc) for doc in docs]
        layouts = list(dict.fromkeys(layout for layout, _, _ in places))
        scores = dict(zip(layouts, self.classify(layouts), strict=True))
        found = []
        for layout, start, n_sentences in places:
            sentences, probabilities = scores[layout]
            own = slice(*np.searchsorted(sentences, [start, start + n_sentences]))
            found.append(RelationScores(sentences[own] - start, probabilities[own]))
        return found

    def classify(self, layouts: Sequence[Layout]) -> list[RelationScores]:
        self.require_trained()
        self._encode([layout for layout in layouts if layout.states is None])
        pairs = [layout.memo(adjacent_pairs) for layout in layouts]
        probabilities = np.zeros((0, len(self.classes)), dtype=np.float32)
        if any(map(len, pairs)):
            logits = self.model.predict(_join(layouts, pairs))
            probabilities = to_tensor(logits).cpu().softmax(dim=1).numpy()
        parts = np.split(probabilities, np.cumsum([len(own) for own in pairs], dtype=int))
        return [RelationScores(own[:, 1], part) for own, part in zip(pairs, parts, strict=False)]

    def _encode(self, layouts: list[Layout]) -> None:
        if self.reads_states:
            if self._encoder is None:
                raise ArgthreadError(f"{self.name} needs a thread_encoder before it")
            self._encoder.encode(layouts)

    def set_annotations(self, docs: Iterable[Doc], scores: list[RelationScores]) -> None:
        docs = list(docs)
        decoded = iter(self.decode(np.concatenate([p for _, p in scores])) if docs else ())
        for doc, (numbers, _) in zip(docs, scores, strict=True):
            stored = adopt_sentences(doc, keep=True)
            relations = {number: next(decoded) for number in numbers.tolist()}
            for number, sentence in enumerate(stored.sentences):
                sentence.relation = relations.get(number)
            record.save_sentences(doc, stored)
        if self._encoder is not None:
            self._encoder.release(docs, self)

    def decode(self, probabilities: Floats) -> list[Relation | None]:
        classes = self.classes
        labels = np.array([label for label, _ in classes])
        of_label = probabilities @ (labels[:, None] == labels)
        weighted = of_label * [self.label_weights.get(label, 1.0) for label, _ in classes]
        is_chosen = labels == labels[weighted.argmax(axis=1), None]
        best = np.where(is_chosen, probabilities, -1).argmax(axis=1)
        scores = of_label[np.arange(len(best)), best].clip(max=1)
        return [
            None if label == NO_RELATION else Relation(label, sense, round(score, DECIMALS))
            for (label, sense), score in zip(
                map(classes.__getitem__, best), scores.tolist(), strict=True
            )
        ]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "DiscourseClassifier.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if self._unreported is None:  # the encoder has not taken a joint step
            examples = list(examples)
            self._encode([gold.layout for gold in read_gold(examples)])
            self._unreported = self._backprop(examples, drop, weight=None)
        losses[self.name] += self._unreported
        if sgd not in (None, False):
            self.finish_update(sgd)
        self._unreported = None
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Batches with no relation are no steps: their zero gradients would mislead Adam."""
        if self._has_gradient:
            super().finish_update(sgd)
        self._has_gradient = False

    def learn(
        self, examples: list[Example], states: Floats2d, *, drop: float
    ) -> tuple[float, Floats2d]:
        """Its term of thread_encoder's joint loss, and the gradient with respect to `states`."""
        golds = read_gold(examples)
        d_states, start = self.model.ops.alloc2f(*states.shape), 0
        for gold in golds:
            rows = slice(start, start := start + len(gold.layout))
            gold.layout.states, gold.layout.d_states = states[rows], d_states[rows]
        self._unreported = self._backprop(examples, drop, weight=_JOINT_WEIGHT / len(golds))
        for gold in golds:
            gold.layout.states = gold.layout.d_states = None
        return self._unreported, d_states

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Floats2d]:
        """The mean over the known relations. scores: (n_known_pairs, n_classes) logits."""
        known, classes = _known(examples), self.classes
        allowed = np.concatenate([each.matches(classes) for each in known])
        weights = np.concatenate([each.weights for each in known])
        logits = to_tensor(scores).cpu().requires_grad_()
        loss = set_loss(logits, to_tensor(allowed), to_tensor(weights / weights.sum()))
        return loss_and_gradient(loss, logits)

    def _backprop(self, examples: list[Example], drop: float, weight: float | None) -> float:
        """Return the loss: the relations' sum times `weight`, or else their mean."""
        if not (known := _known(examples)):
            return 0.0
        set_dropout_rate(self.model, drop)
        inputs = _join([each.gold.layout for each in known], [each.pairs for each in known])
        scores, backprop = self.model.begin_update(inputs)
        loss, d_scores = self.get_loss(examples, scores)
        scale = 1.0 if weight is None else weight * float(sum(e.weights.sum() for e in known))
        backprop(d_scores * scale)
        self._has_gradient = True
        return loss * scale


def _known(examples: Iterable[Example]) -> list[GoldRelations]:
    return [each for each in map(relations_of, read_gold(examples)) if each.classes]


def _place(doc: Doc) -> tuple[Layout, int, int]:
    """A layout that has the Doc's sentences, where they start in it, and their number."""
    if encoding := find_encoding(doc):
        return encoding.batch, encoding.offset, len(encoding.layout)
    layout = Layout(doc, adopt_sentences(doc))
    return layout, 0, len(layout)


def _join(layouts: Sequence[Layout], pairs: Sequence[Ints]) -> tuple[list[Layout], Ints]:
    """The model's input, without the threads that have no pair."""
    kept, shifted, offset = [], [], 0
    for layout, own in zip(layouts, pairs, strict=True):
        if len(own):
            kept.append(layout)
            shifted.append(own + offset)
            offset += len(layout)
    return kept, np.concatenate(shifted)
