"""Sheets and brat folders that an analyst has corrected, as labelled threads."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import ArgthreadError, ThreadError
from ..gold import brat
from ..io.sources import Source
from ..sheet import threads
from ..thread import Thread
from .run import Run


def read_sheet(source: Source, run: Run) -> Iterator[Thread]:
    try:
        yield from threads.read_sheet(source.path, encoding=source.given_encoding)
    except ThreadError:
        raise
    except ArgthreadError as error:
        raise ThreadError(str(error).removeprefix(f"{source.path}: ")) from error


def read_brat(source: Source, run: Run) -> Iterator[Thread]:
    if not brat.is_brat(source.path):
        raise ArgthreadError("is not a brat .ann file, or a folder of them")
    return brat.read_brat(source.path, on_error=run.refuse)
