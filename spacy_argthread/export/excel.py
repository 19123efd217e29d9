"""Writing a workbook within Excel's limits, with users' text kept as text."""

from __future__ import annotations

import io
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from ..errors import ArgthreadError
from ..io.seals import sealed_archive
from ..io.spool import no_temporary_file
from .tables import Cell, looks_like_formula
from .text import visible

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
_MAX_CELL_UNITS = 32_767  # of UTF-16, in which an emoji counts twice
_ESCAPE_LOOKALIKE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def build_workbook(fill: Callable[[Workbook], None]) -> bytes:
    """The sealed file of a write-only workbook, to which `fill` adds the sheets."""
    book, packed = Workbook(write_only=True), io.BytesIO()
    try:
        fill(book)
        book.save(packed)
    except BaseException as error:
        for page in book.worksheets:  # or each complains again when it is collected
            for writer in (page._rows, page._writer):
                with suppress(Exception):
                    writer.close()
        # openpyxl keeps the rows in a temporary file, through lxml if that is installed.
        if isinstance(error, OSError) or type(error).__name__ == "SerialisationError":
            raise no_temporary_file(getattr(error, "strerror", error)) from error
        raise
    return sealed_archive(packed.getvalue())


def check_size(n_rows: int, n_columns: int = 0) -> None:
    """The header counts as a row."""
    for n, limit, name in ((n_rows, MAX_ROWS, "rows"), (n_columns, MAX_COLUMNS, "columns")):
        if n > limit:
            raise ArgthreadError(
                f"{n:,} {name} do not fit an Excel sheet, which holds {limit:,}. Write another "
                "format, or less of the input"
            )


def make_cell(page: Any, value: Cell, style: str | None = None) -> Any:
    """A cell for `page.append`. Text that is too long for it ends in an ellipsis."""
    cell = WriteOnlyCell(page)
    if style:
        cell.style = style
    if not isinstance(value, str):
        cell.value = value
    elif value:
        # Its setter would take "=1+1" for a formula and "#N/A" for an error, and cut an escape.
        cell._value = _ESCAPE_LOOKALIKE.sub("_x005F_", _shortened(visible(value)))
        cell.data_type = "s"
        if looks_like_formula(value):
            cell.quotePrefix = True  # stays text even after the cell is edited
    return cell


def _shortened(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _MAX_CELL_UNITS:
        return text
    return units[: 2 * (_MAX_CELL_UNITS - 1)].decode("utf-16-le", errors="ignore") + "…"
