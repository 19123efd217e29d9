"""Analysing one post of a thread, as a live forum needs when a reply arrives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..doc import make_doc, record
from ..errors import ThreadError, brief
from ..ml import listener, word_bilstm
from ..ml.candidates import EarlierPosts
from ..thread import Post, Sentence, Thread, as_thread
from ..thread.subject import opening_post
from ..thread.values import as_id
from .base import ThreadPipe
from .discourse import DiscourseClassifier
from .encoder import ThreadEncoder
from .inter import InterPostLinker


def analyze_post(nlp: Language, thread: Any, post_id: object = None) -> Post:
    """The post with that id, or else the last, labelled as `nlp(thread)` would label it.

    `thread` is in any form that `nlp` takes. Only the ancestors that can sway the result are read.
    """
    thread = as_thread(thread)
    key = as_id(post_id, "id") or (thread.posts[-1].id if thread.posts else "")
    given = next((post for post in thread.posts if post.id == key), None)
    if given is None:
        raise ThreadError(f"has no post {brief(key)}", thread.source, thread.id)
    local = [name for name, part in nlp.pipeline if _reads_one_post(part)]
    stored = record.require(nlp(make_doc(nlp, excerpt(nlp, thread, [key])), disable=local))
    post = stored.thread.posts[stored.positions[key]]
    if local and post.sentences and len(post.sentences) > 1:
        done = [n for n, part in nlp.pipeline if isinstance(part, ThreadPipe) and n not in local]
        bare = given.sentences and [replace(sentence, link=None) for sentence in given.sentences]
        doc = make_doc(nlp, [replace(given, parent=None, sentences=bare)])
        alone = record.require(nlp(doc, disable=done))
        for sentence, read in zip(post.sentences, alone.sentences, strict=True):
            sentence.relation = read.relation
    return post


def _reads_one_post(part: object) -> bool:
    """Such a component is spared the ancestors."""
    return isinstance(part, DiscourseClassifier) and part.model.layers[0].name == word_bilstm.NAME


def excerpt(nlp: Language, thread: Thread, ids: Iterable[str]) -> Thread:
    """Those posts, and whichever others can sway what `nlp` says of them."""
    if (reach := _reach(nlp)) is None:
        return thread
    by_id: dict[str | None, Post] = {post.id: post for post in thread.posts}
    parents: dict[str, str | None] = {}
    stand_ins: dict[str, Post] = {}
    for key in ids:
        chain = [by_id[key]]
        # Posts that were appended to a Thread are unchecked, until the excerpt is built.
        while (parent := chain[-1].parent) in by_id and len(chain) <= len(by_id):
            chain.append(by_id[parent])
        parents.update((post.id, post.parent) for post in (*chain[: reach + 1], chain[-1]))
        if len(chain) > reach + 2:
            # The farthest post in reach hangs from an empty one, so its depth is still past 1.
            above = chain[reach + 1].id
            stand_ins[above] = Post("", id=above, parent=chain[-1].id, sentences=[])

    def kept(s: Sentence) -> Sentence:
        return replace(s, link=None) if s.link and s.link.post not in parents else s

    posts = [
        replace(p, parent=parents[p.id], sentences=p.sentences and list(map(kept, p.sentences)))
        if p.id in parents
        else stand_ins[p.id]
        for p in thread.posts
        if p.id in parents or p.id in stand_ins
    ]
    if thread.proposal is None:
        return replace(thread, posts=posts)
    # Which posts answer the proposal follows from the thread's shape, which must not be lost.
    if not (opener := opening_post(thread)):
        return replace(thread, posts=posts, meta=thread.meta | {"has_opening_post": False})
    if len(posts) == 1:
        reply = next(post for post in thread.posts if post.parent == opener.id)
        posts.append(Post("", id=reply.id, parent=opener.id, sentences=[]))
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
        is_whole = "order" in node.attrs and node.attrs["order"].whole_thread
        if is_whole or node.name == listener.NAME:  # whose transformer may read across posts
            return None
        reach += node.attrs.get("reach", 0)
    return reach if encoders else None
