"""Finding the header in a sheet, and naming the cells of the rows below it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from ...errors import ArgthreadError, ThreadError, brief
from ...io.column_names import KNOWN, NAMES, fold, hints_at_text
from ...io.sheets import Row, sheets
from ...io.sources import Source
from ..run import Run
from ..values import to_id
from .table import SAMPLE_SIZE, Item, Table

_MAX_TITLE_ROWS = 30
_TOTALS = ("total", "totals", "sum", "合計", "計", "総計")
_DATA = re.compile(r"\s*-?\d[\d.,:/TZ+ -]*")


def sheet_tables(source: Source, run: Run) -> list[Table]:
    """A table for each sheet that is not empty."""
    wanted = {fold(name) for name in run.columns.values() if not name.isdecimal()} - {""}
    tables = []
    for index, (sheet, rows) in enumerate(sheets(source, checked=False)):
        if not (first := [cells for _, cells in first_rows(rows)]):
            continue
        at = _find_header(first, wanted)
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


def _find_header(rows: list[list[str]], wanted: set[str]) -> int | None:
    """The row that names most known columns, or else the first full row if it is not data."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    width = max(Counter(map(len, filled)).items(), key=lambda item: (item[1], item[0]))[0]
    top = filled[:_MAX_TITLE_ROWS]
    full = [i for i, row in enumerate(top) if 2 * len(row) > width]

    def merit(i: int) -> int:
        names = set(map(fold, top[i]))
        if names & wanted:
            return 100 + len(names & wanted) + len(names & KNOWN)
        if any(_DATA.fullmatch(cell) for cell in top[i]) and len(names & KNOWN) < 2:
            return 0
        return len(names & KNOWN) + bool(names.intersection(NAMES["text"]))

    if not full:
        return None
    best = max(full, key=merit)
    if width == 1 and len(top[best]) == 1:  # below a title, a header can only be told by its name
        best = max(full[:3], key=merit)
    above_is_title = all(len(top[i]) < len(top[best]) or width == 1 for i in full if i < best)
    if merit(best) >= 3 or (merit(best) and above_is_title):
        return best
    first = next((i for i in full if len(top[i]) >= width), full[0])
    return first if merit(first) or _could_be_header(top[first], top[first + 1 :]) else None


def _could_be_header(cells: list[str], below: list[list[str]]) -> bool:
    """Labels and survey questions are headers; numbers, dates and statements are data."""
    if any(map(_is_prompt, cells)):
        return True
    longest = max(cells, key=len)
    if any(map(_DATA.fullmatch, cells)) or longest.endswith((".", "!", "。", "！")):
        return False
    if len(cells) > 1:
        return True
    is_label = len(longest) <= (40 if longest.isascii() else 15) and longest.count(" ") < 3
    return is_label and (
        hints_at_text(longest) or all(len(row[0]) > 2 * len(longest) for row in below[:5])
    )


def _is_prompt(cell: str) -> bool:
    return bool(re.match(r"(Q|問|設問) ?\d", cell)) or (
        hints_at_text(cell)
        and bool(re.search(r"^Please |[?？:：]$|ください。?$", cell))
        and len(cell) < 120
    )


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
