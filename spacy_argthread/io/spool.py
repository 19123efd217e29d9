"""A second pass over a stream, through a temporary file instead of memory."""

from __future__ import annotations

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def spooled(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Use up `items` on entering the block, and give them again inside it."""
    with tempfile.TemporaryFile() as file:
        n_items = 0
        for item in items:
            pickle.dump(item, file)
            n_items += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(n_items))
