"""Markdown as plain text, with `>` before quotes and fences around code."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt

from ..thread import MAX_POST_CHARS
from ..thread.html import escape_unknown_tags, html_to_text
from .values import to_text

_MAX_BRACKETS = 5000  # the Markdown parser crawls over more
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[<>&#|~\t]|^[ \d+=-]| $", re.MULTILINE)
_PARSERS = {
    html: MarkdownIt("js-default", {"html": html, "breaks": True}).disable(
        ["reference", "strikethrough"]
    )
    for html in (False, True)
}


def markdown_to_text(source: str, *, html: bool = False) -> str:
    """With `html`, tags that a forum would render count as markup; `Vec<T>` is always text."""
    is_absurd = len(source) > 2 * MAX_POST_CHARS or source.count("[") > _MAX_BRACKETS
    if is_absurd or not _MARKDOWN_SIGN.search(source):
        return re.sub(r"\n{3,}", "\n\n", to_text(source))
    parser = _PARSERS[html]
    tokens = parser.parse(source)
    if any(token.level >= parser.options["maxNesting"] - 2 for token in tokens):
        return to_text(source)  # the parser drops what is nested deeper
    return html_to_text(escape_unknown_tags(parser.renderer.render(tokens, parser.options, {})))
