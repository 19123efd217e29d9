"""Turning the rows of one table into threads."""

from __future__ import annotations

import hashlib
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...errors import ThreadError
from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..markup import html_to_text
from ..parts import Parts
from ..pool import gather
from ..run import Run
from ..values import is_removal, is_true, present, to_id, to_text
from . import headings, links
from .cells import cell_text
from .columns import Columns
from .meta import Meta
from .openers import Openers
from .people import People
from .survey_tools import is_trial
from .table import Item, Table

_HTML = re.compile(r"<(p|div)[ >].*</(p|div|ul|ol|blockquote)>", re.DOTALL)
POSITION = re.compile(r"column 1|Unnamed: 0|index")  # a data frame's row numbers


class Rows:
    def __init__(self, table: Table, columns: Columns, source: Source, run: Run, name: str) -> None:
        self._table, self._columns, self._fields = table, columns, columns.fields
        self._source, self._run, self._name = source, run, name
        self._dates = DateColumn(run.date_order)
        for value in columns.all[self._fields["time"]].counts if "time" in self._fields else ():
            self._dates.note(value)
        self._meta = Meta(columns)
        self._people = People(columns, trust_names="author" in run.columns)
        self._openers = Openers(columns, every_title="title" in run.columns)
        is_rows = source.container == "table" or source.is_frame or columns.is_survey
        self._is_flat = is_rows and not self._fields.keys() & {"parent", "path"}
        self._parts: dict[str, Parts] = {}
        self._questions: dict[str, str] = {}  # by thread
        self._keys: dict[str, str] = {}  # by post, where ids are only positions
        self._contents: dict[str, int] = {}  # by response id
        self._uses: Counter[str] = Counter()
        self._ticks: dict[str, dict[str, Any]] = {}  # by person
        self._writers: set[str | None] = set()

    def threads(self) -> Iterator[Thread]:
        run = self._run
        for gathering in gather(self._drafts(), run, trust_ids=False, default_thread=self._name):
            for thread in gathering.build(run, self._arrange, invent_parents=False):
                if thread.posts:
                    yield self._finished(thread)
        run.receipt.repeats += self._people.repeats
        run.receipt.namesakes += self._people.namesakes
        if problem := self._dates.problem():
            run.warn(problem, self._source.name)
        if (count := max((parts.count for parts in self._parts.values()), default=1)) > 1:
            run.warn(
                f"these comments are past the limits on one thread, so they are split into {count} "
                "threads; --column thread=NAME groups them by a column instead",
                self._source.name,
            )

    def _drafts(self) -> Iterator[Draft]:
        for column in self._columns.texts if self._columns.is_survey else ():
            yield Draft(self._source.name, self._thread_of(column), is_post=False)  # sets the order
        with self._run.reading(self._source):
            for number, item in enumerate(self._table.items(self._run), 1):
                with self._run.guard(item.place, 1):
                    yield from self._row(item, number)

    def _row(self, item: Item, number: int) -> Iterator[Draft]:
        cells = {name: cell_text(value) for name, value in item.values.items()}
        value = {field: item.values.get(name) for field, name in self._fields.items()}
        time = self._dates.note(value.get("time"), value.get("clock"))
        answers = self._answers_key(cells)
        item.id = self._id(item, value, number, hash(tuple(cells.values())))
        has_id = to_id(value.get("id")) in (item.id, item.id.removeprefix("post-"))
        key = None if has_id and "E+" not in item.id else self._row_key(answers, time)
        texts = self._texts(item, cells)
        draft = Draft(item.place, None, item.id, time=time, meta=self._meta.of(item))
        if is_true(value.get("deleted")) or any(map(is_removal, texts.values())):
            draft.meta["deleted"] = True
        if is_trial(self._table, cells):
            draft.meta["notice"] = True
        is_real = "notice" not in draft.meta or not self._table.tool
        person = self._people.key(cells, answers) if is_real else f"trial {item.id}"
        is_blank = not any(texts.values()) and "deleted" not in draft.meta
        if is_blank and self._is_flat and "title" not in self._run.columns:
            self._run.receipt.blank_rows += 1
            ticks = self._meta.ticks(draft.meta)
            if ticks and is_real and not self._run.exclusion.lists(None, item.id):
                row = key or _digest(item.id)
                self._ticks[person or row] = {"row": row, "meta": ticks}
            return
        self._writers.add(person)
        draft.author = self._people.author(person, cells, self._stand_in(item.id, key))
        if key:
            self._keys[item.id] = key
        draft.parent = item.above.id if item.above else to_id(value.get("parent"), "parent")
        draft.parent = draft.parent or links.parent_in(value.get("path"))
        for column, text in texts.items():
            if text or not self._columns.is_survey:
                thread = self._thread(item, value, column, text)
                self._openers.note(item, thread, draft.parent)
                yield replace(draft, thread=thread, text=text, thread_meta=item.about)

    def _id(self, item: Item, value: dict[str, Any], number: int, content: int) -> str:
        id = to_id(value.get("id")) or (f"row-{number}" if "id" in value else str(number))
        if item.opens and "id" in value:  # articles and their comments are numbered apart
            return f"post-{id}"
        if not self._columns.is_survey and "question" not in value:
            return id
        is_taken = self._contents.setdefault(f"{value.get('question')} {id}", content) != content
        return f"row-{number}" if is_taken else id  # a spreadsheet may have rounded the ids

    def _answers_key(self, cells: dict[str, str]) -> str:
        """What a row says, whatever the order of rows and columns and the spelling of numbers."""
        said = [
            " ".join((to_id(cell) or "").casefold().split())
            for name, cell in cells.items()
            if not (POSITION.fullmatch(name) or name == self._fields.get("id"))
            and (name not in self._columns.all or self._columns.all[name].kind != "time")
        ]
        return _digest(*sorted(filter(None, said)))

    def _row_key(self, answers: str, time: tuple[Any, str] | None) -> str:
        """Spreadsheets drop the seconds. Rows that are the same in every cell are numbered."""
        key = _digest(answers, str(self._dates.convert(time))[:16])
        self._uses[key] += 1
        return key if self._uses[key] == 1 else _digest(key, str(self._uses[key]))

    def _stand_in(self, id: str, key: str | None) -> str:
        if key:
            return f"R-{key[:8]}"
        if id.isdecimal() and len(id) < 8:  # a number is unique in its own file only
            return f"R{id}-{zlib.crc32(ascii(self._name).encode()) & 0xFFFF:04x}"
        return id

    def _texts(self, item: Item, cells: dict[str, str]) -> dict[str, str]:
        names = self._columns.texts
        if self._columns.is_survey:
            blank = self._table.blank
            return {n: "" if cells.get(n) == blank else cells.get(n, "") for n in names}
        name = next((name for name in names if item.values.get(name) not in (None, "")), names[0])
        cell = item.values.get(name)
        try:
            is_number = self._source.is_frame and type(cell) in (int, float)
            text = cell_text(to_text(to_id(cell) if is_number else cell))
        except ThreadError as error:
            error.post = item.id
            raise
        return {name: html_to_text(text) if _HTML.fullmatch(text) else text}

    def _thread_of(self, column: str) -> str:
        is_one = len(self._columns.texts) == 1 or not self._columns.is_survey
        return self._name if is_one else f"{self._name}:{column}"

    def _thread(self, item: Item, value: dict[str, Any], column: str, text: str) -> str | None:
        label = self._columns.all[column].label
        question = label if self._columns.is_survey or headings.is_question(label) else None
        thread = to_id(value.get("thread"), "thread") or item.thread
        if self._columns.is_survey or (thread is None and "thread" not in value):
            thread = self._thread_of(column)
            if asked := cell_text(value.get("question")):
                thread, question = f"{thread}:{asked}", asked
            if self._is_flat:
                thread = self._parts.setdefault(thread, Parts(thread)).next(text)
        if thread and question:
            self._questions[thread] = question
        return thread

    def _arrange(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            draft.time = self._dates.convert(draft.time)
        links.resolve_parents(drafts)
        self._openers.place_titles(drafts)
        answered = {draft.parent for draft in drafts}
        blank = {d.id for d in drafts if not (d.text or d.problem or d.meta.get("deleted"))}
        self._run.receipt.blank_rows += len(blank)
        drafts[:] = [draft for draft in drafts if draft.id not in blank or draft.id in answered]
        for draft in (draft for draft in drafts if draft.id in blank):
            draft.author, draft.meta = None, {"placeholder": True}

    def _finished(self, thread: Thread) -> Thread:
        if question := self._questions.get(thread.id or ""):
            thread.meta.setdefault("title", question)
            thread.question = None if headings.rank(question, "text") is not None else question
        self._openers.mark(thread)
        for post in thread.posts:
            if post.id in self._keys:
                post.extra["row"] = self._keys[post.id]
        ticks = [row for person, row in self._ticks.items() if person not in self._writers]
        self._ticks = {}
        thread.extra |= present(columns=dict(self._meta.kinds), ticks=ticks)
        return thread


def _digest(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:12]
