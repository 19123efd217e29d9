"""Threads as plain data. Nothing in this package imports spaCy or torch."""

from .post import LINK_LABELS, MAX_POST_CHARS, ROLES, SIDES, Link, Post, Relation, Sentence, Verdict
from .schema import FORMAT_VERSION, Thread, as_thread
from .validate import MAX_THREAD_CHARS, MAX_THREAD_POSTS

__all__ = [
    "FORMAT_VERSION",
    "LINK_LABELS",
    "MAX_POST_CHARS",
    "MAX_THREAD_CHARS",
    "MAX_THREAD_POSTS",
    "ROLES",
    "SIDES",
    "Link",
    "Post",
    "Relation",
    "Sentence",
    "Thread",
    "Verdict",
    "as_thread",
]
