"""Dropping posts from a thread: those that a moderator has listed, and those that are refused."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import ArgthreadError
from ..io.sources import Source
from ..thread import Post, Thread
from ..thread.tree import walk
from .receipt import Receipt


class Exclusion:
    """An entry is a post id, which matches in every thread, or `THREAD/POST`."""

    def __init__(self, given: Iterable[str | int] | str | os.PathLike[str]) -> None:
        if isinstance(given, str | os.PathLike):
            given = _read_list(Path(given))
        self._entries = {re.sub(r"^(\d+)\.0$", r"\1", str(entry)) for entry in given}
        self._matched: set[str] = set()

    def unmatched(self) -> list[str]:
        return sorted(self._entries - self._matched)

    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(sorted(self._entries)).encode()).hexdigest()

    def absorb(self, other: Exclusion) -> None:
        """Take over what a copy of this list has matched."""
        self._matched |= other._matched

    def filter(self, threads: Iterable[Thread], receipt: Receipt) -> Iterator[Thread]:
        """What is left of the threads, which the receipt counts."""
        for thread in threads:
            kept, n_excluded = self.apply(thread)
            receipt.excluded += n_excluded
            if kept.posts or not n_excluded:
                receipt.count(kept)
                yield kept

    def apply(self, thread: Thread) -> tuple[Thread, int]:
        """The thread without its listed posts, and how many they were."""
        listed = {
            post.id
            for post in (thread.posts if self._entries else ())
            if self.lists(thread.id, post.id) and post.meta.get("placeholder") is not True
        }
        return without_posts(thread, listed, "excluded"), len(listed)

    def lists(self, thread: str | None, post: str) -> bool:
        names = {post, f"{thread}/{post}", f"t1_{post}", f"t3_{post}", f"<{post}>"}
        if thread is None:  # a post that was refused before its thread was known
            names |= {entry for entry in self._entries if entry.endswith(f"/{post}")}
        self._matched |= (found := names & self._entries)
        return bool(found)


def without_posts(thread: Thread, gone: set[str], mark: str) -> Thread:
    """A post that has replies leaves an empty placeholder with `mark`, so they keep their place."""
    if not gone:
        return thread
    needed = set()
    for position, _ in reversed(walk(thread.parents())):
        post = thread.posts[position]
        if post.id in needed or not (post.id in gone or post.meta.get("placeholder")):
            needed |= {post.id, post.parent}
    posts = [
        _stand_in(post, mark) if post.id in gone else _without_links(post, gone)
        for post in thread.posts
        if post.id in needed
    ]
    meta, opener = dict(thread.meta), thread.posts[0]
    if opener.id in gone and "title" in meta and opener.text.startswith(str(meta["title"])):
        del meta["title"]
    return replace(thread, posts=posts, meta=meta)


def _read_list(path: Path) -> list[str]:
    if not path.is_file():
        raise ArgthreadError(f"{path}: no such file (the list of posts to exclude)")
    lines = (line.strip().strip('"') for line in Source(path, str(path)).lines())
    return [line.replace("\t", "/") for line in lines if line and not line.startswith("#")]


def _stand_in(post: Post, mark: str) -> Post:
    return Post(
        "",
        id=post.id,
        parent=post.parent,
        meta={"placeholder": True, mark: True},
        sentences=None if post.sentences is None else [],
    )


def _without_links(post: Post, gone: set[str]) -> Post:
    sentences = post.sentences and [
        replace(s, link=None) if s.link and s.link.post in gone else s for s in post.sentences
    ]
    return replace(post, sentences=sentences)
