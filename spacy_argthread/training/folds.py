"""Splitting gold threads so that no post is on both sides."""

from __future__ import annotations

import zlib

from ..errors import ArgthreadError
from ..thread import Thread

N_FOLDS = 5


def assign_folds(threads: list[Thread]) -> list[int]:
    """Each thread's `meta.fold` if all have one. Otherwise, groups are dealt to N_FOLDS folds.

    A group is the threads with one `meta.group`, or else with the same opening text.
    """
    given = [thread.meta.get("fold") for thread in threads]
    if all(type(fold) is int for fold in given):
        return [thread.meta["fold"] for thread in threads]
    groups = [group_of(thread) for thread in threads]
    shuffled = sorted(set(groups), key=lambda g: (zlib.crc32(ascii(g).encode()), g))
    folds = {group: i % N_FOLDS for i, group in enumerate(shuffled)}
    return [folds[group] for group in groups]


def group_of(thread: Thread) -> str:
    opening = next((post.text for post in thread.posts if post.text), "")
    return str(thread.meta.get("group", opening))


def split(threads: list[Thread], fold: int) -> tuple[list[Thread], list[Thread]]:
    """The threads outside `fold`, and those in it."""
    folds = assign_folds(threads)
    if fold not in folds:
        raise ArgthreadError(f"no thread is in fold {fold}; the folds are {sorted(set(folds))}")
    if set(folds) == {fold}:
        raise ArgthreadError(
            "holding threads out needs at least two with different opening posts and folds"
        )
    rest = [thread for thread, own in zip(threads, folds, strict=True) if own != fold]
    return rest, [thread for thread, own in zip(threads, folds, strict=True) if own == fold]
