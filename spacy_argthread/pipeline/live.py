"""Analysing one post of a thread, as a live forum needs when a reply arrives."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..doc import record
from ..errors import ThreadError, brief
from ..ml.candidates import EarlierPosts
from ..thread import Post, as_thread
from .encoder import ThreadEncoder
from .inter import InterPostLinker


def analyze_post(nlp: Language, thread: Any, post_id: str | int | None = None) -> Post:
    """The post with that id, or else the last, labelled as `nlp(thread)` would label it.

    `thread` is in any form that `nlp` takes. Only the ancestors that can sway the result are read.
    """
    thread = as_thread(thread)
    by_id = {post.id: post for post in thread.posts}
    key = str(post_id) if post_id is not None else thread.posts[-1].id if thread.posts else ""
    if key not in by_id:
        raise ThreadError(f"has no post {brief(key)}", thread.source, thread.id)
    if (reach := _reach(nlp)) is not None:
        chain = [by_id[key]]
        while (parent := chain[-1].parent) is not None:
            chain.append(by_id[parent])
        if len(chain) > reach + 2:
            # The farthest post in reach hangs from one that is not, so its depth is still past 1.
            chain[reach + 1 : -1] = [replace(chain[reach + 1], parent=chain[-1].id)]
        thread = replace(thread, posts=[_unlinked(post) for post in reversed(chain)])
    stored = record.require(nlp(thread))
    return stored.thread.posts[stored.positions[key]]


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


def _unlinked(post: Post) -> Post:
    """An earlier result may point to a post that is left out."""
    sentences = post.sentences and [replace(each, link=None) for each in post.sentences]
    return replace(post, sentences=sentences)
