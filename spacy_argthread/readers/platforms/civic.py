"""What the readers of consultation platforms' tables share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import Any

from ...io.column_names import fold
from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..tabular.finder import find_tables
from ..tabular.table import Item
from ..values import to_int, to_text


def items(source: Source, run: Run) -> Iterator[Item]:
    for table in find_tables(source, run):
        yield from table.items(run)


def read_rows(
    sources: list[Source],
    run: Run,
    to_draft: Callable[[Item, DateColumn], Draft],
    rows: Callable[[Source, Run], Iterator[Item]] = items,
) -> Iterator[Thread]:
    dates = DateColumn(run.date_order)

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        for item in rows(source, run):
            with run.guard(item.place, 1, item.folded.get("id")):
                yield to_draft(item, dates)

    def convert_dates(drafts: list[Draft]) -> None:
        for draft in drafts:
            draft.time = dates.convert(draft.time)

    yield from join(sources, run, collect, convert_dates)
    if problem := dates.problem():
        run.warn(problem, sources[0].name)


def other_columns(item: Item, used: Collection[str]) -> dict[str, Any]:
    """The rest of a row, for meta. Counts become numbers."""
    meta = {}
    for name, value in item.values.items():
        if fold(name) not in used and value not in (None, "", []):
            number = to_int(value)
            meta[name] = (
                number
                if number is not None
                else to_text(value)
                if isinstance(value, str)
                else value
            )
    return meta
