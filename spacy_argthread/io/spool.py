"""A second pass over a stream, through a temporary file instead of memory."""

from __future__ import annotations

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from ..errors import ArgthreadError

T = TypeVar("T")


@contextmanager
def spooled(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Use up `items` on entering the block, and give them again inside it."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (on a full disk, closing fails too)
    try:
        n_items = 0
        for item in items:
            try:
                pickle.dump(item, file)
                file.flush()
            except OSError as error:
                raise no_temporary_file(error.strerror) from error
            n_items += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(n_items))
    finally:
        with suppress(OSError):
            file.close()


def no_temporary_file(cause: object) -> ArgthreadError:
    return ArgthreadError(
        f"cannot write a temporary file in {tempfile.gettempdir()} ({cause}); set TMPDIR to a "
        "folder with room"
    )
