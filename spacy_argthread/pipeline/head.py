"""What the three components that read the encoder's states have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate
from thinc.types import Floats2d

from ..doc import record
from ..errors import ArgthreadError
from ..ml.shim import loss_and_gradient, shims_of, to_tensor
from .base import ThreadPipe
from .encoder import Encoding, ThreadEncoder
from .gold import Gold, read_gold
from .scorers import Scorer

DECIMALS = 4


class Head(ThreadPipe):
    """Subclasses give `training_input`, `get_loss`, `predict`, `annotate` and their `task`."""

    task: ClassVar[str]
    reads_states = True

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, scorer: Scorer | None = None
    ) -> None:
        super().__init__(vocab, model, name)
        self.scorer = scorer
        self._encoder: ThreadEncoder | None = None
        self._unreported: tuple[list[int], float] | None = None

    @property
    def encoder(self) -> ThreadEncoder:
        if self._encoder is None:
            raise ArgthreadError(f"{self.name} needs a thread_encoder before it in the pipeline")
        return self._encoder

    def connect(self, encoder: ThreadEncoder) -> None:
        n_cues = encoder.model.attrs.get("n_cues", 0)
        if self.model.attrs.get("label_cues") and not n_cues:
            raise ArgthreadError(f"{self.name} has label_cues, but {encoder.name} gives none")
        if self.model.attrs.get("n_cues", 0) not in (0, n_cues):
            raise ArgthreadError(
                f"{self.name} reads other cues than {encoder.name} gives: `attention` goes with "
                "argthread.PostEncoder.v1, and `verdicts` with argthread.WithVerdicts.v1"
            )
        given, wanted = encoder.model.get_dim("nO") - n_cues, self.model.attrs["input_width"]
        if given != wanted:
            raise ArgthreadError(
                f"{self.name} has input_width {wanted}, but {encoder.name} has width {given}"
            )
        self._encoder = encoder

    def encodings(self, docs: Iterable[Doc]) -> list[Encoding]:
        encodings = self.encoder.encodings(list(docs))
        self.require_trained()
        return encodings

    def training_input(self, golds: list[Gold], states: Floats2d) -> Sequence[Any]:
        """What the model reads. Its output is the `scores` of `get_loss`."""
        return (states,)

    def weigh(
        self, loss_of: Callable[[torch.Tensor], torch.Tensor], scores: Floats2d, n_threads: int
    ) -> tuple[float, Floats2d]:
        """A summed loss as its term of eq. 7, and that term's gradient with respect to `scores`."""
        logits = to_tensor(scores).cpu().requires_grad_()
        loss = loss_of(logits) * self.encoder.loss_weights[self.task] / n_threads
        return loss_and_gradient(loss, logits)

    def annotate(self, stored: record.Stored, encoding: Encoding, scores: Any) -> None:
        """Write one Doc's predictions into its sentences."""
        raise NotImplementedError

    def set_annotations(self, docs: Iterable[Doc], scores: list[Any]) -> None:
        docs = list(docs)
        encodings = self.encoder.encodings(docs)
        for doc, encoding, doc_scores in zip(docs, encodings, scores, strict=True):
            stored = record.require(doc)
            self.annotate(stored, encoding, doc_scores)
            stored.scratch.pop(Gold, None)
            record.save_sentences(doc, stored)
        self.encoder.release(docs, self)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize()
        self.mark_trained()

    def learn(
        self, examples: list[Example], states: Floats2d, *, drop: float
    ) -> tuple[float, Floats2d]:
        """This head's term of the joint loss, and its gradient with respect to `states`."""
        if self._unreported is not None:  # frozen in the last step: that gradient is not wanted
            for shim in shims_of(self.model):
                shim.module.zero_grad()
        set_dropout_rate(self.model, drop)
        golds = read_gold(examples)
        scores, backprop = self.model.begin_update(self.training_input(golds, states))
        loss, d_scores = self.get_loss(examples, scores)
        self._unreported = ([id(gold) for gold in golds], loss)
        return loss, backprop(d_scores)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        golds = read_gold(examples)
        if not golds:
            return losses
        if self._unreported is None or self._unreported[0] != [id(gold) for gold in golds]:
            # The encoder is frozen, so it has not taken the joint step.
            self.learn(examples, self.encoder.model.predict([g.layout for g in golds]), drop=drop)
        assert self._unreported is not None
        losses[self.name] += self._unreported[1]
        self._unreported = None
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses
