"""Surveys: a row for each respondent, and a thread for each open question."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...errors import brief
from ...io.column_names import NAMES, fold
from ...io.sources import NotADiscussion, Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..parts import Parts
from ..pool import gather
from ..run import Run
from ..tabular import generic
from ..tabular.columns import given_column, rank
from ..tabular.finder import find_tables
from ..tabular.questions import is_name, is_open, is_question, is_sentence, own_words
from ..tabular.table import SAMPLE_SIZE, Item, Table
from ..values import is_null, to_id, to_text
from .survey_headers import TIMESTAMPS, Survey, as_survey

_HEADINGS = {
    "id": ("responseid", "respondentid", "submissionid", "id", "#"),
    "time": ("recordeddate", "enddate", "datemodified", *TIMESTAMPS, *NAMES["time"], "startdate"),
}
# Qualtrics' Status
_TESTS = {"1", "2", "8", "9", "12", "17", "Survey Preview", "Survey Test", "Spam"}
_SURNAME = re.compile(r"last|family|surname|apellidos|cognoms|nachname")
_UNANSWERED = ("", "-99", "Not Answered")  # as Qualtrics and Citizen Space write a blank


def matches_table(table: Table) -> bool:
    """A known tool's header, or else open answers under headings that are questions."""
    if as_survey(table).tool:
        return True
    names = list(table.sample)
    if not names or any(rank(n, kind) is not None for n in names for kind in ("parent", "thread")):
        return False
    if table.folded_names & {"text", "body", "message", "content", "本文"}:
        return False
    if table.folded_names.isdisjoint(TIMESTAMPS) and sum(map(is_question, names)) < 2:
        return False
    is_form = fold(next((name for name in names if table.sample[name]), "")) in TIMESTAMPS
    found = [name for name in names if is_open(name, _texts(table.sample[name]))]
    if is_form:
        return len(found) > 1 or (bool(found) and any(map(is_question, names)))
    return len(found) > 1 and any(map(is_question, found))


def read(source: Source, run: Run) -> Iterator[Thread]:
    tables = find_tables(source, run)
    if any(run.columns.get(field) for field in ("text", "parent", "thread", "title")):
        yield from generic.read_tables(source, [as_survey(table).table for table in tables], run)
        return
    chosen = [table for table in tables if matches_table(table)] or tables
    for table in tables:
        if any(table is other for other in chosen):
            name = source.label if len(chosen) == 1 else f"{source.label}:{table.sheet}"
            yield from _Responses(as_survey(table), source, run, name).threads()
        else:
            reason = "it is not a survey; --format xlsx reads each sheet as a plain table"
            run.skip_sheet(source, table.sheet, reason)


def _texts(values: list[Any]) -> list[str]:
    return [text for value in values if (text := _cell(value)) not in _UNANSWERED]


def _cell(value: Any) -> str:
    return to_text(value if value is None or isinstance(value, str) else str(value))


