"""The components' scorers, as spaCy's registry wants them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..doc import record
from ..thread import scoring

Scorer = Callable[..., dict[str, Any]]  # takes examples, and spaCy's keyword arguments


def _score(
    score_threads: Callable[[scoring.ThreadPairs], scoring.Scores],
    examples: Iterable[Example],
    **_: Any,
) -> dict[str, Any]:
    return score_threads(
        (record.require(eg.reference).thread, record.require(eg.predicted).thread)
        for eg in examples
        if record.KEY in eg.reference.user_data
    )


@registry.scorers("argthread.role_scorer.v1")
def make_role_scorer() -> Scorer:
    return partial(_score, scoring.score_roles)


@registry.scorers("argthread.intra_scorer.v1")
def make_intra_scorer() -> Scorer:
    return partial(_score, scoring.score_intra)


@registry.scorers("argthread.inter_scorer.v1")
def make_inter_scorer() -> Scorer:
    return partial(_score, scoring.score_inter)


@registry.scorers("argthread.verdict_scorer.v1")
def make_verdict_scorer() -> Scorer:
    return partial(_score, scoring.score_verdicts)


@registry.scorers("argthread.relation_scorer.v1")
def make_relation_scorer() -> Scorer:
    return partial(_score, scoring.score_relations)
