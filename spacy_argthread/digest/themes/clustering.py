"""Groups a bounded sample of vectors, with nothing left to chance.

Each vector is joined to its nearest neighbours, and average linkage groups the graph's leading
eigenvectors. The result depends much on the number of neighbours and of groups, so several are
tried, and comments end up together if they mostly were.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from .old_encoder import Floats
from .space import Ints, unit

_WALKS = ((7, 6), (14, 3), (28, 2))  # neighbours, and steps of the random walk among them
_COARSENESS = (0.7, 1.0, 1.5)


def cluster(views: Sequence[Floats], n_groups: int, min_size: int) -> Ints:
    """A group number for each row of the views, or -1 for a row of a group that is too small."""
    trials = []
    for vectors in views:
        similarity = vectors @ vectors.T
        for n_neighbours, n_steps in _WALKS:
            neighbours = max(2, min(n_neighbours, len(vectors) * n_neighbours // (14 * n_groups)))
            tree = _tree(_diffuse(similarity, 2 * n_groups, neighbours, n_steps))
            cuts = (max(2, round(share * n_groups)) for share in _COARSENESS)
            trials += [_one_hot(fcluster(tree, cut, "maxclust")) for cut in cuts]
    tree = _tree(unit(np.hstack(trials)))

    def groups(cut: int) -> Ints:
        labels = fcluster(tree, cut, "maxclust")
        is_large = np.bincount(labels) >= min_size
        return np.where(is_large[labels], np.cumsum(is_large)[labels] - 1, -1)

    tried = (groups(cut) for cut in range(n_groups, 2 * n_groups))
    return max(tried, key=lambda labels: min(labels.max() + 1, n_groups))


def _diffuse(similarity: Floats, width: int, n_neighbours: int, n_steps: int) -> Floats:
    n = len(similarity)
    others = similarity - 3 * np.eye(n, dtype=np.float32)
    nearest = np.argsort(-others, axis=1, kind="stable")[:, : min(n_neighbours, n - 1)]
    graph = np.zeros_like(others)
    np.put_along_axis(graph, nearest, np.take_along_axis(others, nearest, 1).clip(1e-3), 1)
    graph += graph.T
    scale = graph.sum(axis=1) ** -0.5
    wanted = [max(0, n - width - 1), n - 1]
    values, vectors = eigh(graph * scale * scale[:, None], subset_by_index=wanted)
    places = vectors * values.clip(0) ** n_steps
    # The walk's resting state is the same everywhere, and tells no two comments apart.
    rest = unit(1 / scale)
    return unit(places - np.outer(rest, rest @ places))


def _tree(vectors: Floats) -> Floats:
    return linkage(squareform((1 - vectors @ vectors.T).clip(0), checks=False), "average")


def _one_hot(labels: Ints) -> Floats:
    return np.eye(labels.max() + 1, dtype=np.float32)[labels]