class _Responses:
    """Turns the rows of one table into threads."""

    def __init__(self, survey: Survey, source: Source, run: Run, name: str) -> None:
        self._survey, self._table = survey, survey.table
        self._source, self._run, self._name = source, run, name
        self._dates = DateColumn(run.date_order)
        self._columns = self._find_columns()
        self._name_columns = self._find_names()
        self._rows: dict[str, int] = {}
        self._authors: dict[str, str] = {}
        self._namesakes: Counter[str] = Counter()
        self._questions = self._find_questions()

    def threads(self) -> Iterator[Thread]:
        columns = self._columns | {"text": next(iter(self._questions))}
        self._source.tables.append(
            {"sheet": self._table.sheet, "columns": columns, "questions": list(self._questions)}
            | {"title_rows": self._table.n_title_rows}
        )
        for gathering in gather(self._drafts(), self._run, trust_ids=False):
            yield from gathering.build(self._run, self._convert_dates, invent_parents=False)
        if problem := self._dates.problem():
            self._run.warn(problem, self._source.name)

    def _label(self, column: str) -> str:
        return self._table.labels.get(column, column)

    def _find_columns(self) -> dict[str, str]:
        folded = {fold(name): name for name in reversed(self._table.sample)}
        columns = {
            field: folded[name]
            for field, names in _HEADINGS.items()
            for name in reversed(names)
            if name in folded
        }
        given = {
            f: name and given_column(self._table, name) for f, name in self._run.columns.items()
        }
        return {f: name for f, name in (columns | self._survey.columns | given).items() if name}

    def _find_names(self) -> list[str]:
        if "author" in self._columns or "author" in self._run.columns:
            return [self._columns["author"]] if "author" in self._columns else []
        names = [name for name in self._table.sample if is_name(self._label(name))]
        others = (n for n in self._table.sample if rank(n, "author") is not None)
        names = names or [name for name in others if name != self._columns.get("id")][:1]
        return sorted(names, key=lambda name: bool(_SURNAME.search(fold(self._label(name)))))

    def _find_questions(self) -> dict[str, Parts]:
        """Few may answer a question, so its answers are sought in the whole table."""
        taken = {*self._columns.values(), *self._name_columns, *self._survey.closed}
        answers: dict[str, list[str]] = {n: [] for n in self._table.sample if n not in taken}
        quiet = self._run.quiet()
        with quiet.guard(self._source.name):
            for item in self._table.items(quiet):
                for name, found in answers.items():
                    if len(found) < SAMPLE_SIZE:
                        found += _texts([item.values.get(name)])
        names = [
            name
            for name, found in answers.items()
            if is_open(self._label(name), found, typed=name in self._survey.typed)
        ]
        if not names:
            raise NotADiscussion(
                "is a survey with no open answers, and so no posts; to read a column anyway, give "
                "--column text=NAME"
            )
        doubtful = [
            name
            for name, found in answers.items()
            if name not in names and any(map(is_sentence, own_words(found)))
        ]
        if doubtful:
            self._run.warn(
                f"{', '.join(map(brief, doubtful[:5]))} has sentences among its answers, but seems "
                f"no open question and goes to meta. --column {brief('text=' + doubtful[0], 200)} "
                "reads it as posts",
                self._source.name,
            )
        return {n: Parts(f"{self._name}:{n}" if len(names) > 1 else self._name) for n in names}

    def _drafts(self) -> Iterator[Draft]:
        for name in self._questions:  # so that threads come in the order of the questions
            yield Draft(self._source.name, self._questions[name].name, is_post=False)
        with self._run.reading(self._source):
            for number, item in enumerate(self._table.items(self._run), 1):
                with self._run.guard(item.place, 1):
                    yield from self._answers(item, number)

    def _answers(self, item: Item, number: int) -> Iterator[Draft]:
        cells = {name: _cell(value) for name, value in item.values.items()}
        id = to_id(cells.get(self._columns.get("id", ""))) or str(number)
        content = hash(tuple(cells.values()))
        if self._rows.setdefault(id, content) != content:  # a spreadsheet has rounded the ids
            id = f"row-{number}"
        used = {*self._columns.values(), *self._name_columns, *self._questions}
        meta: dict[str, Any] = {}
        for name, cell in cells.items():
            if name not in used and cell not in _UNANSWERED:
                label = self._label(name)
                meta[f"{name} {label}" if label in meta else label] = cell
        if self._survey.tool == "qualtrics" and cells.get("Status") in _TESTS:
            meta["notice"] = True
        author = self._author(id, cells)
        time = self._dates.note(cells.get(self._columns.get("time", "")))
        for name, parts in self._questions.items():
            if (text := cells.get(name, "")) not in _UNANSWERED:
                draft = Draft(item.place, parts.next(text), id, text, None, author, time, meta)
                draft.thread_meta = {"title": self._label(name)}
                yield draft

    def _author(self, id: str, cells: dict[str, str]) -> str:
        """One person in every thread: the name, told apart from namesakes, or else the id."""
        if id not in self._authors:
            parts = (cells.get(name, "") for name in self._name_columns)
            given = (part for part in parts if not is_null(part) and part not in _UNANSWERED)
            words = [part for part in given if part.lower() != "anonymous"]
            name = " ".join(dict.fromkeys(words))
            self._namesakes[name] += 1
            if not name:  # a number is unique in its own file only
                is_short = id.isdecimal() and len(id) < 8
                name = (
                    f"R{id}-{zlib.crc32(ascii(self._name).encode()) & 0xFFFF:04x}"
                    if is_short
                    else id
                )
            elif self._namesakes[name] > 1 and "author" not in self._run.columns:
                name += f" ({self._namesakes[name]})"
            self._authors[id] = name
        return self._authors[id]

    def _convert_dates(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            draft.time = self._dates.convert(draft.time)
