"""Keeping Python's garbage collector out of steps that make an object for each post."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused_collection() -> Iterator[None]:
    """Many new objects set off full collections, which walk all of spaCy and torch to free nothing.

    That costs a thread of 40,000 posts a fifth of its time. This also works as a decorator.
    """
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
