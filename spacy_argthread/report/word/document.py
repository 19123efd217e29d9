"""Each block in one of Word's built-in styles, so that a council's template applies."""

from __future__ import annotations

import io
from collections import Counter
from itertools import zip_longest
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE

from ...io.seals import sealed_archive
from ..blocks import Block, Chart, Heading, Outline, Paragraph, Quote, Table, plain
from ..words import Words
from .charts import add_chart
from .tables import add_table
from .template import add_field, blank_document, element

_STYLES = {
    "text": "Normal",
    "warning": "Normal",
    "note": "Body Text 3",
    "proposal": "Intense Quote",
    "bullet": "List Bullet",
    "sub_bullet": "List Bullet 2",
}


def to_docx(outline: Outline) -> bytes:
    writer = _Writer(outline)
    writer.add(outline.title, "Title")
    writer.add(outline.subtitle, "Subtitle")
    for number, section in enumerate(outline.sections):
        heading = writer.add(section.heading, "Heading 1")
        # The key findings and the method each have a page to themselves.
        if number == 1 or section.key == "method":
            heading.paragraph_format.page_break_before = True
        for block, following in zip_longest(section.blocks, section.blocks[1:]):
            writer.draw(block, following)
    packed = io.BytesIO()
    writer.document.save(packed)
    return sealed_archive(packed.getvalue())


class _Writer:
    def __init__(self, outline: Outline) -> None:
        self.words = Words(outline.lang)
        self.document = blank_document(outline, self.words)
        self.captions: Counter[str] = Counter()

    def draw(self, block: Block, following: Block | None) -> None:
        match block:
            case Heading():
                self.add(block.text, f"Heading {block.level}")
            case Paragraph():
                introduces = isinstance(following, Quote | Chart | Table)
                self.paragraph(block).paragraph_format.keep_with_next = introduces or None
            case Quote():
                self.quote(block)
            case Chart():
                add_chart(self.add("", "Normal"), block)
            case Table():
                if block.chart:
                    self.caption("figure", block.chart.title)
                    add_chart(self.add("", "Normal"), block.chart)
                self.caption("table", block.caption)
                add_table(self.document, block)

    def add(self, text: str, style: str) -> Any:
        return self.document.add_paragraph(plain(text), style)

    def paragraph(self, block: Paragraph) -> Any:
        paragraph = self.add("", _STYLES[block.style])
        if block.label:
            paragraph.add_run(f"{plain(block.label)} ", "Strong")
        paragraph.add_run(plain(block.text), "Strong" if block.style == "warning" else None)
        return paragraph

    def quote(self, quote: Quote) -> None:
        paragraph = self.add(quote.text, "Quote")
        paragraph.add_run(" —\xa0", "Subtle Emphasis")
        source = paragraph.add_run(plain(quote.source), "Subtle Emphasis")
        if quote.url:
            source.style = "Hyperlink"
            address = plain(quote.url)
            target = paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, True)
            link = element("w:hyperlink", {"r:id": target})
            link.append(source._r)
            paragraph._p.append(link)

    def caption(self, kind: str, text: str) -> None:
        """Numbered by a field, so that Word can renumber the captions and list them."""
        self.captions[kind] += 1
        paragraph = self.add("", "Caption")
        paragraph.add_run(f"{self.words(kind)} ")
        add_field(paragraph, f"SEQ {self.words(kind)} \\* ARABIC", str(self.captions[kind]))
        paragraph.add_run(f". {plain(text)}")
