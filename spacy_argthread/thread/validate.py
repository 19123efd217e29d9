"""The checks that run whenever a Post or a Thread is built."""

from __future__ import annotations

import warnings
from dataclasses import replace
from datetime import date
from numbers import Integral, Real
from typing import Any

from ..errors import ThreadError, ThreadWarning, brief, locate
from . import tree
from .schema import (
    LINK_LABELS,
    MAX_POST_CHARS,
    MAX_THREAD_CHARS,
    MAX_THREAD_POSTS,
    ROLES,
    Link,
    Post,
    Sentence,
    Thread,
)


def as_id(value: Any, what: str) -> str | None:
    """Ids are strings. Numbers are accepted, and 12.0 is the same id as 12."""
    if value is None or isinstance(value, str):
        return value or None
    if _is_number(value):
        if value != value:  # NaN is how a data frame spells an empty cell
            return None
        return str(int(value)) if value % 1 == 0 else str(value)
    raise ThreadError(f"{what} must be a string or a number, not {describe(value)}")


def describe(value: Any) -> str:
    """Name a wrong value in JSON's terms."""
    if value is None:
        return "null"
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    return brief(value, 40)


def check_post_count(n_posts: int) -> None:
    if n_posts > MAX_THREAD_POSTS:
        raise ThreadError(f"has {n_posts:,} posts; the limit is {MAX_THREAD_POSTS:,} a thread")


def check_post(post: Post) -> None:
    """Check one post's fields, and bring ids and times to their stored form."""
    post.id = as_id(post.id, "id") or ""
    try:
        if not isinstance(post.text, str):
            raise ThreadError(f"text must be a string, not {describe(post.text)}")
        if len(post.text) > MAX_POST_CHARS:
            raise ThreadError(
                f"has {len(post.text):,} characters; the limit is {MAX_POST_CHARS:,} a post"
            )
        post.parent = as_id(post.parent, "parent")
        post.author = as_id(post.author, "author")
        post.time = _as_time(post.time)
        _check_object(post.meta, "meta")
        _check_sentences(post)
    except ThreadError as error:
        error.post = post.id or None
        raise


