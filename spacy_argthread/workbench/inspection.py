"""How an upload reads, before anything is analysed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError, ThreadError
from ..io.sources import NotADiscussion
from ..readers.preview import overrides, preview
from ..readers.reading import Reading
from ..readers.scales import place, side_column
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
    try:
        return preview(path, columns=columns)
    except (ThreadError, NotADiscussion):
        return []
    except ArgthreadError:
        if columns:  # a choice that does not fit the table
            raise
        return []


def inspect(
    paths: list[Path], columns: dict[str, list[str]], kinds: Mapping[str, str] | None
) -> dict[str, Any]:
    """The first export, with the values that later ones add to its columns.

    `kinds` gives columns their kind by name, in place of what `columns` made of them.
    """
    first, *later = paths
    if kinds is not None:
        entries = [e | {"kind": kinds.get(e["name"], e["kind"])} for e in columns_of(first, {})]
        is_changed = any(entry["kind"] != entry["found"] for entry in entries)
        columns = overrides(entries) if is_changed else {}
    threads, problems, summary = read_threads(first, columns)
    added = [entry for path in later for entry in columns_of(path, columns)]
    return {
        "columns": [_with_sides(entry, added) for entry in columns_of(first, columns)],
        "overrides": columns,
        "comments": sum(not post.is_skipped for thread in threads for post in thread.posts),
        "side": side_column(threads),
        "problems": problems,
        "summary": summary,
    }


def _with_sides(entry: dict[str, Any], added: list[dict[str, Any]]) -> dict[str, Any]:
    """With each value's count, and the side that it stands for if that is known."""
    counts = Counter(entry.pop("counts"))
    for other in added:
        if other["label"] == entry["label"]:
            counts |= Counter(other["counts"])
    return entry | {"sides": [[v, n, place(v, entry["label"])] for v, n in counts.items()]}
