"""Finding the same rows in exports of one table that have different columns.

With no id column, a row's key is made from all its cells, so a further column changes every key.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from statistics import mode
from typing import Any

from ..privacy.fields import ROW, TICKS, ticks_of
from ..readers.tabular.cells import is_date
from ..readers.tabular.rows import POSITION
from ..readers.values import to_id
from ..thread import Post, Thread

Column = tuple[str, str | None]  # a post's field, and the question or the key in `meta`
Cells = frozenset[tuple[Column, str]]
_TELLING_CHARS = 12
_MIN_SHARED = 2
_MADE_UP = re.compile(r"^R-[\da-f]{8}$| \(\d+\)$")  # a code for a name, or a namesake's number


def is_mostly_shared(shared: Iterable[str], one: Iterable[str], other: Iterable[str]) -> bool:
    """Only the longer texts show it: any two surveys share their "None"s."""
    n_shared, *sizes = (sum(len(t) >= _TELLING_CHARS for t in c) for c in (shared, one, other))
    return 2 * n_shared > min(sizes) and n_shared >= _MIN_SHARED


def row_of(post: Post) -> Any:
    return post.extra.get(ROW, post.id)


class Export:
    """The threads of one file."""

    def __init__(self, threads: list[Thread]) -> None:
        self.threads = threads
        self._posts = [(t.question, p) for t in threads for p in t.posts if not p.is_skipped]
        self._ticks = [tick for thread in threads for tick in ticks_of(thread)]
        self._texts = {post.text for _, post in self._posts}
        self._lacks_ids = any(ROW in post.extra for _, post in self._posts)

    def is_like(self, other: Export) -> bool:
        """Whether they are of one consultation. Another's rows may have the same ids."""
        return is_mostly_shared(self._texts & other._texts, self._texts, other._texts)

    def aligned(self, later: list[Export]) -> Export:
        """With the later exports' keys for the rows that agree in every column that both have."""
        own = self
        known: set[Any] = set()
        for other in (other for other in later if self._lacks_ids or other._lacks_ids):
            if self.is_like(other):
                known |= other._rows.keys()
                own = own._asking_as(other)._keyed_as(other, known)
        return own

    @cached_property
    def _rows(self) -> dict[Any, Cells]:
        rows = defaultdict(set, {tick.get(ROW): set(_cells(tick["meta"])) for tick in self._ticks})
        for question, post in self._posts:
            name = _MADE_UP.sub("", post.author or "") if post.author != post.id else ""
            fields = {("text", question): post.text, ("author", None): name.casefold()}
            fields["time", None] = str(post.time or "")[:16]  # spreadsheets drop the seconds
            rows[row_of(post)] |= {*_cells(post.meta), *(c for c in fields.items() if c[1])}
        return {row: frozenset(cells) for row, cells in rows.items()}

    @cached_property
    def _columns(self) -> set[Column]:
        return {column for cells in self._rows.values() for column, _ in cells}

    def _asking_as(self, other: Export) -> Export:
        """A heading such as "Reasons" is a question only where there is a second one."""
        asked, theirs = ({question for question, _ in e._posts} for e in (self, other))
        if asked & theirs or {None} not in (asked, theirs):
            return self
        old, new = (
            mode(question for question, post in one._posts if post.text in two._texts)
            for one, two in ((self, other), (other, self))
        )
        return Export([replace(t, question=new) if t.question == old else t for t in self.threads])

    def _keyed_as(self, other: Export, known: set[Any]) -> Export:
        """Rows pair off one to one, so people who wrote the same stay as many."""
        if self._columns == other._columns and self._lacks_ids == other._lacks_ids:
            return self
        shared = self._columns & other._columns
        closed = {c for tick in self._ticks + other._ticks for c, _ in _cells(tick["meta"])}

        def compared(cells: Cells) -> Cells:
            """Of those who wrote nothing, only the closed answers are kept."""
            has_text = any(column[0] == "text" and column in shared for column, _ in cells)
            return frozenset(c for c in cells if c[0] in shared and (has_text or c[0] in closed))

        free = defaultdict(list)
        for row, cells in reversed(other._rows.items()):
            if row not in self._rows:
                free[compared(cells)].append(row)
        keys = {
            row: twins.pop()
            for row, cells in self._rows.items()
            if row not in known and (same := compared(cells)) and (twins := free[same])
        }
        authors = {row_of(p): p.author for q, p in other._posts if ("text", q) in shared}

        def rekeyed(post: Post) -> Post:
            if (row := keys.get(row_of(post))) is None:
                return post
            return replace(
                post, author=authors.get(row) or post.author, extra=post.extra | {ROW: row}
            )

        threads = [replace(t, posts=list(map(rekeyed, t.posts))) for t in self.threads]
        for thread in filter(ticks_of, threads):
            ticks = [t | {ROW: keys.get(t.get(ROW), t.get(ROW))} for t in ticks_of(thread)]
            thread.extra = thread.extra | {TICKS: ticks}
        return Export(threads)


def _cells(meta: Mapping[str, Any]) -> Iterator[tuple[Column, str]]:
    """Without the row numbers and dates that a spreadsheet rewrites."""
    for name, value in meta.items():
        if not (POSITION.fullmatch(name) or is_date(text := str(value))):
            yield ("meta", name), " ".join((to_id(text) or "").casefold().split())
