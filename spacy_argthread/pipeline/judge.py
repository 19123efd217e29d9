"""`verdict_classifier`: is a post for or against what it answers?"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from thinc.types import Floats2d

from .. import ml  # noqa: F401  (registers the architectures)
from ..doc import record
from ..errors import ArgthreadError
from ..ml.judge_pairs import Pair, find_pairs
from ..ml.layout import Floats
from ..ml.shim import loss_and_gradient, to_tensor
from ..thread import SIDES, Post, Thread, Verdict
from ..thread.verdicts import is_mixed, settle_links, verdict
from .base import ThreadPipe
from .decoding import check_temperature
from .head import DECIMALS
from .scorers import Scorer

_SMOOTHING = 0.02

Judged = list[tuple[Post, Pair, Floats]]  # with the model's logits


@Language.factory(
    "verdict_classifier",
    requires=["doc._.thread"],
    default_config={
        "model": {"@architectures": "argthread.NgramJudge.v1"},
        "temperature": 1.0,
        "proposal_bias": [0.0, 0.0, 0.0],
        "proposal_threshold": 0.0,
        "link_weight": 0.0,
        "reply_threshold": 0.0,
        "sure_threshold": 1.0,
        "scorer": {"@scorers": "argthread.verdict_scorer.v1"},
    },
    default_score_weights={"verdict_macro_f": 1.0, "verdict_acc": None, "verdict_reversed": None},
)
def make_verdict_classifier(
    nlp: Language,
    name: str,
    model: Model,
    temperature: float,
    proposal_bias: list[float],
    proposal_threshold: float,
    link_weight: float,
    reply_threshold: float,
    sure_threshold: float = 1.0,
    scorer: Scorer | None = None,
) -> VerdictClassifier:
    rule = Calibration(
        temperature, proposal_bias, proposal_threshold, link_weight, reply_threshold, sure_threshold
    )
    return VerdictClassifier(nlp.vocab, model, name, calibration=rule, scorer=scorer)


@dataclass(frozen=True)
class Calibration:
    """From logits to a verdict. A side that is less probable than its threshold is not given.

    On a proposal, `proposal_bias` is added to the logits. On a parent, the side that most of the
    reply's links take gains `link_weight`, as does `neither` if they are evenly split, unless the
    model alone gives a side `sure_threshold`. The sums are divided by `temperature`.
    """

    temperature: float
    proposal_bias: Sequence[float]
    proposal_threshold: float
    link_weight: float
    reply_threshold: float
    sure_threshold: float = 1.0

    def __post_init__(self) -> None:
        check_temperature(self.temperature)
        if len(self.proposal_bias) != len(SIDES):
            raise ArgthreadError(f"proposal_bias needs a number for each of {', '.join(SIDES)}")
        for name in ("proposal_threshold", "reply_threshold", "sure_threshold"):
            if not 0 <= getattr(self, name) <= 1:
                raise ArgthreadError(f"{name} must be from 0 to 1, not {getattr(self, name)}")

    def on_proposal(self, logits: Floats) -> Verdict:
        return self._decide(logits + np.array(self.proposal_bias), self.proposal_threshold)

    def on_parent(self, logits: Floats, by_links: str | None) -> Verdict:
        alone = self._decide(logits, self.sure_threshold)
        if alone.side != "neither" and self.sure_threshold < 1:
            return alone
        votes = np.array([side == by_links for side in SIDES])
        return self._decide(logits + self.link_weight * votes, self.reply_threshold)

    def _decide(self, logits: Any, threshold: float) -> Verdict:
        odds = np.exp((logits - logits.max()) / self.temperature)
        shares = dict(zip(SIDES, (odds / odds.sum()).tolist(), strict=True))
        side = max(shares, key=shares.__getitem__)
        side = side if shares[side] >= threshold else "neither"
        lean = shares["for"] - shares["against"]
        return Verdict(side, round(shares[side], DECIMALS), round(lean, DECIMALS))


class VerdictClassifier(ThreadPipe):
    """Sets `post.verdict`, and makes a reply's links to its parent agree with it.

    It learns from the gold posts that have a `verdict`.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        calibration: Calibration,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.calibration = calibration
        self.scorer = scorer

    @property
    def labels(self) -> tuple[str, ...]:
        return SIDES

    def predict(self, docs: Iterable[Doc]) -> Judged:
        threads = (record.require(doc).thread for doc in docs)
        return self._read([found for thread in threads for found in find_pairs(thread)])

    def set_annotations(self, docs: Iterable[Doc], scores: Judged) -> None:
        for post, pair, logits in scores:
            if pair.is_reply:
                by_links = verdict(post) if verdict(post) != "neither" or is_mixed(post) else None
                post.verdict = self.calibration.on_parent(logits, by_links)
                settle_links(post, post.verdict.side)
            else:
                post.verdict = self.calibration.on_proposal(logits)

    def judge_proposal(self, threads: Iterable[Thread]) -> None:
        """In threads that have their sentences, set the verdicts on the proposal and no others."""
        pairs = (found for thread in threads for found in find_pairs(thread))
        self.set_annotations((), self._read([found for found in pairs if not found[1].is_reply]))

    def _read(self, found: Sequence[tuple[Post, Pair]]) -> Judged:
        self.require_trained()
        if not (distinct := list(dict.fromkeys(pair for _, pair in found))):
            return []
        rows = self.model.ops.to_numpy(self.model.predict(distinct))
        logits = dict(zip(distinct, rows, strict=True))
        return [(post, pair, logits[pair]) for post, pair in found]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "VerdictClassifier.initialize")
        self.model.initialize(X=[pair for pair, _ in _gold(get_examples())])
        self.mark_trained()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "VerdictClassifier.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        if gold := _gold(examples):
            scores, backprop = self.model.begin_update([pair for pair, _ in gold])
            loss, d_scores = self.get_loss(examples, scores)
            backprop(d_scores)
            losses[self.name] += loss
            if sgd not in (None, False):
                self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Any]:
        sides = torch.tensor([side for _, side in _gold(examples)])
        logits = to_tensor(scores).cpu().requires_grad_()
        loss = torch.nn.functional.cross_entropy(logits, sides, label_smoothing=_SMOOTHING)
        return loss_and_gradient(loss, logits)


def _gold(examples: Iterable[Example]) -> list[tuple[Pair, int]]:
    # With no corpus, spaCy initializes on one example that is no thread.
    threads = (stored.thread for eg in examples if (stored := record.find(eg.reference)))
    return [
        (pair, SIDES.index(post.verdict.side))
        for thread in threads
        for post, pair in find_pairs(thread)
        if post.verdict
    ]