def check_thread(thread: Thread) -> None:
    """Check what holds between posts. The caller's Post objects are never changed."""
    try:
        thread.id = as_id(thread.id, "id")
        _check_object(thread.meta, "meta")
        _check_object(thread.model or {}, "model")
        if not isinstance(thread.posts, list | tuple) or not all(
            isinstance(post, Post) for post in thread.posts
        ):
            raise ThreadError("posts must be a list of Post objects; for dicts, use from_dict")
        check_post_count(len(thread.posts))
        n_chars = sum(len(post.text) for post in thread.posts)
        if n_chars > MAX_THREAD_CHARS:
            raise ThreadError(
                f"has {n_chars:,} characters; the limit is {MAX_THREAD_CHARS:,} a thread"
            )
        thread.posts = _with_ids(thread.posts)
        _lift_orphans(thread)
        _check_cycles(thread)
        _check_links(thread)
    except ThreadError as error:
        error.source = thread.source
        error.thread = thread.id if isinstance(thread.id, str) else None
        raise


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_index(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def _check_object(value: Any, what: str) -> None:
    if not isinstance(value, dict):
        raise ThreadError(f"{what} must be an object, not {describe(value)}")


def _as_time(time: Any) -> str | float | None:
    if time is None or time != time:
        return None
    if isinstance(time, date):
        return time.isoformat()
    if isinstance(time, str):
        return time
    if _is_number(time):
        return int(time) if _is_index(time) else float(time)
    raise ThreadError(f"time must be an ISO 8601 string or a number, not {describe(time)}")


def _check_sentences(post: Post) -> None:
    if post.sentences is None:
        return
    if not isinstance(post.sentences, list) or not all(
        isinstance(sentence, Sentence) for sentence in post.sentences
    ):
        raise ThreadError("sentences must be a list of Sentence objects")
    previous_end = 0
    for i, sentence in enumerate(post.sentences):
        start, end = sentence.start, sentence.end
        if not (_is_index(start) and _is_index(end)):
            raise ThreadError(f"sentence {i} needs whole numbers as start and end")
        if not 0 <= start < end <= len(post.text):
            raise ThreadError(
                f"sentence {i} runs from {start} to {end}, which is not a stretch of the post's "
                f"{len(post.text):,} characters (offsets count Unicode code points)"
            )
        if start < previous_end:
            raise ThreadError(f"sentence {i} starts before sentence {i - 1} ends")
        previous_end = end
        _check_labels(sentence, f"sentence {i}")


def _check_labels(sentence: Sentence, name: str) -> None:
    _check_choice(sentence.role, ROLES, f"{name}: role")
    _check_score(sentence.score, f"{name}: score")
    if link := sentence.link:
        if not isinstance(link, Link) or not (
            isinstance(link.post, str) and _is_index(link.sentence)
        ):
            raise ThreadError(f"{name}: a link needs a post id and a sentence number")
        _check_choice(link.label, LINK_LABELS, f"{name}: link label")
        _check_score(link.score, f"{name}: link score")
    if relation := sentence.relation:
        if not isinstance(relation.label, str) or not isinstance(relation.sense, str | None):
            raise ThreadError(f"{name}: a relation's label and sense must be strings")
        _check_score(relation.score, f"{name}: relation score")


def _check_choice(value: Any, choices: tuple[str, ...], what: str) -> None:
    if value is not None and value not in choices:
        raise ThreadError(f"{what} must be one of {', '.join(choices)}, not {describe(value)}")


def _check_score(value: Any, what: str) -> None:
    if value is not None and not (_is_number(value) and 0 <= value <= 1):
        raise ThreadError(f"{what} must be a number from 0 to 1, not {describe(value)}")


def _with_ids(posts: list[Post]) -> list[Post]:
    taken: dict[str, int] = {}
    for number, post in enumerate(posts, 1):
        if post.id and taken.setdefault(post.id, number) != number:
            raise ThreadError(
                f"duplicate id: posts number {taken[post.id]} and {number} both have it",
                post=post.id,
            )
    named = []
    for number, post in enumerate(posts, 1):
        if not post.id:
            name = str(number)
            while name in taken:
                name += "_"
            post = replace(post, id=name)
        named.append(post)
    return named


def _lift_orphans(thread: Thread) -> None:
    ids = {post.id for post in thread.posts}
    orphans = [i for i, p in enumerate(thread.posts) if p.parent and p.parent not in ids]
    if not orphans:
        return
    first = thread.posts[orphans[0]]
    message = f"its parent {brief(first.parent)} is missing, so it is kept as a top-level post"
    if len(orphans) > 1:
        message += f" (and {len(orphans) - 1:,} more like it)"
    for i in orphans:
        post = thread.posts[i]
        extra = {**post.extra, "missing_parent": post.parent}
        thread.posts[i] = replace(post, parent=None, extra=extra)
    located = locate(message, source=thread.source, thread=thread.id, post=first.id)
    warnings.warn(located, ThreadWarning, stacklevel=5)


def _check_cycles(thread: Thread) -> None:
    parents = thread.parents()
    unreached = set(range(len(parents))) - {post for post, _ in tree.walk(parents)}
    if not unreached:
        return
    path: dict[int, int] = {}
    post = min(unreached)
    while post not in path:
        path[post] = len(path)
        post = parents[post]
    cycle = [*list(path)[path[post] :], post]
    shown = " -> ".join(brief(thread.posts[i].id, 30) for i in cycle[:6])
    raise ThreadError(
        f"its parents form a cycle: {shown}{' -> ...' if len(cycle) > 6 else ''}",
        post=thread.posts[post].id,
    )


def _check_links(thread: Thread) -> None:
    sizes = {post.id: len(post.sentences or ()) for post in thread.posts}
    for post in thread.posts:
        for i, sentence in enumerate(post.sentences or ()):
            if not (link := sentence.link):
                continue
            if link.post not in sizes:
                problem = f"post {brief(link.post)}, which is not in the thread"
            elif not 0 <= link.sentence < sizes[link.post]:
                problem = (
                    f"sentence {link.sentence} of post {brief(link.post)}, "
                    f"which has {sizes[link.post]} (they count from 0)"
                )
            elif (link.post, link.sentence) == (post.id, i):
                problem = "itself"
            else:
                continue
            raise ThreadError(f"sentence {i} links to {problem}", post=post.id)
