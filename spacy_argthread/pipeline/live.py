"""Analysing one post of a thread, as a live forum needs when a reply arrives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..doc import record
from ..errors import ThreadError, brief
from ..ml.candidates import EarlierPosts
from ..thread import Post, Sentence, Thread, as_thread
from .encoder import ThreadEncoder
from .inter import InterPostLinker


def analyze_post(nlp: Language, thread: Any, post_id: str | int | None = None) -> Post:
    """The post with that id, or else the last, labelled as `nlp(thread)` would label it.

    `thread` is in any form that `nlp` takes. Only the ancestors that can sway the result are read.
    """
    thread = as_thread(thread)
    key = str(post_id) if post_id is not None else thread.posts[-1].id if thread.posts else ""
    if not any(post.id == key for post in thread.posts):
        raise ThreadError(f"has no post {brief(key)}", thread.source, thread.id)
    stored = record.require(nlp(excerpt(nlp, thread, [key])))
    return stored.thread.posts[stored.positions[key]]


def excerpt(nlp: Language, thread: Thread, ids: Iterable[str]) -> Thread:
    """Those posts, and whichever others can sway what `nlp` says of them."""
    if (reach := _reach(nlp)) is None:
        return thread
    by_id = {post.id: post for post in thread.posts}
    parents: dict[str, str | None] = {}
    for key in ids:
        chain = [by_id[key]]
        while (parent := chain[-1].parent) is not None:
            chain.append(by_id[parent])
        parents.update((post.id, post.parent) for post in (*chain[: reach + 1], chain[-1]))
        if len(chain) > reach + 2:
            # The farthest post in reach hangs from one that is not, so its depth is still past 1.
            parents.setdefault(chain[reach + 1].id, chain[-1].id)

    def kept(s: Sentence) -> Sentence:
        return replace(s, link=None) if s.link and s.link.post not in parents else s

    posts = [
        replace(p, parent=parents[p.id], sentences=p.sentences and list(map(kept, p.sentences)))
        for p in thread.posts
        if p.id in parents
    ]
    return replace(thread, posts=posts)


def _reach(nlp: Language) -> int | None:
    """How many ancestors matter besides the opening post, or None if any post may."""
    parts = [part for _, part in nlp.pipeline]
    encoders = [part for part in parts if isinstance(part, ThreadEncoder)]
    reach = 1
    for linker in (part for part in parts if isinstance(part, InterPostLinker)):
        if not isinstance(linker.candidates, EarlierPosts):
            return None
        reach = max(reach, linker.candidates.n_ancestors)
    for node in (node for encoder in encoders for node in encoder.model.walk()):
        if "order" in node.attrs and node.attrs["order"].whole_thread:
            return None
        reach += node.attrs.get("reach", 0)
    return reach if encoders else None
