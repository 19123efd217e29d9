"""Finding the header in a sheet, and naming the cells of the rows below it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from ...errors import ArgthreadError, ThreadError, brief
from ...io.column_names import KNOWN, NAMES, fold, hints_at_text
from ...io.sheets import Row, sheets
from ...io.sources import Source
from ..run import Run
from ..values import to_id
from .cells import EMAIL, is_date, is_sentence, size_in_words
from .headings import invites_views, is_label, is_prompt
from .table import SAMPLE_SIZE, Item, Table

_MAX_TITLE_ROWS = 30
_TOTALS = ("total", "totals", "sum", "合計", "計", "総計")
_DATA = re.compile(r"\s*-?\d[\d.,:/TZ+ -]*")


def sheet_tables(source: Source, run: Run) -> list[Table]:
    """A table for each sheet that is not empty."""
    wanted = [name for names in run.columns.values() for name in names if not name.isdecimal()]
    tables = []
    for index, (sheet, rows) in enumerate(sheets(source, checked=False)):
        if not (first := [cells for _, cells in first_rows(rows)]):
            continue
        at = find_header(first, wanted)
        under = partial(_table, source, index, sheet, first)
        table = under([], 0) if at is None else under(first[at], at + 1)
        table.n_title_rows, table.top, table.under = at or 0, first[:_MAX_TITLE_ROWS], under
        tables.append(table)
    return tables


def _table(
    source: Source,
    index: int,
    sheet: str | None,
    first: list[list[str]],
    header: list[str],
    start: int,
) -> Table:
    source.check_decoded("".join(header))
    names = column_names(header, max(map(len, first[start:]), default=0))
    sample: dict[str, list[str]] = {name: [] for name in names}
    for cells in first[start:]:
        for name, cell in zip(names, cells, strict=False):
            sample[name] += [cell] if cell.strip() else []
    return Table(sheet, sample, partial(_items, source, index, header, names, start))


def first_rows(rows: Iterator[Row]) -> list[Row]:
    """Damage below the first row is left for the reader to meet."""
    first: list[Row] = []
    try:
        for row in islice(rows, SAMPLE_SIZE):
            first.append(row)
    except ArgthreadError:
        if not first:
            raise
    return first


def find_header(rows: list[list[str]], wanted: Collection[str] = ()) -> int | None:
    """The row that is most unlike the rows below it, under any titles. None if all are data.

    A row with one of the `wanted` names is the header.
    """
    rows = [[cell.strip() for cell in row] for row in rows[:SAMPLE_SIZE]]
    sizes = [sum(map(bool, row)) for row in rows]
    if not any(sizes):
        return None
    names = set(map(fold, wanted)) - {""}
    usual = max(Counter(sizes).items(), key=lambda item: (item[1], item[0]))[0]
    full = [i for i, size in enumerate(sizes[:_MAX_TITLE_ROWS]) if 2 * size > usual]
    best, best_merit = None, 0.0
    for i in full[:3] if max(sizes) == 1 else full:
        folded = set(map(fold, rows[i]))
        is_wider = all(sizes[above] < sizes[i] for above in full if above < i)
        # Under a row that is as wide, only names tell a header from data.
        is_named = len(folded & KNOWN) >= min(sizes[i], 2)
        is_named |= any(is_prompt(cell) or is_label(cell) for cell in rows[i])
        if not (is_wider or folded & names or (is_named and not _has_data(rows[:i], sizes[i]))):
            continue
        merit = 100 * len(folded & names) + _merit(rows[i], rows[i + 1 : i + 31])
        if merit > best_merit or (merit == best_merit and is_wider and sizes[i] > 1):
            best, best_merit = i, merit
    return best


def _has_data(rows: list[list[str]], width: int) -> bool:
    """Whether the rows are more than titles and a few lines such as `Exported, 1 May`."""
    full = [[cell for cell in row if cell] for row in rows if sum(map(bool, row)) >= width]
    if width > 2 and (len(full) > 2 or any(_is_figure(cell) for row in full for cell in row)):
        return True
    return width > 1 and any(is_sentence(cell) for row in full for cell in row[1:])


def _merit(row: list[str], below: list[list[str]]) -> float:
    below = [other for other in below if other != row]  # files may be joined end to end
    return sum(
        _as_heading(cell, [other[i] for other in below if i < len(other) and other[i]])
        for i, cell in enumerate(row)
        if cell
    )


def _as_heading(cell: str, below: list[str]) -> float:
    """Above 0 if the cell looks like the heading of the values below, and under 0 if like one."""
    if _is_figure(cell):
        return -1
    if fold(cell) in KNOWN and below.count(cell) < 2:
        return 2 if fold(cell) in NAMES["text"] else 1
    if is_label(cell) and cell not in below:
        return 1.5
    if is_prompt(cell) or (hints_at_text(cell) and cell.endswith(("?", "？", ":", "："))):
        return 1.5
    if cell in below:
        return 0 if len(set(below)) == 1 and len(below) > 1 else -1
    if below and all(map(_is_figure, below[:5])):
        return 1
    if 3 * len(set(below)) <= 2 * len(below) > 0 and not all(map(is_sentence, below)):
        return 0.5
    if cell.endswith((".", "!", "。", "！")) or (is_sentence(cell) and cell[-1] not in "?？:："):
        return -1
    if " " not in cell and invites_views(cell):
        return 0.5
    is_short = size_in_words(cell) < 5 and (
        hints_at_text(cell) or all(len(value) > 2 * len(cell) for value in below[:5])
    )
    return 0.5 if is_short else 0


def _is_figure(cell: str) -> bool:
    return len(cell) < 100 and bool(_DATA.fullmatch(cell) or EMAIL.fullmatch(cell) or is_date(cell))


def column_names(header: list[str], width: int) -> list[str]:
    """Columns with no name, or a name already taken, are told apart by their number."""
    names: dict[str, None] = {}
    for number, cell in enumerate([*header, *[""] * (width - len(header))], 1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _is_furniture(cells: list[str]) -> bool:
    """A row of totals, or of dashes only."""
    first, *rest = (cell.strip() for cell in cells if cell.strip())
    if fold(first[:20]) in _TOTALS:
        return bool(rest) and all(_DATA.fullmatch(cell) for cell in rest)
    return not "".join([first, *rest]).strip("-=`")


def _damage(source: Source, cells: list[str]) -> str | None:
    try:
        source.check_decoded("".join(cells))
    except ArgthreadError as error:
        return str(error)
    return None


def _id_in(names: list[str], cells: list[str]) -> str | None:
    """The id of a damaged row, so that it can be named and excluded."""
    ids = (cell for name, cell in zip(names, cells, strict=False) if fold(name) in NAMES["id"])
    return next((to_id(id) for id in ids if id.isprintable()), None)


def _items(
    source: Source, index: int, header: list[str], names: list[str], start: int, run: Run
) -> Iterator[Item]:
    has_short_rows = has_long_rows = False
    for sheet, rows in islice(sheets(source, checked=False), index, index + 1):
        for line, cells in islice(rows, start, None):
            place = (
                f"{source.name}:{line}" if sheet is None else f"{source.name}, {sheet} row {line}"
            )
            if problem := _damage(source, cells):
                run.refuse(ThreadError(problem, place, post=_id_in(names, cells)), 1)
                continue
            if len(cells) > 1 and [cells[0].lstrip("\ufeff"), *cells[1:]] == header:
                continue  # files that were joined end to end
            if len(names) > 1 and _is_furniture(cells):
                run.warn(f"the row {brief(cells, 50)} is not read as a post", place)
                continue
            sizes = f"this row has {len(cells)} cells and the header has {len(header)}"
            if sheet is None and len(cells) < len(header):
                if not (has_short_rows or source.ends_with_newline):
                    raise ThreadError(f"{sizes}: the file seems truncated", place)
                has_short_rows = True
            if (
                sheet is None
                and header
                and not has_long_rows
                and "".join(cells[len(header) :]).strip()
            ):
                has_long_rows = True
                run.warn(f"{sizes}, so the rest goes to meta. Is a separator not quoted?", place)
            named = names if len(cells) <= len(names) else column_names(header, len(cells))
            yield Item(dict(zip(named, cells, strict=False)), place)
