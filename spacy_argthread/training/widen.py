"""The corpus's short chains as the wide trees that real threads are, to check that scores hold."""

from __future__ import annotations

import random

from ..thread import Post, Thread
from .folds import group_of

N_UNRELATED = 60


def widen(chains: list[Thread], unrelated: list[str]) -> list[Thread]:
    """Merge each opening post's chains, and add replies with `unrelated` texts anywhere in them."""
    rng = random.Random(0)
    trees: dict[str, tuple[Thread, dict[str, Post]]] = {}
    for chain in chains:
        _, posts = trees.setdefault(group_of(chain), (chain, {}))
        for post in chain.posts:
            posts.setdefault(post.id, post)
    wide = []
    for group, (first, by_id) in trees.items():
        merged = list(by_id.values())
        for i, text in enumerate(rng.sample(unrelated, N_UNRELATED)):
            reply = Post(text, id=f"unrelated-{i}", parent=rng.choice(merged).id, author=f"u{i}")
            merged.insert(rng.randint(1, len(merged)), reply)
        wide.append(Thread(merged, id=group, meta=first.meta))
    return wide
