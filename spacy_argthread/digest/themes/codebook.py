"""The sheet in which users give their own themes. docs/digest.md describes it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import ArgthreadError, brief
from ...export.tables import unguarded
from ...io.column_names import fold
from ...io.sheets import sheets
from ...io.sources import Source

COLUMNS = ("id", "name", "description", "examples")
MAX_THEMES = 500
_EXAMPLE_COLUMN = re.compile(r"example(?:comment)?s?\d*")


@dataclass(frozen=True, slots=True)
class Code:
    id: str
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.name}. {self.description}" if self.description else self.name


def read_codebook(path: Path) -> list[Code]:
    """The first sheet's rows. A row with no id takes its name for one."""
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise ArgthreadError(f"--themes takes a CSV or XLSX sheet; {path} {problem}")
    try:
        rows = next((list(rows) for _, rows in sheets(Source(path, str(path), None))), [])
    except ArgthreadError as error:
        raise ArgthreadError(f"cannot read the themes in {path}: {error}") from error
    header = [fold(cell) for cell in rows[0][1]] if rows else []
    if "name" not in header:
        raise ArgthreadError(
            f"{path}, row {rows[0][0] if rows else 1}: no column is called name. The first row of "
            f"a sheet of themes names its columns: {', '.join(COLUMNS)}"
        )
    codes: list[Code] = []
    row_of: dict[str, int] = {}
    # In a CSV file a cell may span lines, so rows are counted as a spreadsheet shows them.
    extra_lines = 0
    is_workbook = path.suffix.lower() == ".xlsx"
    for line, cells in rows[1:]:
        row = line - extra_lines
        extra_lines += 0 if is_workbook else sum(cell.count("\n") for cell in cells)
        if any(cell.strip() for cell in cells[len(header) :]):
            raise ArgthreadError(
                f"{path}, row {row}: it has more cells than there are columns. Put quotation "
                "marks round a text that holds a comma"
            )
        code = _code([(name, unguarded(cell)) for name, cell in zip(header, cells, strict=False)])
        if not code.name:
            raise ArgthreadError(f"{path}, row {row}: the theme has no name")
        if row_of.setdefault(code.id, row) != row:
            raise ArgthreadError(
                f"{path}, row {row}: the id {brief(code.id)} is also that of row {row_of[code.id]}."
                " To merge two themes, give them the same name and different ids"
            )
        codes.append(code)
    if not 0 < len(codes) <= MAX_THEMES:
        raise ArgthreadError(f"{path} has {len(codes):,} themes; it needs 1 to {MAX_THEMES}")
    return codes


def _code(cells: list[tuple[str, str]]) -> Code:
    named = dict(reversed(cells))
    name, description = (" ".join(named.get(key, "").split()) for key in ("name", "description"))
    lines = (
        line.strip()
        for column, cell in cells
        if _EXAMPLE_COLUMN.fullmatch(column)
        for line in cell.splitlines()
    )
    return Code(named.get("id") or name, name, description, tuple(filter(None, lines)))
