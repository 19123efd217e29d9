"""Word's own charts, which python-docx cannot make: they can be restyled, and their data edited."""

from __future__ import annotations

import io
import math
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.shared import Cm
from openpyxl import Workbook
from rich.cells import cell_len

from ...export.excel import make_cell
from ..blocks import Chart, plain
from ..words import shorten
from .template import TEXT_WIDTH, fill

_LABEL_WIDTH = 54
_LETTER_SHARE, _LABEL_GAP = 0.0096, 0.04  # of the chart's width
_BAR_HEIGHT, _LONE_BAR_HEIGHT, _LEGEND_HEIGHT, _PADDING = Cm(0.58), Cm(1), Cm(0.8), Cm(0.1)
_DIGIT_SHARE = 0.022  # of the longest bar: a part that is narrower than its number gets none


def add_chart(paragraph: Any, chart: Chart) -> None:
    document = paragraph.part
    package = document.package
    categories = [shorten(plain(name), _LABEL_WIDTH) for name in chart.categories]
    is_stacked = len(chart.series) > 1
    digits = len(str(chart.longest))
    is_lone = categories == [""]
    bars = max(_BAR_HEIGHT * len(categories), _LONE_BAR_HEIGHT)
    height = bars + 2 * _PADDING + _LEGEND_HEIGHT * is_stacked

    part = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART)
    name = package.next_partname("/word/embeddings/chart%d.xlsx")
    data = Part(name, CONTENT_TYPE.SML_SHEET, _workbook(chart, categories))
    part._blob = fill(
        "chart.xml",
        categories=categories,
        series=[(series.key, series.name, series.values) for series in chart.series],
        is_lone=is_lone,
        left=0 if is_lone else _LABEL_GAP + _LETTER_SHARE * max(map(cell_len, categories)),
        top=_PADDING / height,
        height=bars / height,
        longest=chart.longest,
        least_labelled=math.ceil(_DIGIT_SHARE * digits * chart.longest) if is_stacked else 0,
        workbook=part.relate_to(data, RELATIONSHIP_TYPE.PACKAGE),
    )
    drawing = fill(
        "drawing.xml",
        width=int(TEXT_WIDTH),
        height=height,
        number=document.next_id,
        description=plain(chart.description),
        chart=document.relate_to(part, RELATIONSHIP_TYPE.CHART),
    )
    paragraph.add_run()._r.append(parse_xml(drawing))


def _workbook(chart: Chart, categories: list[str]) -> bytes:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Data")
    sheet.append([None, *(series.name for series in chart.series)])
    for place, category in enumerate(categories):
        sheet.append([make_cell(sheet, category), *(own.values[place] for own in chart.series)])
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()
