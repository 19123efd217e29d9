"""One link for each sentence, as an array of targets. A sentence with no link is its own target."""

from __future__ import annotations

import numpy as np

from spacy_argthread.ml.layout import Bools, Ints, Layout
from spacy_argthread.nn.decode import best_forest
from spacy_argthread.nn.losses import UNKNOWN
from spacy_argthread.pipeline.gold import CLAIM, NONE, PREMISE, Gold
from spacy_argthread.thread import ROLES, Link, Thread


def gold_targets(gold: Gold) -> Ints:
    """Both kinds of link in one array. It is UNKNOWN unless there is a link, or surely none."""
    itself = np.arange(len(gold.layout))
    has_inter = (gold.inter != UNKNOWN) & (gold.inter != itself)
    return np.where(has_inter | (gold.intra == itself), gold.inter, gold.intra)


def obey_constraints(layout: Layout, roles: Ints, targets: Ints, confidence: np.ndarray) -> Ints:
    """Turn each link that the scheme forbids into no link.

    A premise may point to a claim or premise of its post, and a claim to a sentence of the parent
    post. A cycle loses its least confident link. A target may be UNKNOWN, for none in the thread.
    """
    itself = np.arange(len(layout))
    targets = np.where(targets == UNKNOWN, itself, targets)
    reached = layout.post[targets]
    intra: Bools = (roles == PREMISE) & (reached == layout.post) & (roles[targets] != NONE)
    inter: Bools = (roles == CLAIM) & (reached == layout.parent[layout.post])
    sources = np.flatnonzero((intra | inter) & layout.is_own & layout.is_own[targets]).tolist()
    kept = best_forest((i, int(targets[i]), float(confidence[i])) for i in sources)
    itself[list(kept)] = list(kept.values())
    return itself


def set_labels(thread: Thread, roles: Ints, targets: Ints) -> Thread:
    """Write roles and links into the thread's sentences."""
    places = [(p.id, i, s) for p in thread.posts for i, s in enumerate(p.sentences or ())]
    for source, (_, _, sentence) in enumerate(places):
        sentence.role, sentence.no_link = ROLES[roles[source]], bool(targets[source] == source)
        sentence.link = None if sentence.no_link else Link(*places[targets[source]][:2])
    return thread
