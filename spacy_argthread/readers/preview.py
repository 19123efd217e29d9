"""How a file's columns would be read, for someone who may correct that first."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..io.sources import Source
from .detect import detect
from .run import Run
from .tabular.choices import check_choices
from .tabular.generic import choose_tables
from .tabular.kinds import Column
from .tabular.meta import spelling_key, usual_spellings

_MAX_COUNTS = 50
_MAX_CHARS = 200


def preview(
    path: str | os.PathLike[str],
    *,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """An entry for each column, or none if the file is no table.

    `found` is the column's kind without `columns`. `values` may show contact details.
    """
    if not Path(path).is_file():
        return []
    source = Source(Path(path), Path(path).name, encoding)
    run = Run(check_choices(columns or {})).quiet()
    if (format := detect(source, None, run)) not in ("table", "json", "survey"):
        return []
    tables = choose_tables(source, run, as_survey=format == "survey")
    unaided = preview(path, encoding=encoding) if columns else []
    found = {(entry["sheet"], entry["name"]): entry["kind"] for entry in unaided}
    return [
        {"sheet": table.sheet} | _described(column, found.get((table.sheet, name), column.kind))
        for table, read in tables
        for name, column in read.all.items()
    ]


def overrides(entries: Iterable[Mapping[str, Any]]) -> dict[str, list[str]]:
    """The `columns` with which `read` gives each entry of a preview the kind that it has now."""
    chosen: dict[str, list[str]] = {"side": []}
    for entry in entries:
        if entry["kind"] != entry.get("found") or entry["kind"] in ("text", "side"):
            chosen.setdefault(entry["kind"], []).append(entry["name"])
    return chosen


def _described(column: Column, found: str) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    spellings = usual_spellings(column.counts)
    for value, n in column.counts.items() if column.kind != "text" else ():
        counts[spellings[spelling_key(value)]] += n
    is_closed = column.kind in ("category", "side")
    values = [value for value, _ in counts.most_common(3)] if is_closed else list(column.counts)[:3]
    return {
        "name": column.name,
        "label": column.label,
        "kind": column.kind,
        "found": found,
        "filled": column.counts.total(),
        "values": [value[:_MAX_CHARS] for value in values],
        "counts": dict(counts.most_common(_MAX_COUNTS)) if is_closed else {},
        "note": column.note,
    }
