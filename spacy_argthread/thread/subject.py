"""Which posts of a thread speak to its subject, and which to one another."""

from __future__ import annotations

from .post import Post
from .schema import Thread


def opening_post(thread: Thread) -> Post | None:
    """The post that sets the subject, if the thread has one.

    A reader that knows its posts to be all comments says so in `meta["has_opening_post"]`.
    """
    if thread.meta.get("has_opening_post") is False:
        return None
    tops = [p for p in thread.posts if p.parent is None and "missing_parent" not in p.extra]
    has_replies = len(tops) == 1 and any(post.parent == tops[0].id for post in thread.posts)
    return tops[0] if has_replies else None


def answers(thread: Thread) -> set[str]:
    """The ids of the posts that answer the subject: not the opening post, nor replies to comments.

    Where the thread has a `proposal`, their verdicts are on that.
    """
    if opener := opening_post(thread):
        return {post.id for post in thread.posts if post.parent == opener.id}
    tops = {p.id: p.extra.get("missing_parent") for p in thread.posts if p.parent is None}
    # A parent that is absent is the subject if all have it, and otherwise a comment.
    is_shared = len(set(map(str, tops.values()))) == 1
    return {id for id, missing in tops.items() if missing is None or is_shared}
