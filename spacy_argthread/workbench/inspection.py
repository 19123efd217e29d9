"""How an upload reads, before anything is analysed."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError, ThreadError
from ..readers.reading import Reading
from ..readers.scales import place, side_column
from ..readers.tabular.preview import overrides, preview
from ..thread import Thread

_PROBLEMS_SHOWN = 5


def read_threads(
    path: Path, columns: Mapping[str, list[str]]
) -> tuple[list[Thread], list[str], str]:
    """The threads, what could not be read, and the receipt's summary."""
    errors: list[ThreadError] = []
    try:
        reading = Reading(path, columns=columns, on_error=errors.append, allow_empty=False)
        threads = list(reading.threads())
    except ArgthreadError as error:
        return [], [str(error)], ""
    return threads, list(map(str, errors[:_PROBLEMS_SHOWN])), reading.receipt.summary()


def columns_of(path: Path, columns: Mapping[str, list[str]]) -> list[dict[str, Any]]:
    """Each column's preview, with the side that each of its values stands for, if that is known."""
    try:
        entries = preview(path, columns=columns)
    except ThreadError:
        return []
    return [
        entry | {"sides": [[value, n, place(value, entry["label"])] for value, n in counts.items()]}
        for entry in entries
        for counts in [entry.pop("counts")]
    ]


def inspect(
    path: Path, columns: dict[str, list[str]], kinds: Mapping[str, str] | None
) -> dict[str, Any]:
    """`kinds` gives columns their kind by name, in place of what `columns` made of them."""
    if kinds is not None:
        entries = [e | {"kind": kinds.get(e["name"], e["kind"])} for e in columns_of(path, {})]
        is_changed = any(entry["kind"] != entry["found"] for entry in entries)
        columns = overrides(entries) if is_changed else {}
    threads, problems, summary = read_threads(path, columns)
    return {
        "columns": columns_of(path, columns),
        "overrides": columns,
        "comments": sum(not post.is_skipped for thread in threads for post in thread.posts),
        "side": side_column(threads),
        "problems": problems,
        "summary": summary,
    }
