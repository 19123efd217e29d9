"""Hands a digest to the writer of each format. Each is imported only when it is wanted."""

from __future__ import annotations

import html
from typing import Any

from ..digest.corpus import Corpus
from ..digest.findings import Findings
from ..digest.sheets import comment_sheet, theme_sheet
from ..report.safe_json import safe_json
from .formats import Format

HEIGHT = 640


def draw(
    format: Format, data: dict[str, Any], findings: Findings, *, lang: str | None, top: int
) -> bytes:
    if format in (Format.JSON, Format.CORRECTIONS):
        return _encoded(safe_json(data, indent=2) + "\n")
    if format is Format.HTML:
        from ..report.page import render_page

        return _encoded(render_page(data, findings.corpus, lang=lang, title=data["title"]))
    if format in (Format.XLSX, Format.THEMES):
        from ..report.sheets import themes_to_csv, to_xlsx

        themes = theme_sheet(findings, data, recorded=format is Format.XLSX)
        if format is Format.THEMES:
            return themes_to_csv(themes)
        return to_xlsx(data, themes, comment_sheet(findings, data), lang=lang)
    from ..report.outline import outline

    blocks = outline(data, lang=lang, title=data["title"], top=top)
    if format is Format.DOCX:
        from ..report.word import to_docx

        return to_docx(blocks)
    from ..report.markdown import to_markdown

    return _encoded(to_markdown(blocks))


def framed_page(
    data: dict[str, Any],
    corpus: Corpus,
    *,
    lang: str | None,
    embedded: bool = False,
    height: int = HEIGHT,
) -> str:
    """The frame keeps the page's styles and keys apart from a notebook's."""
    from ..report.page import render_page

    page = render_page(data, corpus, lang=lang, title=data["title"], embedded=embedded)
    return (
        f'<div><iframe title="{html.escape(data["title"] or "argthread")}" '
        'sandbox="allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox" '
        f'style="box-sizing: border-box; width: 100%; height: {int(height)}px; '
        f'border: 1px solid #8884; border-radius: 8px" srcdoc="{html.escape(page)}">'
        "</iframe></div>"
    )


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
