"""Threads as plain data. Nothing in this package imports spaCy or torch."""

from .codec import as_thread
from .schema import (
    FORMAT_VERSION,
    LINK_LABELS,
    MAX_POST_CHARS,
    MAX_THREAD_CHARS,
    MAX_THREAD_POSTS,
    ROLES,
    Link,
    Post,
    Relation,
    Sentence,
    Thread,
)

__all__ = [
    "FORMAT_VERSION",
    "LINK_LABELS",
    "MAX_POST_CHARS",
    "MAX_THREAD_CHARS",
    "MAX_THREAD_POSTS",
    "ROLES",
    "Link",
    "Post",
    "Relation",
    "Sentence",
    "Thread",
    "as_thread",
]
