"""Walks over the reply tree. Depth has no limit, so none of them recurses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Protocol

from .post import Post


class HasPosts(Protocol):
    posts: list[Post]


def parents(posts: Sequence[Post]) -> list[int]:
    """For each post, the position of its parent, or -1."""
    position = {post.id: i for i, post in enumerate(posts)}
    return [-1 if post.parent is None else position[post.parent] for post in posts]


def children(parents: Sequence[int]) -> list[list[int]]:
    """The replies to each post, in the order given."""
    found: list[list[int]] = [[] for _ in parents]
    for post, parent in enumerate(parents):
        if parent >= 0:
            found[parent].append(post)
    return found


def walk(parents: Sequence[int]) -> list[tuple[int, int]]:
    """(post, depth) in reading order: each post, then its replies. Cycles are never reached."""
    replies = children(parents)
    stack = [(post, 0) for post in reversed(range(len(parents))) if parents[post] < 0]
    order = []
    while stack:
        post, depth = stack.pop()
        order.append((post, depth))
        stack.extend((reply, depth + 1) for reply in reversed(replies[post]))
    return order


def depths(parents: Sequence[int]) -> list[int]:
    """The depth of each post; top-level posts have 0."""
    found = [-1] * len(parents)
    for post in range(len(parents)):
        unknown = []
        while post >= 0 and found[post] < 0:
            found[post] = 0  # so that even a cycle ends
            unknown.append(post)
            post = parents[post]
        for depth, below in enumerate(reversed(unknown), found[post] + 1 if post >= 0 else 0):
            found[below] = depth
    return found


def level_order(thread: HasPosts) -> list[int]:
    """Post positions by depth, then time. Posts with no usable time follow, in the order given."""
    depth = depths(parents(thread.posts))
    times = [timestamp(post.time) for post in thread.posts]
    keys = [math.inf if time is None else time for time in times]
    return sorted(sorted(range(len(keys)), key=keys.__getitem__), key=depth.__getitem__)


def timestamp(time: str | float | None) -> float | None:
    """Seconds since 1970 from a number or ISO 8601 (UTC unless it says otherwise), else None."""
    if time is None:
        return None
    try:
        seconds = float(time)
    except OverflowError:
        return None
    except ValueError:
        try:
            moment = datetime.fromisoformat(str(time).strip())
        except ValueError:
            return None
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return seconds if math.isfinite(seconds) else None
