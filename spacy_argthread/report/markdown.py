"""A report as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import quote

from .blocks import Block, Chart, Heading, Outline, Paragraph, Quote, Table, plain

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)])|(?=[-+#=]))")
_PREFIXES = {"proposal": "> ", "bullet": "- ", "sub_bullet": "- "}
_SHADES = {"people": "█", "for": "█", "against": "▒", "neither": "░"}
_BAR_WIDTH = 20
_MARK = "[//]: # (spacy-argthread)"  # never shown; readers/own_results.py knows a report by it


def to_markdown(outline: Outline) -> str:
    parts = [f"{_heading(outline.title, 1)}\n{_MARK}", _line(outline.subtitle)]
    for section in outline.sections:
        parts.append(_heading(section.heading, 2))
        was_item = False
        for block in section.blocks:
            is_item = isinstance(block, Paragraph) and block.style.endswith("bullet")
            if is_item and was_item:
                parts[-1] += f"\n{_block(block)}"
            else:
                parts.append(_block(block))
            was_item = is_item
    return "\n\n".join(filter(None, parts)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return _heading(block.text, block.level + 1)
        case Paragraph():
            return _paragraph(block)
        case Quote():
            return f"> {_line(block.text)} — {_link(block.source, block.url)}"
        case Chart():
            return _lone_bar(block)
        case Table():
            return "\n".join(_table(block))


def _heading(text: str, level: int) -> str:
    return "#" * level + " " + re.sub("#$", r"\\#", _escape(text))


def _paragraph(paragraph: Paragraph) -> str:
    if paragraph.style == "warning":
        return _bold(paragraph.text)
    line = " ".join(filter(None, [_bold(paragraph.label), _line(paragraph.text)]))
    return _PREFIXES.get(paragraph.style, "") + line


def _link(text: str, url: str | None) -> str:
    if url is None:
        return _escape(text)
    return f"[{_escape(text)}]({quote(url, safe='%/:=&?#+!$,;@')})"


def _table(table: Table) -> Iterator[str]:
    header = list(map(_escape, table.header))
    rule = ["---", *["--:"] * (len(header) - 1)]
    rows = [list(map(_escape, row)) for row in table.rows]
    if chart := table.chart:
        header.append(_legend(chart) if len(chart.series) > 1 else "")
        rule.append("---")
        for place, row in enumerate(rows):
            row.append(_bar(chart, place, _BAR_WIDTH) if place < len(chart.categories) else "")
    yield _bold(table.caption)
    yield ""
    for row in (header, rule, *rows):
        yield f"| {' | '.join(row)} |"


def _lone_bar(chart: Chart) -> str:
    return f"{_bar(chart, 0, 2 * _BAR_WIDTH)}\n\n{_legend(chart)}"


def _bar(chart: Chart, place: int, width: int) -> str:
    """Only a zero has no length."""
    return "".join(
        _SHADES[series.key] * max(1, round(width * series.values[place] / chart.longest))
        for series in chart.series
        if series.values[place]
    )


def _legend(chart: Chart) -> str:
    return " ".join(f"{_SHADES[series.key]} {_escape(series.name)}" for series in chart.series)


def _bold(text: str) -> str:
    return f"**{escaped}**" if (escaped := _escape(text)) else ""


def _line(text: str) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", _escape(text))


def _escape(text: str) -> str:
    """Part of one line of Markdown, which shows `text` and does nothing else."""
    return _MARKUP.sub(r"\\\g<0>", plain(text))
