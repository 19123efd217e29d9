"""Comments in a CSV, TSV, XLSX or JSON file of no particular platform."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...errors import ArgthreadError, ThreadError, brief
from ...io.sources import NotADiscussion, Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..markup import html_to_text
from ..parts import Parts
from ..pool import gather
from ..run import Run
from ..values import as_dict, is_null, is_removal, is_true, paragraphs, to_id, to_text
from .columns import Columns, choose_columns, parent_in
from .finder import find_tables
from .table import Item, Table
from .unread import unread

_NO_PARENT = ("0", "-1", "root", "なし", "false")
_HTML = re.compile(r"<(p|div)[ >].*</(p|div|ul|ol|blockquote)>", re.DOTALL)


def read(source: Source, run: Run) -> Iterator[Thread]:
    return read_tables(source, find_tables(source, run), run)


def read_tables(source: Source, tables: list[Table], run: Run) -> Iterator[Thread]:
    chosen = _choose_tables(source, tables, run)
    for table, columns in chosen:
        name = source.label if len(chosen) == 1 else f"{source.label}:{table.sheet}"
        source.tables.append(
            {"sheet": table.sheet, "columns": columns.names, "title_rows": table.n_title_rows}
        )
        yield from _Rows(source, run, columns, name).threads(table)
        for message in unread(table, columns, run.columns):
            run.warn(message, source.name)


def _choose_tables(source: Source, tables: list[Table], run: Run) -> list[tuple[Table, Columns]]:
    """The sheets that hold comments. If some name their text column, the others are notes."""
    usable, problems = [], {}
    tables = [table for table in tables if table.sample]
    for table in tables:
        try:
            usable.append((table, choose_columns(table, run.columns)))
        except ArgthreadError as error:
            problems[table.sheet] = error
    chosen = [pair for pair in usable if pair[1].is_named]
    unclear = [error for error in problems.values() if not isinstance(error, NotADiscussion)]
    if not chosen and problems and (unclear or not usable):
        raise (unclear or list(problems.values()))[0]
    chosen = chosen or usable
    for table in tables:
        if not any(table is other for other, _ in chosen):
            reason = problems.get(table.sheet, "it has no column named like the text of a post")
            run.skip_sheet(source, table.sheet, str(reason))
    return chosen


class _Rows:
    """Turns the rows of one table into threads."""

    def __init__(self, source: Source, run: Run, columns: Columns, name: str) -> None:
        self._source, self._run, self._name = source, run, name
        self._columns = columns.names
        self._texts = [columns.names["text"], *columns.other_texts]
        self._used = {n for field, n in columns.names.items() if field != "title"} | set(
            self._texts
        )
        self._dates = DateColumn(run.date_order)
        self._parts = Parts(name)
        self._empty, self._n_empty = "", 0  # the first place with no text, and how many there are

    def threads(self, table: Table) -> Iterator[Thread]:
        drafts = self._drafts(table)
        for gathering in gather(drafts, self._run, trust_ids=False, default_thread=self._name):
            yield from gathering.build(self._run, self._arrange, invent_parents=False)
        if problem := self._dates.problem():
            self._run.warn(problem, self._source.name)
        if self._empty:
            more = f" (and {self._n_empty - 1:,} more like it)" if self._n_empty > 1 else ""
            self._run.warn(
                f"{brief(self._texts[0])} is empty, so the post has no text{more}",
                self._empty,
            )
        if self._parts.count > 1:
            self._run.warn(
                f"these comments are past the limits on one thread, so they are split into "
                f"{self._parts.count} threads; --column thread=NAME groups them by a column "
                "instead",
                self._source.name,
            )

    def _drafts(self, table: Table) -> Iterator[Draft]:
        with self._run.reading(self._source):
            for number, item in enumerate(table.items(self._run), 1):
                with self._run.guard(item.place, 1):
                    yield self._draft(item, number)

    def _draft(self, item: Item, number: int) -> Draft:
        value = {field: item.values.get(name) for field, name in self._columns.items()}
        item.id = to_id(value.get("id")) or (f"row-{number}" if "id" in value else str(number))
        if item.opens and "id" in value:  # articles and their comments are numbered apart
            item.id = f"post-{item.id}"
        cell = next(
            (v for name in self._texts if (v := item.values.get(name)) not in (None, "")), ""
        )
        try:
            text = _text(
                to_id(cell) if self._source.is_frame and type(cell) in (int, float) else cell
            )
        except ThreadError as error:
            error.post = item.id
            raise
        meta = dict(as_dict(item.values.get("meta")))
        for name, cell in item.values.items():
            cell = to_text(cell) if isinstance(cell, str) else cell
            if (
                name not in self._used
                and cell not in (None, "")
                and str(cell) not in ("nan", "inf", "-inf")
                and not (name == "meta" and isinstance(cell, dict))
            ):
                meta[name] = cell
        if is_true(value.get("deleted")) or is_removal(text):
            meta["deleted"] = True
        elif not text:
            self._empty, self._n_empty = self._empty or item.place, self._n_empty + 1
        author = value.get("author")
        thread = to_id(value.get("thread"), "thread") or item.thread
        parent = item.above.id if item.above else to_id(value.get("parent"), "parent")
        parent = parent or parent_in(value.get("path"))
        if thread is None and "thread" not in value:
            is_rows = self._source.container == "table" or self._source.is_frame
            is_flat = is_rows and not value.keys() & {"parent", "path"}
            thread = self._parts.next(text) if is_flat else self._name
        return Draft(
            item.place,
            thread,
            item.id,
            text,
            parent,
            None
            if is_null(author) and author not in ("Na", "Nan", "Nil")
            else to_id(author, "author") or author,
            self._dates.note(value.get("time"), value.get("clock")),
            meta,
            thread_meta=item.about,
        )

    def _arrange(self, drafts: list[Draft]) -> None:
        ids = {draft.id for draft in drafts}
        loosely = {_loose(draft.id): draft.id for draft in drafts}
        for draft in drafts:
            draft.time = self._dates.convert(draft.time)
            if draft.parent is not None and draft.parent not in ids:
                loose = _loose(draft.parent)
                is_top = draft.parent.lower() in _NO_PARENT or loose == _loose(draft.thread or "-")
                draft.parent = loosely.get(loose, None if is_top else draft.parent)
        if column := self._columns.get("title"):
            _place_titles(drafts, column, every="title" in self._run.columns)


def _text(value: Any) -> str:
    text = to_text(value)
    return html_to_text(text) if _HTML.fullmatch(text) else text


def _loose(id: str) -> str:
    """An id without what a reference to it may add: `>>7`, `#7`, `t1_7`, `007`."""
    return re.sub(r"^(?:[>＞#]+|t[13]_|post-|No\.)?0*(?=.)", "", id).casefold()


def _place_titles(drafts: list[Draft], column: str, *, every: bool) -> None:
    """Start the opening post with its title. Among several top-level posts, only if asked to."""
    tops = [draft for draft in drafts if draft.parent is None]
    uses = Counter(str(draft.meta.get(column)) for draft in tops)
    for draft in tops if every or len(tops) == 1 else ():
        title = draft.meta.get(column)
        if isinstance(title, str) and uses[title] == 1:
            del draft.meta[column]
            draft.text = (
                draft.text if draft.text.startswith(title) else paragraphs(title, draft.text)
            )
