"""A reference Doc's discourse relations, as training arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import ThreadError
from ..ml.layout import Bools, Floats, Ints
from ..ml.relations import adjacent_pairs
from ..thread.scoring import states_no_relation
from ..thread.senses import RELATION_LABELS, unknown_label
from .gold import Gold

NO_RELATION = "none"
Class = tuple[str, str | None]  # label and sense


@dataclass(frozen=True)
class GoldRelations:
    """The adjacent pairs whose relation is known, and each one's class.

    A pair that teachers or voters disagree on comes once for each class, with its share as weight.
    """

    pairs: Ints
    classes: list[Class]
    weights: Floats
    gold: Gold

    def matches(self, outputs: Sequence[Class]) -> Bools:
        """(n_pairs, n_outputs). A label with no sense matches all senses under it, and an output
        with no sense matches any."""
        rows = {}
        for label, sense in set(self.classes):
            rows[label, sense] = [
                label == own and (sense == own_sense or None in (sense, own_sense))
                for own, own_sense in outputs
            ]
            if not any(rows[label, sense]):
                known = ", ".join(own_sense or own for own, own_sense in outputs)
                raise _refusal(self.gold, f"unknown relation {sense or label!r}: it knows {known}")
        return np.array([rows[each] for each in self.classes], bool).reshape(-1, len(outputs))


def relations_of(gold: Gold) -> GoldRelations:
    if GoldRelations not in gold.prepared:
        gold.prepared[GoldRelations] = _read(gold)
    return gold.prepared[GoldRelations]


def set_shares(gold: Gold, shares: Mapping[int, Mapping[Class, float]]) -> None:
    """Teach these shares of the classes, by the number of each pair's later sentence."""
    rows = [
        (pair, each, share)
        for pair in gold.layout.memo(adjacent_pairs).tolist()
        for each, share in shares.get(pair[1], {}).items()
    ]
    pairs = np.array([pair for pair, _, _ in rows], dtype=np.int64).reshape(-1, 2)
    weights = np.array([share for _, _, share in rows], dtype=np.float32)
    gold.prepared[GoldRelations] = GoldRelations(pairs, [c for _, c, _ in rows], weights, gold)


def _read(gold: Gold) -> GoldRelations:
    sentences = [s for post in gold.thread.posts for s in post.sentences or ()]
    pairs = gold.layout.memo(adjacent_pairs)
    known, classes = [], []
    for i, number in enumerate(pairs[:, 1].tolist() if "relation" in gold.taught else ()):
        relation = sentences[number].relation
        if relation and relation.label not in RELATION_LABELS:
            raise _refusal(gold, unknown_label(relation.label))
        above = (relation.sense or "").split(".")[0] if relation else ""
        if relation and above in RELATION_LABELS and above != relation.label:
            raise _refusal(gold, f"the sense {relation.sense} is not under {relation.label}")
        if relation or states_no_relation(gold.thread):
            known.append(i)
            classes.append((relation.label, relation.sense) if relation else (NO_RELATION, None))
    return GoldRelations(pairs[known], classes, np.ones(len(known), dtype=np.float32), gold)


def _refusal(gold: Gold, reason: str) -> ThreadError:
    return ThreadError(reason, gold.thread.source, gold.thread.id)
