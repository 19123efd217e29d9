"""Sheets and brat folders that an analyst has corrected, as labelled threads."""

from __future__ import annotations

from collections.abc import Iterator

from .. import corrections
from ..errors import ArgthreadError, ThreadError
from ..io.sources import Source
from ..thread import Thread
from .run import Run


def read_sheet(source: Source, run: Run) -> Iterator[Thread]:
    try:
        yield from corrections.read_sheet(source.path, encoding=source.given_encoding)
    except ThreadError:
        raise
    except ArgthreadError as error:
        raise ThreadError(str(error).removeprefix(f"{source.path}: ")) from error


def read_brat(source: Source, run: Run) -> Iterator[Thread]:
    if not corrections.is_brat(source.path):
        raise ArgthreadError("is not a brat .ann file, or a folder of them")
    return corrections.read_brat(source.path, on_error=run.refuse)
