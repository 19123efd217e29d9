"""Scores points against themes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from .codebook import Code
from .embedding import unit
from .encoder import Floats
from .points import Points

_NAME_WEIGHT = 0.4
_SHARPNESS = 10.0
_MIN_FIT = 0.05
_MIN_FURTHER_FIT = 0.35


class Guess(NamedTuple):
    """`themes` and `doubt` go by post. `fits` are those of each distinct text to each theme."""

    themes: list[list[int]]
    doubt: Floats
    fits: Floats


def prototype(points: Points, code: Code) -> Floats:
    [stated] = points.embed([code.text])
    if code.seeds:
        stated = _NAME_WEIGHT * stated + unit(points.embed(code.seeds).sum(axis=0))
    return unit(stated + points.embed(code.examples).sum(axis=0))


def classify(
    points: Points, themes: Sequence[Sequence[Code]], known: Mapping[int, list[int]]
) -> Guess:
    n_posts = len(points.posts)
    if not themes or not n_posts:
        fits = np.zeros((len(points.texts), len(themes)), np.float32)
        return Guess([[] for _ in points.posts], np.zeros(n_posts, np.float32), fits)
    counts = np.ones(len(themes))
    columns = []
    for number, codes in enumerate(themes):
        members = [place for place, own in known.items() if own[:1] == [number]]
        counts[number] += len(members)
        taught = 0.3 * points.post_vectors[members].sum(axis=0)
        centres = unit(np.stack([prototype(points, code) for code in codes]) + taught)
        columns.append((points.vectors @ centres.T).max(axis=1))
    fits = np.stack(columns, axis=1)
    chances = softmax(_SHARPNESS * fits + 0.5 * np.log(counts), axis=1)
    assigned, doubt = [], np.zeros(n_posts, np.float32)
    for place in range(n_posts):
        pieces = points.pieces_of(place)
        pieces = pieces[points.is_point[pieces]]
        rows = points.rows[pieces]
        if not len(rows) or fits[rows].max() < _MIN_FIT:
            assigned.append([])
            continue
        total = points.weights[pieces] @ chances[rows] / points.weights[pieces].sum()
        nearest = chances[rows].argmax(axis=1)
        further = nearest[fits[rows, nearest] >= _MIN_FURTHER_FIT].tolist()
        assigned.append(list(dict.fromkeys([int(total.argmax()), *further])))
        doubt[place] = 1 - total.max()
    return Guess(assigned, doubt, fits)
