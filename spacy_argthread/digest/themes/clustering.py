"""Groups a bounded sample of vectors, with nothing left to chance.

Each vector is moved towards its nearest neighbours a few times, which closes up the groups, and
average linkage then joins them while they are still alike. So groups have their natural sizes: a
concern that half the people raise is one group, and not five that mean the same.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from .embedding import Ints, neighbours, unit
from .encoder import Floats

_WALKS = ((4, 3), (8, 2), (14, 1))  # neighbours, and steps towards them; their results are averaged
MAX_DISTANCE = 0.82
_SAME_MEANING = 0.48  # the cosine of two groups' centres
_TYPICAL, _LEAST_CORE = 0.3, 0.3  # a cosine with the rest of the core, and a share of the group
_CORE_ROUNDS = 3
_MIN_SHARE = 0.01
_MAX_GROUPS = 25


def cluster(
    vectors: Floats,
    n_groups: int | None,
    max_distance: float = MAX_DISTANCE,
    by_words: bool = False,
) -> list[Ints]:
    """The rows of each group, the largest first. Rows of groups that are too small are in none.

    There are fewer than `n_groups` only if there are fewer different vectors.
    """
    if len(vectors) < 2:
        return [np.arange(len(vectors))]
    centred = unit(vectors - vectors.mean(axis=0)) if by_words else _without_subject(vectors)
    places = np.hstack([_walk(centred, *walk) for walk in _WALKS]) / len(_WALKS) ** 0.5
    distances = (1 - places @ places.T).clip(0)
    distances[vectors @ vectors.T > 0.999] = 0
    tree = linkage(squareform(distances, checks=False), "average")
    min_size = max(2 + (len(vectors) >= 50), round(_MIN_SHARE * len(vectors)))
    if n_groups is None:
        groups = _groups(fcluster(tree, max_distance, "distance"), min_size)
        groups = _without_twins(groups, vectors)
        if len(groups) > 1:
            return groups[:_MAX_GROUPS]
        n_groups = 2
    # The cut goes down the tree until it gives enough groups of a fair size, or else of any size.
    heights = [np.inf, *np.unique(tree[:, 2])[::-1][: 4 * n_groups]]
    for size in (min_size, 1):
        for height in heights:
            if len(groups := _groups(fcluster(tree, height, "distance"), size)) >= n_groups:
                return groups[:n_groups]
    return groups


def cores(vectors: Floats, groups: list[Ints]) -> list[Ints]:
    """The typical rows of each group. Strays join some group, but should not define its theme."""
    vectors, found = _without_subject(vectors), []
    for rows in groups:
        is_core, n_least = np.ones(len(rows), bool), max(2, round(_LEAST_CORE * len(rows)))
        for _ in range(_CORE_ROUNDS):
            fits = _fits(vectors[rows], is_core)
            is_core = fits >= min(_TYPICAL, np.sort(fits)[-n_least:][0])
        found.append(rows[is_core])
    return sorted(found, key=len, reverse=True)


def cohesion(vectors: Floats, groups: list[Ints]) -> list[float]:
    """How alike each group's rows are, beyond what all rows share."""
    vectors = _without_subject(vectors)
    return [mean_fit(vectors[rows]) for rows in groups]


def mean_fit(vectors: Floats) -> float:
    """The mean of each one's cosine with all the others."""
    return float(_fits(vectors, np.ones(len(vectors), bool)).mean())


def _fits(vectors: Floats, is_core: NDArray[np.bool_]) -> Floats:
    """Each one's cosine with the core. None is evidence for itself."""
    return (vectors * unit(is_core @ vectors - vectors * is_core[:, None])).sum(axis=1)


def _without_subject(vectors: Floats) -> Floats:
    """Takes away the mean's direction. To subtract the mean itself would make all the points that
    are off the main subject alike, and they would form one false theme."""
    subject = unit(vectors.mean(axis=0))
    return unit(vectors - np.outer(vectors @ subject, subject))


def _walk(vectors: Floats, n_neighbours: int, n_steps: int) -> Floats:
    n_neighbours = max(1, min(n_neighbours, len(vectors) * n_neighbours // 100))
    graph = neighbours(vectors, vectors, n_neighbours)
    for _ in range(n_steps):
        vectors = unit(vectors + 2 * graph @ vectors)
    return vectors


def _without_twins(groups: list[Ints], vectors: Floats) -> list[Ints]:
    """Joins the groups that are one concern in two wordings, each with neighbours of its own."""
    while len(groups) > 2:
        centres = unit(np.stack([vectors[rows].sum(axis=0) for rows in groups]))
        likeness = np.triu(centres @ centres.T, 1)
        if likeness.max() < _SAME_MEANING:
            break
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        groups[first] = np.union1d(groups[first], groups.pop(second))
    return sorted(groups, key=len, reverse=True)


def _groups(labels: Ints, min_size: int) -> list[Ints]:
    sizes = np.bincount(labels)
    order = np.argsort(-sizes, kind="stable")
    return [np.flatnonzero(labels == label) for label in order if sizes[label] >= min_size]
