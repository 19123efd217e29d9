"""Which sentences a sentence may point to. Every source also has itself, for "no link"."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from spacy.util import registry

from ..lang import LANGUAGES
from .layout import Bools, Ints, Layout, spread

# Takes a layout and source sentences; returns the pairs' sources and targets.
Candidates = Callable[[Layout, Ints], tuple[Ints, Ints]]

_CONTRAST = re.compile(
    "|".join(lang.contrast for lang in LANGUAGES.values() if lang.contrast), re.IGNORECASE
)


@registry.misc("argthread.within_post.v1")
def build_within_post(window: int | None = None, contrasts: bool = True) -> Candidates:
    return WithinPost(window, contrasts)


@registry.misc("argthread.earlier_posts.v1")
def build_earlier_posts(
    n_ancestors: int = 1, opening_post: bool = False, max_sentences: int | None = None
) -> Candidates:
    return EarlierPosts(n_ancestors, opening_post, max_sentences)


@dataclass(frozen=True)
class WithinPost:
    """The post's other sentences: those at most `window` away, and its first.

    Without `contrasts`, a sentence that opens with "But" is no reason for the one before it.
    """

    window: int | None
    contrasts: bool = True

    def __call__(self, layout: Layout, sources: Ints) -> tuple[Ints, Ints]:
        first, end = layout.firsts[layout.post[sources]], layout.firsts[layout.post[sources] + 1]
        reach = len(layout) if self.window is None else self.window
        start = np.maximum(first, sources - reach)
        ranges = [
            (sources, first, np.minimum(first + 1, start)),
            (sources, start, np.minimum(end, sources + reach + 1)),
        ]
        sources, targets = _pairs(layout, sources, ranges)
        if self.contrasts:
            return sources, targets
        keep = ~(layout.memo(opens_contrast)[sources] & (targets == sources - 1))
        return sources[keep], targets[keep]


def opens_contrast(layout: Layout) -> Bools:
    return np.array([bool(_CONTRAST.match(text)) for text in layout.texts], dtype=bool)


@dataclass(frozen=True)
class EarlierPosts:
    """The first `max_sentences` of the nearest `n_ancestors` posts, and of the opening post."""

    n_ancestors: int
    opening_post: bool
    max_sentences: int | None

    def __call__(self, layout: Layout, sources: Ints) -> tuple[Ints, Ints]:
        own = layout.post[sources]
        reached, post = [], own
        for hops in range(1, self.n_ancestors + 1):
            post = layout.parent[post]  # past the top, the depth test drops it
            reached.append((layout.depth[own] >= hops, post))
        if self.opening_post:
            reached.append((layout.depth[own] > self.n_ancestors, layout.root[own]))
        ranges = []
        for exists, post in reached:
            start, end = layout.firsts[post[exists]], layout.firsts[post[exists] + 1]
            limit = len(layout) if self.max_sentences is None else self.max_sentences
            ranges.append((sources[exists], start, np.minimum(end, start + limit)))
        return _pairs(layout, sources, ranges)


def _pairs(layout: Layout, loops: Ints, ranges: list[tuple[Ints, Ints, Ints]]) -> tuple[Ints, Ints]:
    """Quotes and code are never targets: they are not their post's own words."""
    all_sources, all_targets = [loops], [loops]
    for sources, starts, ends in ranges:
        owner, targets = spread(starts, ends)
        keep = layout.is_own[targets] & (targets != sources[owner])
        all_sources.append(sources[owner[keep]])
        all_targets.append(targets[keep])
    return np.concatenate(all_sources), np.concatenate(all_targets)
