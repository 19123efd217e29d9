"""A document as DOCX, in Word's own styles, so that a council can restyle it."""

from __future__ import annotations

import io
import re
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from ..export.text import visible
from .blocks import Block, Chart, Run

_FOR, _AGAINST, _NEITHER, _INK = "0068A5", "B84A00", "9A9D9F", "44505C"
_PARTS = (("█", _FOR), ("▓", _AGAINST), ("░", _NEITHER))
_STYLES = {"text": "Normal", "note": "Note", "warning": "Warning", "quote": "Quote"}
_TEXT_WIDTH, _BAR_WIDTH, _COUNT_WIDTH = 16.6, 4.6, 1.7  # in centimetres


def to_docx(blocks: list[Block | Chart]) -> bytes:
    document = _blank()
    # Asked for by name, a style costs a search of all styles for each paragraph.
    styles = {style.name: style.style_id for style in document.styles}
    for number, block in enumerate(blocks):
        if isinstance(block, Chart):
            _add_chart(document, block)
            continue
        paragraph = document.add_paragraph()
        paragraph._p.style = styles[_style(block)]
        for run in block.runs:
            _add_run(paragraph, run)
        if block.anchor:
            name = _bookmark(block.anchor)
            paragraph._p.append(_element("w:bookmarkStart", {"w:id": str(number), "w:name": name}))
            paragraph._p.append(_element("w:bookmarkEnd", {"w:id": str(number)}))
    packed = io.BytesIO()
    document.save(packed)
    return packed.getvalue()


def _blank() -> Any:
    document = docx.Document()
    about = document.core_properties
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    [page] = document.sections
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm((21 - _TEXT_WIDTH) / 2)
    document.styles["Normal"].font.name = "Calibri"
    for name, size, colour in (("Note", 9, "5F666E"), ("Warning", 11, _AGAINST)):
        style = document.styles.add_style(name, 1)
        style.base_style = document.styles["Normal"]
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour)
    return document


def _style(block: Block) -> str:
    if block.kind == "heading":
        return f"Heading {block.level - 1}" if block.level > 1 else "Title"
    if block.kind == "item":
        return f"List Bullet {block.level}" if block.level > 1 else "List Bullet"
    return _STYLES[block.kind]


def _add_run(paragraph: Any, run: Run) -> None:
    added = paragraph.add_run(re.sub(r"\s+", " ", visible(run.text)))
    added.bold = run.bold or None
    if run.anchor:
        link = _element("w:hyperlink", {"w:anchor": _bookmark(run.anchor)})
    elif run.url:
        address = paragraph.part.relate_to(run.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = _element("w:hyperlink", {"r:id": address})
    else:
        return
    link.append(added._r)
    paragraph._p.append(link)
    if run.anchor:  # so that a quotation can be traced on paper too
        paragraph.add_run(f" [{run.anchor.rpartition('-')[2]}]").font.size = Pt(8)


def _add_chart(document: Any, chart: Chart) -> None:
    n_counts = len(chart.header) - 1
    widths = [_TEXT_WIDTH - _BAR_WIDTH - n_counts * _COUNT_WIDTH, *[_COUNT_WIDTH] * n_counts]
    parts = _PARTS if n_counts > 1 else [("█", _INK)]
    table = document.add_table(0, n_counts + 2, "Light List")
    table.autofit = False
    for column, width in zip(table.columns, [*widths, _BAR_WIDTH], strict=True):
        column.width = Cm(width)

    def add_row(texts: list[str], bar: list[int]) -> None:
        *cells, last = (cell.paragraphs[0] for cell in table.add_row().cells)
        for place, (paragraph, text) in enumerate(zip(cells, texts, strict=True)):
            paragraph.add_run(visible(text)).font.size = Pt(9)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if place else None
        for (shade, colour), length in zip(parts, bar, strict=False):
            font = last.add_run(shade * length).font
            font.name, font.size, font.color.rgb = "Arial", Pt(7), RGBColor.from_string(colour)

    add_row(chart.header, [])
    for name, counts in chart.rows:
        add_row([name, *(f"{n:,}" for n in counts)], chart.bar(counts))


def _bookmark(anchor: str) -> str:
    return f"post_{anchor.rpartition('-')[2]}"


def _element(tag: str, attributes: dict[str, str]) -> Any:
    return OxmlElement(tag, {qn(name): value for name, value in attributes.items()})
