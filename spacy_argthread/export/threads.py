"""The thread format itself, written one thread at a time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from ..thread import Thread
from .text import to_json


def write_jsonl(threads: Iterable[Thread], stream: IO[str]) -> None:
    for thread in threads:
        stream.write(to_json(thread.to_dict()) + "\n")


def write_json(threads: Iterable[Thread], stream: IO[str]) -> None:
    """Always a list, so that the file's shape does not depend on the number of threads."""
    opened = False
    for thread in threads:
        stream.write((",\n" if opened else "[\n") + to_json(thread.to_dict()))
        opened = True
    stream.write("\n]\n" if opened else "[]\n")
