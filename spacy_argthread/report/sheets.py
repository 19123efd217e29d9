"""The digest as a workbook. `--themes` and `--corrections` read its first two sheets back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from ..digest.sheets import Sheet
from ..export.excel import build_workbook, check_size, make_cell
from ..export.tables import Cell, sealed_csv
from .blocks import Heading, Item, Paragraph
from .count_sheets import count_sheets
from .findings import findings_section
from .method import method_section
from .words import Words, choose_language

_WIDTHS = {
    "name": 40,
    "description": 40,
    "question": 36,
    "theme": 36,
    "other themes": 36,
    "group": 26,
    "text": 80,
    "examples": 70,
    "notes": 120,
}
_WRAPPED = ("name", "description", "text", "notes")


def themes_to_csv(themes: Sheet) -> bytes:
    return sealed_csv([themes.header, *themes.rows])


def to_xlsx(digest: Item, themes: Sheet, comments: Sheet, lang: str | None = None) -> bytes:
    words = Words(choose_language(lang, digest["language"]))
    names = get_column_letter(themes.header.index("name") + 1)
    # A list that is spelled out holds only 255 characters, and no commas.
    lists = {"theme": f"Themes!${names}$2:${names}${max(2, len(themes.rows) + 1)}"}

    def fill(book: Workbook) -> None:
        _add_styles(book)
        _add_sheet(book, "Themes", themes)
        _add_sheet(book, "Comments", comments, lists)
        notes = _lay_out(book, "Notes", ["notes"])
        for text, style in _notes(digest, words):
            notes.append([make_cell(notes, text, style)])
        for title, sheet in count_sheets(digest, words):
            _add_sheet(book, title, sheet)

    return build_workbook(fill)


def _notes(digest: Item, words: Words) -> Iterator[tuple[str, str]]:
    """The report's first and last pages, each line with its style."""
    for section in (findings_section(digest, words), method_section(digest, words)):
        yield section.heading, "subheading"
        for block in section.blocks:
            if isinstance(block, Heading):
                yield block.text, "subheading"
            elif isinstance(block, Paragraph):
                yield words.sentences(block.label, block.text), "wrapped"


def _add_styles(book: Workbook) -> None:
    top, wrapped = Alignment(vertical="top"), Alignment(vertical="top", wrap_text=True)
    line = Side("thin", color="D9D9D9")

    def add(name: str, colour: str = "000000", bold: bool = False, **looks: Any) -> None:
        book.add_named_style(NamedStyle(name, Font("Calibri", 11, bold, color=colour), **looks))

    add("heading", "FFFFFF", True, fill=PatternFill("solid", "33475B"), alignment=wrapped)
    add("subheading", bold=True, alignment=wrapped)
    add("plain", alignment=top)
    add("wrapped", alignment=wrapped)
    add("share", alignment=top, number_format="0%")
    yellow, box = PatternFill("solid", "FFF9E0"), Border(line, line, line, line)
    add("editable", fill=yellow, border=box, alignment=wrapped)
    add("record", "999999", alignment=Alignment(vertical="top", horizontal="fill"))


def _lay_out(book: Workbook, title: str, header: list[str]) -> Any:
    page = book.create_sheet(title)
    for number, name in enumerate(header, 1):
        width = _WIDTHS.get(name, max(10, min(len(name) + 4, 26)))
        page.column_dimensions[get_column_letter(number)].width = width
    page.freeze_panes = "A2"
    page.append([make_cell(page, name, "heading") for name in header])
    return page


def _add_sheet(
    book: Workbook, title: str, sheet: Sheet, lists: dict[str, str] | None = None
) -> None:
    """`lists` has the ranges from which some of the yellow columns take their choices."""
    last = len(sheet.rows) + 1
    check_size(last, len(sheet.header))
    page = _lay_out(book, title, sheet.header)
    page.auto_filter.ref = f"A1:{get_column_letter(len(sheet.header))}{last}"
    for name, choices in sheet.choices.items():
        if choices and sheet.rows:
            letter = get_column_letter(sheet.header.index(name) + 1)
            formula = (lists or {}).get(name) or f'"{",".join(choices)}"'
            cells = f"{letter}2:{letter}{last}"
            page.data_validations.append(DataValidation("list", formula, sqref=cells))
    styles = [_style(name, sheet) for name in sheet.header]
    for row in sheet.rows:
        page.append([_cell(page, value, style) for value, style in zip(row, styles, strict=True)])


def _style(column: str, sheet: Sheet) -> str:
    if column in sheet.choices:
        return "editable"
    if column.startswith("argthread_"):
        return "record"
    if column.startswith("share"):
        return "share"
    return "wrapped" if column in _WRAPPED else "plain"


def _cell(page: Any, value: Cell, style: str) -> Any:
    is_blank = value in (None, "") and style != "editable"
    return None if is_blank else make_cell(page, value, style)
