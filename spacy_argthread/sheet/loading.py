"""An exported sheet's file, however its rows and columns were moved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import ArgthreadError, brief
from ..export import record as records
from ..export.added import Cells
from ..export.record import Record
from ..export.sheet import FIRST_ROW, column_key, is_own_column
from ..export.tables import unguarded
from .rows import Row, read_row, row_number

_NEEDED = ("row", "role", "links_to", "stance")


class _WrongColumns(ArgthreadError):
    """The file is an exported sheet, but its header cannot be used."""


@dataclass
class LoadedSheet:
    threads: list[dict[int, Row]] = field(default_factory=list)  # each by row number, in order
    problems: list[str] = field(default_factory=list)  # rows that cannot be used, and why
    added_columns: list[str] = field(default_factory=list)

    def rows(self) -> Iterator[Row]:
        return (row for thread in self.threads for row in thread.values())


def is_sheet_header(header: Iterable[object]) -> bool:
    """Is this the header row of an exported sheet, of any version?"""
    return any(records.COLUMN.fullmatch(column_key(str(cell)[:100])) for cell in header)


def load_sheet(path: Path | str, *, encoding: str | None = None) -> LoadedSheet:
    """Read every page that has the sheet's header. The order of rows and columns is free."""
    sheet = LoadedSheet()
    threads: dict[tuple[str | None, int, str], dict[int, Row]] = {}
    for cells, parts, added in _cells(path, encoding, sheet.added_columns):
        record, number = Record.from_cells(parts), row_number(cells["row"])
        where = f"{path}, row {number or brief(cells['row'])}"
        if record is None:
            if any(parts) or number or cells["role"]:
                sheet.problems.append(
                    f"{where}: its record, in the last column, is missing or changed"
                )
        elif number != record.row:
            sheet.problems.append(
                f"{where}: it has the record of row {record.row}. Was it renumbered, or were only "
                "some columns sorted?"
            )
        else:
            is_prefilled = record.role is not None and cells.get("model") != ""
            row = replace(read_row(record, cells, where), added=added, is_prefilled=is_prefilled)
            rows = threads.setdefault((record.thread, record.first, record.digest), {})
            twin = rows.setdefault(record.row, row)
            if not (twin.is_edited or twin.problem):
                rows[record.row] = row
            elif twin != row and (row.is_edited or row.problem):
                problem = "it is in the sheet twice, with different corrections"
                rows[record.row] = Row(record, where, problem=problem)
            if twin.added or added:
                rows[record.row] = replace(rows[record.row], added={**twin.added, **added})
    for key in sorted(threads, key=lambda key: key[1]):
        rows = dict(sorted(threads[key].items()))
        if sheet.added_columns:  # a first row names them all, which keeps their order
            number, row = next(iter(rows.items()))
            rows[number] = replace(
                row, added={**dict.fromkeys(sheet.added_columns, ""), **row.added}
            )
        sheet.threads.append(rows)
    sheet.problems += [f"{row.where}: {row.problem}" for row in sheet.rows() if row.problem]
    return sheet


def holds_work(path: Path) -> bool:
    """Is this an exported sheet in which someone has changed labels, rows or columns?"""
    try:
        sheet = load_sheet(path)
    except ArgthreadError as error:
        return isinstance(error.__cause__, _WrongColumns)
    has_new_column = sheet.added_columns and not any(row.record.added for row in sheet.rows())
    last = max((row.record.first + row.record.rows for row in sheet.rows()), default=FIRST_ROW)
    has_lost_rows = sum(map(len, sheet.threads)) < last - FIRST_ROW
    is_changed = any(row.is_changed for row in sheet.rows())
    return bool(sheet.problems or has_new_column or has_lost_rows or is_changed)


def _cells(
    path: Path | str, encoding: str | None, added_columns: list[str]
) -> Iterator[tuple[dict[str, str], list[str], Cells]]:
    """Each row's cells by column name, the parts of its record, and what else is filled in."""
    from ..io.sheets import sheets  # slow to import
    from ..io.sources import Source

    found = False
    try:
        for _, rows in sheets(Source(Path(path), str(path), encoding)):
            columns: dict[str, int] = {}
            for _, cells in rows:
                # Below a header, only the record's own cell can show that a row is another header.
                at = columns.get(records.column_names(1)[0])
                if is_sheet_header(cells if at is None else cells[at : at + 1]):
                    found, columns = True, _columns(cells)
                    ours = {i for name, i in columns.items() if is_own_column(name)}
                    headings = _added_headings(cells, ours)
                    added_columns += [n for n in headings.values() if n not in added_columns]
                    parts = _record_columns(columns)
                elif columns:
                    named = {
                        n: cells[i].strip() if i < len(cells) else "" for n, i in columns.items()
                    }
                    added = {
                        headings.get(i, f"column {i + 1}"): unguarded(cell)
                        for i, cell in enumerate(cells)
                        if i not in ours and cell.strip()
                    }
                    yield named, [named[name] for name in parts], added
        if not found:
            raise ArgthreadError(
                f"is not a sheet that argthread exported: it has no column "
                f"{records.column_names(1)[0]}. Correct the file from `--output sheet.xlsx`, and "
                "keep its last column"
            )
    except ArgthreadError as error:
        if getattr(error, "source", None):
            raise
        raise ArgthreadError(f"{path}: {error}") from error


def _columns(header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for i, name in enumerate(map(column_key, header)):
        match = records.COLUMN.fullmatch(name)
        if match and int(match["version"]) != records.VERSION:
            raise _WrongColumns(
                f"has sheet version {match['version']}, and this release of spacy-argthread reads "
                f"version {records.VERSION}"
            )
        if name in columns and name in (*_NEEDED, "corrected"):
            raise _WrongColumns(f"has two columns named {name}. Rename the one that is not meant")
        if name:
            columns.setdefault(name, i)
    if missing := [name for name in _NEEDED if name not in columns]:
        raise _WrongColumns(f"has lost its column {', '.join(missing)}")
    return columns


def _record_columns(columns: Iterable[str]) -> list[str]:
    matches = filter(None, map(records.COLUMN.fullmatch, columns))
    return [match[0] for match in sorted(matches, key=lambda match: int(match["part"] or 1))]


def _added_headings(header: list[str], ours: set[int]) -> dict[int, str]:
    """As the analyst wrote them. One that another column has already gets a number."""
    headings: dict[int, str] = {}
    for i, cell in enumerate(header):
        if i not in ours and (name := unguarded(cell).strip("\ufeff")):
            is_taken = is_own_column(name) or name in headings.values()
            headings[i] = f"{name} ({i + 1})" if is_taken else name
    return headings
