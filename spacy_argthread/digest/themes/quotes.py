"""Chooses the words by which each comment is shown under a theme."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .embedding import Ints
from .encoder import Floats
from .points import Point, Points

_FULL_BYTES = 60  # a shorter quote says little more than the theme's name
_FULLNESS = 0.15
_NAME_WEIGHT = 0.5
_N_VARIED = 8
_N_CANDIDATES = 40
_REPETITION = 0.3


class Quoter:
    def __init__(self, points: Points) -> None:
        self._points = points
        sizes = np.array([len(text.encode(errors="replace")) for text in points.texts])
        # The best length is that of a full sentence; twice or half of it are equally far off.
        self._form = -_FULLNESS * np.abs(np.log2(sizes / _FULL_BYTES / 1.5)).clip(0.6)
        # An opening post touches every theme, and speaks for none.
        self._is_opening = np.isin(points.posts, list(points.opening_posts()))

    def quotes(self, places: Sequence[int], fits: Floats, name: str) -> list[Point]:
        """For each of these posts the point that fits best, the most typical first.

        `fits` are those of each distinct text to the theme. A quote must also suit its `name`.
        """
        points = self._points
        pieces = np.flatnonzero(np.isin(points.owners, places))
        rows, owners = points.rows[pieces], points.owners[pieces]
        order = np.lexsort((rows, -fits[rows], ~points.is_point[pieces], owners))
        best = pieces[order[np.diff(owners[order], prepend=-1) > 0]]
        rows = points.rows[best]
        scores = fits[rows] + self._form[rows] + points.is_point[best]
        scores += _NAME_WEIGHT * (points.vectors[rows] @ points.embed([name])[0])
        scores -= self._is_opening[points.owners[best]]
        order = np.lexsort((rows, -scores))
        top = order[:_N_CANDIDATES]
        order[: len(top)] = top[_varied(points.vectors[rows[top]], scores[top])]
        return [points.pieces[piece] for piece in best[order]]


def _varied(vectors: Floats, scores: Floats) -> Ints:
    """An order in which the first few do not say the same thing: maximal marginal relevance."""
    likeness = vectors @ vectors.T
    likeness[likeness > 0.99] = 1 / _REPETITION
    scores, repeats = scores.copy(), np.zeros(len(scores))
    order: list[int] = []
    for _ in range(min(_N_VARIED, len(scores))):
        order.append(int((scores - _REPETITION * repeats).argmax()))
        scores[order[-1]] = -np.inf
        repeats = np.maximum(repeats, likeness[order[-1]])
    return np.array(list(dict.fromkeys([*order, *range(len(scores))])), np.intp)
