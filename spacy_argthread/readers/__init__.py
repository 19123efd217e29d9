"""Read the files that people have as threads. docs/formats.md describes each format."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..errors import ThreadError
from ..thread import Thread

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["read"]


def read(
    paths: str | os.PathLike[str] | DataFrame | Iterable[str | os.PathLike[str] | DataFrame],
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    exclude: Iterable[str | int] | str | os.PathLike[str] | None = None,
    date_order: str | None = None,
    on_error: Callable[[ThreadError], object] | None = None,
) -> Iterator[Thread]:
    """Yield the threads in files and folders, one at a time. The path `-` is stdin.

    A pandas DataFrame in place of a path is read as a table, with a post in each row.

    `format` and `encoding` are detected unless given. `columns` overrules the kinds of a table's
    columns, as in `{"text": ["Why?", "Anything else?"], "side": "Q1"}`.
    `exclude` holds the ids of posts to drop, or is the path of a file
    that lists them. `date_order` ("dmy", "mdy" or "ymd") settles dates such as 01/02/2024.

    A thread, record or file that cannot be read raises `ThreadError`; with `on_error`, the error
    is passed to it and reading goes on.
    """
    from .reading import Reading

    return Reading(
        paths,
        format=format,
        encoding=encoding,
        columns=columns,
        exclude=exclude,
        date_order=date_order,
        on_error=on_error,
    ).threads()
