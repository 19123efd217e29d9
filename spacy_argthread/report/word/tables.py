"""Tables that fit the page, and repeat their header on the next."""

from __future__ import annotations

from typing import Any

from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Cm, Emu

from ..blocks import Table, plain
from .template import TEXT_WIDTH, element

_NAME_WIDTH, _FIGURE_WIDTH = Cm(3.2), Cm(2.3)  # the least, and the most
_UNBROKEN_ROWS = 16


def add_table(document: Any, table: Table) -> None:
    n_figures = len(table.header) - 1
    figure = min(_FIGURE_WIDTH, (TEXT_WIDTH - _NAME_WIDTH) // n_figures)
    widths = [TEXT_WIDTH - n_figures * figure, *[figure] * n_figures]
    drawn = document.add_table(0, len(widths), "List Table 3 Accent 1")
    drawn.autofit = False
    drawn._tbl.tblPr.append(element("w:tblCaption", {"w:val": plain(table.caption)[:255]}))
    for column, width in zip(drawn.columns, widths, strict=True):
        column.width = Emu(width)
    for number, texts in enumerate([table.header, *table.rows]):
        row = drawn.add_row()
        properties = row._tr.get_or_add_trPr()
        properties.append(element("w:cantSplit"))
        if number == 0:
            properties.append(element("w:tblHeader"))
        stays_with_next = number < len(table.rows) <= _UNBROKEN_ROWS or number < 2
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            [paragraph] = cell.paragraphs
            paragraph.style = "No Spacing"
            paragraph.add_run(plain(text))
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if place else None
            paragraph.paragraph_format.keep_with_next = stays_with_next or None
            if number == 0:
                cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
