"""Columns that an analyst added to a sheet. Their cells travel in the thread, to the next sheet."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import replace

from ..thread import Post, Thread
from .text import to_json

KEY = "added_columns"

Cells = Mapping[str, str]


def cells_of(post: Post, index: int | None) -> dict[str, str]:
    """They stand on the sentence, or on a post that has none."""
    given = (post.extra if index is None else (post.sentences or [])[index].extra).get(KEY)
    if not isinstance(given, dict):
        return {}
    return {str(name): "" if value is None else str(value) for name, value in given.items()}


def with_cells(thread: Thread, cells: Mapping[tuple[str, int | None], Cells]) -> Thread:
    def filled(post: Post) -> Post:
        sentences = post.sentences and [
            replace(s, extra=s.extra | {KEY: dict(cells[post.id, i])})
            if (post.id, i) in cells
            else s
            for i, s in enumerate(post.sentences)
        ]
        own = {KEY: dict(cells[post.id, None])} if (post.id, None) in cells else {}
        return replace(post, sentences=sentences, extra=post.extra | own)

    return replace(thread, posts=list(map(filled, thread.posts))) if cells else thread


def checksum(cells: Cells) -> int | None:
    """Tells whether a row's added cells are still those of its export."""
    filled = sorted((name, value) for name, value in cells.items() if value)
    return zlib.crc32(to_json(filled).encode()) if filled else None
