"""This project's results that hold no threads, and would pass for a table or for a post."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ..io.sources import NotADiscussion

_STARTS = {
    "a digest of 0.3.0": r"# [^\n]+\n\s*[^\n]*\d[^\n]* · [^\n]*\d[^\n]* · [^\n]*\d",
    "a Markdown report": r"# [^\n]+\n\[//\]: # \(spacy-argthread\)",
    "an Argdown export": r"===\s+model:\s+removeTagsFromText",
    "a report": r'(?s)<!doctype html>.*<meta name="generator" content="spacy-argthread',
}
_KEYS = {
    "a receipt": {"version", "files", "refused"},
    "a digest": {"version", "totals", "claims"},
    "an AIF export": {"nodes", "edges", "argthread"},
}
_DIGEST_COLUMNS = (
    {"id", "name", "description", "people", "posts", "subthemes"},
    {"thread", "post", "text", "theme", "other themes", "subtheme"},
)


def check_start(start: bytes) -> None:
    text = start[:1000].decode("utf-8-sig", "replace")
    for what, pattern in _STARTS.items():
        if re.match(pattern, text):
            raise _refusal(what)


def check_value(value: Any) -> None:
    for what, keys in _KEYS.items():
        if isinstance(value, dict) and keys <= value.keys():
            raise _refusal(what)


def check_header(names: Iterable[str]) -> None:
    if any(map(set(names).issuperset, _DIGEST_COLUMNS)):
        raise _refusal("a digest")


def check_document(document: Any) -> None:
    """A DOCX report of 0.3.0 has no mark, and is known by its styles."""
    about, styles = document.core_properties, document.styles
    has_styles = not about.author and "Note" in styles and "Warning" in styles
    if has_styles or "spacy-argthread" in f"{about.author} {about.comments}":
        raise _refusal("a report")


def _refusal(what: str) -> NotADiscussion:
    return NotADiscussion(f"it is {what} that argthread wrote, and not a discussion")
