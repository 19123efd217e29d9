"""A sheet's corrections, applied to threads that were analysed again."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..errors import ArgthreadError, brief
from ..export.added import Cells, with_cells
from ..export.record import Record, thread_digest
from ..export.sheet import row_places
from ..export.view import Place, segmented, units_of
from ..gold.edits import Edit, apply_edits
from ..privacy.ids import hashed_id
from ..thread import Post, Thread
from .loading import load_sheet
from .matching import find_sentence
from .posts import PostFinder
from .rows import Row

Rows = dict[int, Row]
_MIN_SHARED = 3  # sentences, for a thread to be known by them


class Corrections:
    """Only what the analyst changed or confirmed overrides the model.

    `report` is given a message for each row that cannot be applied.
    """

    def __init__(self, path: Path, report: Callable[[str], None]) -> None:
        self._sheet = load_sheet(path)
        self._report = report
        self._by_id: dict[str | None, list[Rows]] = defaultdict(list)
        self._by_digest: dict[str, list[Rows]] = defaultdict(list)
        for rows in self._sheet.threads:
            self._by_id[_head(rows).thread].append(rows)
            self._by_digest[_head(rows).digest].append(rows)
        self._by_hashed_id = {hashed_id(id): rows for id, rows in self._by_id.items() if id}
        self._by_text: dict[str, set[int]] = defaultdict(set)
        for number, rows in enumerate(self._sheet.threads):
            for row in rows.values():
                self._by_text[row.record.text].add(number)
        self._applied: set[Row] = set()
        self._failed: dict[Row, str] = {}
        self._carried: set[Row] = set()
        self._n_dropped = 0
        for problem in self._sheet.problems:
            report(problem)

    def apply(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """Rows are reported after the last thread, since any thread might still match them."""
        for thread in threads:
            for rows in self._sheet_threads(thread):
                if any(row.is_edited for row in rows.values()):
                    thread = self._correct(segmented(thread), rows)
                if any(row.added for row in rows.values()):
                    thread = self._carry(segmented(thread), rows)
            yield thread
        for row in self._sheet.rows():
            if row.is_edited and row not in self._applied:
                absent = f"its thread {brief(row.record.thread)} is not in the input"
                self._report(f"{row.where}: {self._failed.get(row, absent)}")
            if any(row.added.values()) and row not in self._carried:
                self._report(
                    f"{row.where}: its sentence is not in the input, so its cells in the added "
                    "columns are not carried over"
                )

    def summary(self) -> str:
        n_rows = sum(row.is_edited for row in self._sheet.rows()) + len(self._sheet.problems)
        if not n_rows:
            return "the sheet has no changed row"
        summary = f"{len(self._applied):,} of {n_rows:,} applied"
        if self._n_dropped:
            summary += f"; other links removed to keep the graph valid: {self._n_dropped:,}"
        return summary

    def _sheet_threads(self, thread: Thread) -> list[Rows]:
        """By id. The content tells apart threads with one id, and finds a renamed thread."""
        named = (
            self._by_id.get(thread.id)
            or self._by_id.get(hashed_id(thread.id or ""))
            or self._by_hashed_id.get(thread.id or "", [])
        )
        if len(named) == 1:
            return named
        alike = self._by_digest.get(thread_digest(segmented(thread)), [])
        if named:
            return [rows for rows in alike if _head(rows).thread == thread.id] or named
        return alike if len(alike) == 1 else self._mostly_in(segmented(thread))

    def _mostly_in(self, thread: Thread) -> list[Rows]:
        """A file that was sorted or added to is often saved under another name as well."""
        texts = {unit.text for unit in units_of(thread).values()}
        shared = Counter(number for text in texts for number in self._by_text.get(text, ()))
        found = [
            rows
            for rows, n in ((self._sheet.threads[number], n) for number, n in shared.items())
            if n >= _MIN_SHARED and 2 * n > len({row.record.text for row in rows.values()})
            if (_head(rows).about_thread or {}).get("question") in (None, thread.question)
        ]
        return found if len(found) == 1 else []

    def _carry(self, thread: Thread, rows: Rows) -> Thread:
        """The thread with the cells of the columns that the analyst added."""
        finder = _Finder(thread, rows)
        cells: dict[tuple[str, int | None], Cells] = {}
        for row in filter(lambda row: row.added, rows.values()):
            with suppress(ArgthreadError):
                post = finder.posts.find(row.record.post)
                is_whole = row.record.index is None and not post.sentences
                place = (post.id, None) if is_whole else finder.find(row.record)
                if cells.setdefault(place, row.added) is row.added:
                    self._carried.add(row)
        return with_cells(thread, cells)

    def _correct(self, thread: Thread, rows: Rows) -> Thread:
        finder = _Finder(thread, rows)
        edits: dict[Place, tuple[Row, Edit]] = {}
        problems: dict[Row, str] = {}
        for row in filter(lambda row: row.is_edited, rows.values()):
            try:
                edit = row.to_edit(finder.find(row.record), None, None)
                if edit.place in edits:
                    other = edits[edit.place][0].record.row
                    raise ArgthreadError(f"its sentence is now the same as that of row {other}")
            except ArgthreadError as error:
                problems[row] = str(error)
                continue
            if row.sets_link and row.to:
                try:
                    target, role = finder.find_row(row.to)
                    edit = replace(edit, target=target, target_role=role)
                except ArgthreadError as error:
                    problems[row] = f"it links to row {row.to}, but {error}"
                    edit = replace(edit, sets_link=False)
            edits[edit.place] = row, edit
        outcome = apply_edits(thread, [edit for _, edit in edits.values()])
        problems |= {edits[edit.place][0]: problem for edit, problem in outcome.refused}
        for edit in outcome.applied:
            row = edits[edit.place][0]
            if row in problems:
                problems[row] += ". Only its role was applied"
            else:
                self._applied.add(row)
            if edit.target and edit.stance is None:
                self._report(f"{row.where}: its link has no stance. Add support, attack or neither")
        self._failed |= problems
        self._n_dropped += len(outcome.dropped)
        return outcome.thread


class _Finder:
    """Finds the rows of one of the sheet's threads among a rerun's sentences."""

    def __init__(self, thread: Thread, rows: Rows) -> None:
        self.rows = rows
        self.posts = PostFinder(thread, (row.record for row in rows.values()))
        self.units = units_of(thread)
        self.layout: dict[int, tuple[Post, int | None]] = {}
        if thread_digest(thread) == _head(rows).digest:  # so even deleted rows are known
            self.layout = dict(enumerate(row_places(thread), _head(rows).first))

    def find(self, record: Record) -> Place:
        post = self.posts.find(record.post)
        return post.id, find_sentence(post, record.index, record.text)

    def find_row(self, number: int) -> tuple[Place, str | None]:
        """A link's target, and its role as the analyst saw it."""
        row = self.rows.get(number)
        if row is not None and row.record.index is not None:
            return self.find(row.record), row.record.role if row.problem else row.role
        if row is None and number not in self.layout:
            raise ArgthreadError("that row is not in the sheet")
        if row is None:
            post, index = self.layout[number]
            if index is not None:
                return (post.id, index), self.units[post.id, index].sentence.role
        raise ArgthreadError("that post was not analysed")


def _head(rows: Rows) -> Record:
    return next(iter(rows.values())).record
