"""Keeping the text that is scored out of training: several corpora share their sources."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy_argthread.thread import Post, Thread, tree

_RUN_WORDS = 10
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w+")


class HeldOut:
    """The runs of ten words in some threads."""

    def __init__(self, threads: Iterable[Thread]) -> None:
        self._runs = {run for thread in threads for post in thread.posts for run in _runs(post)}

    def remove_from(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """Drop each post that has one of those runs, and the replies under it."""
        for thread in threads:
            parents, dropped = thread.parents(), set()
            for i, _ in tree.walk(parents):
                if parents[i] in dropped or not self._runs.isdisjoint(_runs(thread.posts[i])):
                    dropped.add(i)
            if not dropped:
                yield thread
            elif posts := [post for i, post in enumerate(thread.posts) if i not in dropped]:
                yield replace(thread, posts=posts)


def _runs(post: Post) -> Iterator[int]:
    words = _WORD.findall(post.text.lower())
    return map(hash, zip(*(words[i:] for i in range(_RUN_WORDS)), strict=False))
