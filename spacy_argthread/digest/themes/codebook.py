"""A theme's definition, and the sheet in which users give their own. See docs/themes.md."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...errors import ArgthreadError, brief
from ...export.tables import unguarded
from ...io.column_names import fold
from ...io.sheets import sheets
from ...io.sources import Source
from ...readers.tabular.headers import find_header
from ..meaning import plain_form

COLUMNS = ("id", "name", "description", "examples")
MAX_THEMES = 500
_EXAMPLE_COLUMN = re.compile(r"example(?:comment)?s?\d*")


@dataclass(frozen=True, slots=True)
class Code:
    """`examples` are comments that a person chose, and `seeds` the points that a found theme was
    made of. A sub-theme has a `parent`. `generated` marks a name that a language model wrote.
    `former_text` is its text before a merge, by which it is still matched, so that nothing moves.
    """

    id: str
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    question: str | None = None
    parent: str | None = None
    seeds: tuple[str, ...] = ()
    generated: bool = False
    former_text: str = ""

    @property
    def text(self) -> str:
        return f"{self.name}. {self.description}" if self.description else self.name

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"examples": list(self.examples), "seeds": list(self.seeds)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Code:
        texts = {key: tuple(values.get(key, ())) for key in ("examples", "seeds")}
        return cls(**{**values, **texts})


def codes_for(codes: Sequence[Code], question: str | None) -> list[Code]:
    """Those for this question, and those that name none. Input with no question takes them all."""
    asked = plain_form(question or "")
    return [code for code in codes if not asked or plain_form(code.question or asked) == asked]


def read_codebook(path: Path) -> list[Code]:
    """The first sheet's rows. A row with no id takes its name for one."""
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise ArgthreadError(f"--themes takes a CSV or XLSX sheet; {path} {problem}")
    try:
        rows = next((list(rows) for _, rows in sheets(Source(path, str(path), None))), [])
    except ArgthreadError as error:
        raise ArgthreadError(f"cannot read the themes in {path}: {error}") from error
    first = find_header([cells for _, cells in rows], COLUMNS) or 0
    header = [fold(cell) for cell in rows[first][1]] if rows else []
    if "name" not in header:
        raise ArgthreadError(
            f"{path}, row {rows[first][0] if rows else 1}: no column is called name. Themes are "
            f"read from the first sheet, under a row that names its columns: {', '.join(COLUMNS)}"
        )
    codes: list[Code] = []
    row_of: dict[tuple[str | None, str], int] = {}
    # In a CSV file a cell may span lines, so rows are counted as a spreadsheet shows them.
    extra_lines = 0
    is_workbook = path.suffix.lower() == ".xlsx"
    for line, cells in rows[first + 1 :]:
        row = line - extra_lines
        extra_lines += 0 if is_workbook else sum(cell.count("\n") for cell in cells)
        if len(cells) > 1 and list(map(fold, cells)) == header:  # sheets joined end to end
            continue
        if not is_workbook and any(cell.strip() for cell in cells[len(header) :]):
            raise ArgthreadError(
                f"{path}, row {row}: it has more cells than there are columns. Put quotation "
                "marks round a text that holds a comma"
            )
        code = _code([(name, unguarded(cell)) for name, cell in zip(header, cells, strict=False)])
        if not code.name:
            raise ArgthreadError(f"{path}, row {row}: the theme has no name")
        if (twin := row_of.setdefault((code.question, code.id), row)) != row:
            raise ArgthreadError(
                f"{path}, row {row}: the id {brief(code.id)} is also that of row {twin}."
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
    question = named.get("question", "").strip() or None
    return Code(named.get("id") or name, name, description, tuple(filter(None, lines)), question)
