"""The position rule, which learns nothing."""

from __future__ import annotations

from typing import Any

import numpy as np

from spacy_argthread.doc import to_thread
from spacy_argthread.ml.layout import Ints, Layout
from spacy_argthread.pipeline.gold import CLAIM, NONE, PREMISE
from spacy_argthread.thread import Thread

from .inputs import unlabelled_docs
from .links import set_labels
from .settings import Settings

MIN_CHARS = 30


def position_rule(
    train: list[Thread], test: list[Thread], settings: Settings, seed: int
) -> tuple[list[Thread], dict[str, Any]]:
    """A paragraph's first long sentence is a claim that answers the parent post's first sentence.
    Its other long sentences are premises of that claim."""
    docs = unlabelled_docs(test, settings.resolved()["lang"])
    return [set_labels(to_thread(doc), *_label(Layout(doc))) for doc in docs], {}


def _label(layout: Layout) -> tuple[Ints, Ints]:
    roles, targets = np.full(len(layout), NONE), np.arange(len(layout))
    own = np.flatnonzero(layout.is_own).tolist()
    openings = {layout.post[i]: i for i in reversed(own)}
    claims: dict[int, int] = {}
    for i in own:
        if len(layout.texts[i]) < MIN_CHARS:
            continue
        claim = claims.setdefault(layout.paragraph[i], i)
        if claim == i:
            roles[i], targets[i] = CLAIM, openings.get(layout.parent[layout.post[i]], i)
        else:
            roles[i], targets[i] = PREMISE, claim
    return roles, targets
