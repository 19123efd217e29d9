"""The sheet as an Excel workbook, laid out for reading and correcting."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from rich.cells import cell_len

from ..thread import ROLES, Thread
from .excel import build_workbook, check_size, make_cell
from .record import COLUMN
from .sheet import FIRST_ROW, Sheet, build_sheet
from .stances import STANCES
from .tables import Cell

_MAX_HEIGHT = 409
_WIDTHS = {"row": 7, "author": 15, "text": 70, "target_text": 50, "thread": 16, "model": 18}
_CHOICES = {"role": ROLES, "stance": STANCES, "corrected": ("yes", "role")}
_HINTS = {
    "role": "claim: a position. premise: a reason for or against something in the same post. "
    "none: anything else.",
    "links_to": "The number in the row column of the sentence that this one is about. "
    "A premise links within its post; a claim links to a post that it replies to. Empty: no link.",
    "stance": "Does this sentence support or attack the one that it links to? neither: it takes "
    "no side. Empty: the side is not known.",
    "corrected": "Changes are found without this. Choose yes to keep a row that is right as it "
    "is, even if a newer model disagrees; role keeps only its role.",
}


def write_xlsx(threads: Iterable[Thread], stream: IO[bytes]) -> None:
    with build_sheet(threads) as sheet:
        check_size(sheet.n_rows + 1, len(sheet.header))
        stream.write(build_workbook(partial(_fill, sheet)))


def _fill(sheet: Sheet, book: Workbook) -> None:
    _add_styles(book)
    page = book.create_sheet("Sentences")
    _lay_out(page, sheet)
    page.append([_cell(page, name, "heading") for name in sheet.header])
    styles = [_style_of(name) for name in sheet.header]
    for number, row in enumerate(sheet.rows, FIRST_ROW):
        page.row_dimensions[number].height = _height(dict(zip(sheet.header, row, strict=True)))
        page.append([_cell(page, v, style) for v, style in zip(row, styles, strict=True)])
        del page.row_dimensions[number]
    page.close()


def _add_styles(book: Workbook) -> None:
    top, wrapped = Alignment(vertical="top"), Alignment(vertical="top", wrap_text=True)
    centred = Alignment(vertical="top", horizontal="center")
    line = Side("thin", color="D9D9D9")
    box = Border(left=line, right=line, top=line, bottom=line)

    def add(name: str, colour: str = "000000", bold: bool = False, **looks: Any) -> None:
        book.add_named_style(NamedStyle(name, Font("Calibri", 11, bold, color=colour), **looks))

    add("heading", "FFFFFF", True, fill=PatternFill("solid", "33475B"), alignment=top)
    add("plain", alignment=top)
    add("row number", alignment=centred)
    add("sentence", alignment=wrapped)
    add("target", "666666", alignment=wrapped)
    add("editable", fill=PatternFill("solid", "FFF9E0"), border=box, alignment=centred)
    add("record", "999999", alignment=Alignment(vertical="top", horizontal="fill"))


def _style_of(column: str) -> str:
    if COLUMN.fullmatch(column):
        return "record"
    if column in _HINTS:
        return "editable"
    return {"row": "row number", "text": "sentence", "target_text": "target"}.get(column, "plain")


def _lay_out(page: Any, sheet: Sheet) -> None:
    letters = {name: get_column_letter(i) for i, name in enumerate(sheet.header, 1)}
    last = max(FIRST_ROW, sheet.n_rows + 1)
    for name, letter in letters.items():
        page.column_dimensions[letter].width = _WIDTHS.get(name, max(10, min(len(name) + 4, 24)))
    page.freeze_panes = f"B{FIRST_ROW}"
    page.auto_filter.ref = f"A1:{letters[sheet.header[-1]]}{last}"
    for name, hint in _HINTS.items():
        if name in _CHOICES:
            rule = DataValidation("list", f'"{",".join(_CHOICES[name])}"')
        else:
            rule = DataValidation("whole", str(FIRST_ROW), str(last), operator="between")
        rule.promptTitle, rule.prompt, rule.error = name, hint, hint
        rule.allowBlank = rule.showInputMessage = rule.showErrorMessage = True
        rule.add(f"{letters[name]}{FIRST_ROW}:{letters[name]}{last}")
        page.data_validations.append(rule)
    role, post, text = letters["role"], letters["post"], letters["text"]
    claims = FormulaRule([f'${role}{FIRST_ROW}="claim"'], font=Font(bold=True))
    page.conditional_formatting.add(f"{text}{FIRST_ROW}:{role}{last}", claims)
    new_post = f"${post}{FIRST_ROW}<>${post}{FIRST_ROW - 1}"
    ruled = FormulaRule([new_post], border=Border(top=Side("thin", color="33475B")))
    page.conditional_formatting.add(f"A{FIRST_ROW}:{letters['author']}{last}", ruled)


def _height(row: dict[str, Cell]) -> int:
    """In points. Not every program fits a row to its wrapped text when it opens the file."""
    n_lines = max(
        sum(cell_len(line) // _WIDTHS[name] + 1 for line in str(row[name] or "").split("\n"))
        for name in ("text", "target_text")
    )
    return min(15 * n_lines + 3, _MAX_HEIGHT)


def _cell(page: Any, value: Cell, style: str) -> Any:
    return None if value is None and style != "editable" else make_cell(page, value, style)
