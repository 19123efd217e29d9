"""The checks between the posts of a thread."""

from __future__ import annotations

import warnings
from dataclasses import replace
from typing import Any

from ..errors import ThreadError, ThreadWarning, brief, locate
from . import tree
from .post import Post

MAX_THREAD_POSTS = 50_000
MAX_THREAD_CHARS = 10_000_000


def check_post_count(n_posts: int) -> None:
    if n_posts > MAX_THREAD_POSTS:
        raise ThreadError(f"has {n_posts:,} posts; the limit is {MAX_THREAD_POSTS:,} a thread")


def checked_posts(given: Any, *, source: str | None, thread: str | None) -> list[Post]:
    """The posts, each with an id and none with an absent parent. The given ones never change."""
    if not isinstance(given, list | tuple) or not all(isinstance(post, Post) for post in given):
        raise ThreadError("posts must be a list of Post objects; for dicts, use from_dict")
    check_post_count(len(given))
    n_chars = sum(len(post.text) for post in given)
    if n_chars > MAX_THREAD_CHARS:
        raise ThreadError(f"has {n_chars:,} characters; the limit is {MAX_THREAD_CHARS:,} a thread")
    posts = _with_ids(list(given))
    _lift_orphans(posts, source, thread)
    _check_cycles(posts)
    _check_links(posts)
    return posts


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


def _lift_orphans(posts: list[Post], source: str | None, thread: str | None) -> None:
    ids = {post.id for post in posts}
    orphans = [i for i, p in enumerate(posts) if p.parent and p.parent not in ids]
    if not orphans:
        return
    first = posts[orphans[0]]
    message = f"its parent {brief(first.parent)} is missing, so it is kept as a top-level post"
    if len(orphans) > 1:
        message += f" (and {len(orphans) - 1:,} more like it)"
    for i in orphans:
        post = posts[i]
        extra = {**post.extra, "missing_parent": post.parent}
        posts[i] = replace(post, parent=None, extra=extra)
    located = locate(message, source=source, thread=thread, post=first.id)
    warnings.warn(located, ThreadWarning, stacklevel=6)


def _check_cycles(posts: list[Post]) -> None:
    parents = tree.parents(posts)
    if all(parent < post for post, parent in enumerate(parents)):
        return
    unreached = set(range(len(parents))) - {post for post, _ in tree.walk(parents)}
    if not unreached:
        return
    path: dict[int, int] = {}
    post = min(unreached)
    while post not in path:
        path[post] = len(path)
        post = parents[post]
    cycle = [*list(path)[path[post] :], post]
    shown = " -> ".join(brief(posts[i].id, 30) for i in cycle[:6])
    raise ThreadError(
        f"its parents form a cycle: {shown}{' -> ...' if len(cycle) > 6 else ''}",
        post=posts[post].id,
    )


def _check_links(posts: list[Post]) -> None:
    sizes = {post.id: len(post.sentences or ()) for post in posts}
    for post in posts:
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
