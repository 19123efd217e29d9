"""A reference Doc as training arrays.

The components learn from the reference's own posts, sentences and tokens. So neither a corpus
reader that loses the posts nor a splitter left out of `annotating_components` can mislead them.
"""

from __future__ import annotations

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..doc import record
from ..errors import ArgthreadError
from ..ml.layout import Layout, ints
from ..nn.losses import UNKNOWN
from ..thread import LINK_LABELS, ROLES

CLAIM, PREMISE, NONE = (ROLES.index(role) for role in ("claim", "premise", "none"))


class Gold:
    """For each sentence: its `role`, its link's `label`, and its `intra` and `inter` targets.

    A sentence that surely has no link of a kind is its own target. All else is UNKNOWN.
    """

    def __init__(self, reference: Doc) -> None:
        stored = record.find(reference)
        if stored is None:
            raise ArgthreadError(
                "a training example's reference holds no thread. Read the corpus with "
                "argthread.ThreadCorpus.v1, or build references with make_labelled_doc"
            )
        self.record = stored.record
        self.layout = layout = Layout(reference)
        sentences, itself = stored.sentences, np.arange(len(layout))
        role = ints([_index(ROLES, s.role) for s in sentences])
        self.label = ints([_index(LINK_LABELS, s.link and s.link.label) for s in sentences])
        target = ints([stored.target(s) if s.link else UNKNOWN for s in sentences])
        within = (target != UNKNOWN) & (layout.post[target] == layout.post)
        between = (target != UNKNOWN) & ~within

        # A premise with no link has one that nobody marked. A claim with no link answers nothing
        # only if that is stated, or if the thread's other claims have reply links.
        stated = np.array([s.no_link for s in sentences], dtype=bool) | between.any()
        no_intra = (role == CLAIM) | (role == NONE) | between
        no_inter = (role == PREMISE) | (role == NONE) | within | ((role == CLAIM) & stated)
        intra = np.where(within, target, np.where(no_intra, itself, UNKNOWN))
        inter = np.where(between, target, np.where(no_inter, itself, UNKNOWN))
        self.role, self.intra, self.inter = (
            np.where(layout.is_own, labels, UNKNOWN) for labels in (role, intra, inter)
        )


_known: WeakKeyDictionary[Doc, Gold] = WeakKeyDictionary()


def read_gold(examples: Iterable[Example]) -> list[Gold]:
    """The examples that have any sentence."""
    found = []
    for example in examples:
        gold = _known.get(example.reference)
        if gold is None or gold.record is not example.reference.user_data.get(record.KEY):
            gold = _known[example.reference] = Gold(example.reference)
        if len(gold.layout):
            found.append(gold)
    return found


def _index(names: tuple[str, ...], name: str | None) -> int:
    return UNKNOWN if name is None else names.index(name)
