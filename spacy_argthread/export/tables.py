"""Rows as CSV that a spreadsheet program shows as it was meant."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO

from ..io import seals

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")

Cell = str | int | float | None


def write_rows(rows: Iterable[Sequence[Cell]], stream: IO[str]) -> None:
    stream.write("\ufeff")  # without it, Excel does not take the file for UTF-8
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_guarded, row) for row in rows)


def sealed_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """The first row is the header. It gains an empty column, whose heading is the seal."""
    header, *body = rows
    text = io.StringIO()
    write_rows(chain([[*header, seals.BLANK]], ([*row, ""] for row in body)), text)
    return seals.sealed(text.getvalue().encode(errors="backslashreplace"))


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a CSV cell from being a formula."""
    return (cell[1:] if cell.startswith("'") and looks_like_formula(cell[1:]) else cell).strip()


def _guarded(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell
