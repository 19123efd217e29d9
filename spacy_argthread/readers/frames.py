"""A pandas DataFrame as a source. pandas is not imported: the frame brings all that is needed."""

from __future__ import annotations

import json
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..io.sources import Source
from .tabular.headers import column_names

_EXACT_UP_TO = 2**53


def is_frame(value: Any) -> bool:
    return hasattr(type(value), "itertuples")


def frame_source(frame: Any, name: str, cleanup: ExitStack) -> Source:
    """The rows go to a temporary JSONL file, so that they are read as a file's would be."""
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    headings = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    names = column_names(headings, 0)
    cells = frame.astype(object).where(frame.notna(), None)
    rows = list(cells.itertuples(index=False, name=None))
    exact = _long_numbers(rows)
    path = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "rows"
    with path.open("w", encoding="ascii") as stream:
        for row in rows:
            values = (exact.get(v, v) if isinstance(v, float) else v for v in row)
            stream.write(json.dumps(dict(zip(names, values, strict=True)), default=_plain) + "\n")
    return Source(path, name, "utf-8", is_frame=True)


def _long_numbers(rows: list[tuple[Any, ...]]) -> dict[float, int | str]:
    """One NaN makes a column of parents floats, which rounds long ids. Find them again, where
    just one whole number in the frame rounds to the float."""
    found: dict[float, dict[int, int | str]] = {}
    for row in rows:
        for value in row:
            is_whole = type(value) is int or (isinstance(value, str) and value.isdecimal())
            if is_whole and len(str(value)) < 30 and int(value) > _EXACT_UP_TO:
                found.setdefault(float(value), {})[int(value)] = value
    return {rounded: ids.popitem()[1] for rounded, ids in found.items() if len(ids) == 1}


def _plain(value: Any) -> Any:
    if hasattr(value, "year") or hasattr(value, "hour"):
        return value.isoformat() if hasattr(value, "isoformat") else str(value)
    if hasattr(value, "tolist") and not hasattr(value, "days"):
        return str(value) if value.dtype.kind in "mM" else value.tolist()
    return list(value) if isinstance(value, set | frozenset) else str(value)
