"""Comments and surveys in a CSV, TSV, XLSX or JSON file of no particular platform."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...errors import ArgthreadError, brief
from ...io.sources import NotADiscussion, Source
from ...thread import Thread
from ..run import Run
from ..values import present
from . import links
from .cells import cell_text, is_contact
from .columns import Columns
from .finder import find_tables
from .kinds import Column
from .rows import Rows
from .survey_tools import with_tool
from .table import Table

_MAX_VALUES = 1000  # different ones, that are counted in a column
_MAX_VALUE_CHARS = 2000


def read(source: Source, run: Run, *, as_survey: bool = False) -> Iterator[Thread]:
    chosen = choose_tables(source, run, as_survey=as_survey)
    for table, columns in chosen:
        if columns.problem:
            raise columns.problem
        _record(table, columns, source, run)
        name = source.label if len(chosen) == 1 else f"{source.label}:{table.sheet}"
        yield from Rows(table, columns, source, run, name).threads()
        for message in _unread(table, columns, run):
            run.warn(message, source.name)


def choose_tables(
    source: Source, run: Run, *, as_survey: bool = False
) -> list[tuple[Table, Columns]]:
    """The sheets that hold comments, or else one whose `problem` says why none does.

    If some sheets are a survey or name their text column, the others are notes.
    """
    given = {kind: names for kind, names in run.columns.items() if kind != "replies"}
    tables = [with_tool(table) for table in find_tables(source, run) if table.sample]
    pairs, problems = [], {}
    for table in tables:
        try:
            is_survey = as_survey and len(tables) == 1
            columns = Columns(table, given, _count(table, source, run), as_survey=is_survey)
            if as_survey and columns.problem:
                columns = Columns(table, given, _count(table, source, run), as_survey=True)
            pairs.append((table, columns))
        except ArgthreadError as error:
            problems[table.sheet] = error
    if problems and not pairs:
        raise next(iter(problems.values()))
    usable = [pair for pair in pairs if not pair[1].problem]
    unclear = [p for p in pairs if not isinstance(p[1].problem, NotADiscussion | None)]
    chosen = [pair for pair in usable if pair[1].is_survey] if as_survey else []
    chosen = chosen or [p for p in usable if p[1].is_named] or unclear[:1] or usable or pairs[:1]
    problems |= {table.sheet: columns.problem for table, columns in pairs if columns.problem}
    for table in tables:
        if not any(table is other or columns.problem for other, columns in chosen):
            reason = problems.get(table.sheet, "it holds no survey, and no column named as text")
            run.skip_sheet(source, table.sheet, str(reason))
    return chosen


def _count(table: Table, source: Source, run: Run) -> dict[str, Counter[str]]:
    """Few may answer a question, so each column's values are sought in the whole table."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in table.sample}
    quiet = run.quiet()
    with quiet.guard(source.name):
        for item in table.items(quiet):
            for name, found in counts.items():
                if len(found) < _MAX_VALUES and (text := cell_text(item.values.get(name))):
                    found[text[:_MAX_VALUE_CHARS]] += 1
    return counts


def _record(table: Table, columns: Columns, source: Source, run: Run) -> None:
    fields = columns.fields | {"text": columns.texts[0]}
    fields |= present(author=next(iter(columns.names), None))
    entry = {"sheet": table.sheet, "columns": fields, "title_rows": table.n_title_rows}
    source.tables.append(entry | ({"questions": columns.texts} if columns.is_survey else {}))
    run.receipt.columns += [
        {"file": source.name, "sheet": table.sheet} | _described(column)
        for column in columns.all.values()
    ]


def _described(column: Column) -> dict[str, Any]:
    """A receipt is kept and passed on, so it shows only values that several people gave."""
    is_closed = column.kind in ("category", "side")
    common = [v for v, n in column.counts.most_common(3) if n > 1 and not is_contact(v)]
    values = common if is_closed else list(column.counts)[: column.kind == "time"]
    return {"name": column.label, "kind": column.kind, "values": values, "note": column.note}


def _unread(table: Table, columns: Columns, run: Run) -> Iterator[str]:
    """What the table seems to hold besides: a warning that names the option that reads it."""
    if columns.unread and "text" not in run.columns:
        yield (
            f"more text in {', '.join(map(brief, columns.unread[:5]))} goes to meta and is not "
            f"analysed. --column {brief('text=' + columns.unread[0], 200)} reads it; repeat that "
            "option for each column that is wanted"
        )
    rest = columns.of_kind("other", "category", "id")
    if nests := [c.name for c in rest if links.holds_posts(table.sample[c.name])]:
        yield (
            f"{brief(nests[0])} seems to hold replies, which go to meta and are not analysed. "
            f"--column {brief('replies=' + nests[0].partition('.')[0])} reads them as posts"
        )
    is_settled = columns.is_survey or {"parent", "path"} & {*columns.fields, *run.columns}
    if "id" in columns.fields and not is_settled:
        id = columns.all[columns.fields["id"]]
        if found := [column.name for column in rest if links.holds_parents(column, id)]:
            yield (
                f"{brief(found[0])} seems to say which post each one replies to, but goes to meta. "
                f"--column {brief('parent=' + found[0])} reads it so"
            )
