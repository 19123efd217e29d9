"""Negative log-likelihoods, summed. Whatever has no gold label adds no loss and no gradient."""

from __future__ import annotations

from math import inf

from torch import Tensor
from torch.nn.functional import cross_entropy

from .pointer import log_softmax_by_source

UNKNOWN = -1


def class_loss(logits: Tensor, gold: Tensor) -> Tensor:
    """Eq. 6. logits: (n, n_classes); gold: (n,), a class or UNKNOWN, or else
    (n, n_classes), a weight for each class, all 0 where it is unknown."""
    if gold.is_floating_point():
        return -(logits.log_softmax(dim=1) * gold).sum()
    return cross_entropy(logits, gold, ignore_index=UNKNOWN, reduction="sum")


def pointer_loss(logits: Tensor, sources: Tensor, is_gold: Tensor) -> Tensor:
    """Eq. 3 and 5. All (n_pairs,); `is_gold` may be a teacher's probabilities.

    A source with no gold pair is masked.
    """
    return -(log_softmax_by_source(logits, sources) * is_gold).sum()


def set_loss(logits: Tensor, allowed: Tensor, weights: Tensor) -> Tensor:
    """logits, allowed: (n, n_classes); weights: (n,). The gold class is one of those allowed."""
    losses = logits.logsumexp(dim=1) - logits.masked_fill(~allowed, -inf).logsumexp(dim=1)
    return losses @ weights
