"""Which format a file is in."""

from __future__ import annotations

from pathlib import Path

from . import json_records, native
from .sources import Source


def is_corpus(folder: Path) -> bool:
    return False


def detect(source: Source, wanted: str | None, has_columns: bool) -> str:
    head = source.text_head().lstrip()
    if not head:
        return "empty"
    if wanted == "text" or not (source.suffix in (".json", ".jsonl") or head[0] in "[{"):
        return "text"
    values = json_records.sample(source, 5)
    return "posts" if values and native.is_post(values[0]) else "threads"
