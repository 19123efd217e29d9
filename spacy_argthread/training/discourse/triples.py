"""Coherent and incoherent triples of sentences."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from ...ml.layout import Ints, ints

NEGATIVES = ("topic", "order")
_WRONG_ORDERS = ints(list(permutations(range(3)))[1:])


def draw_triples(
    middles: Ints, negatives: str, n_sentences: int, random: np.random.Generator
) -> Ints:
    """(2 * n, 3): the triples around `middles` (eq. 2), then a negative for each.

    An order negative is another permutation (eq. 3). A topic negative has any other sentence of
    the corpus in the middle (eq. 4).
    """
    coherent = middles[:, None] + np.arange(-1, 2)
    if negatives == "order":
        broken = np.take_along_axis(coherent, random.choice(_WRONG_ORDERS, len(middles)), axis=1)
    else:
        broken = coherent.copy()
        broken[:, 1] = (middles + random.integers(1, n_sentences, len(middles))) % n_sentences
    return np.concatenate([coherent, broken])
