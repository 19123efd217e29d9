"""The thread format itself, written one thread at a time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from ..thread import Thread
from ..thread.codec import dumps


def write_jsonl(threads: Iterable[Thread], stream: IO[str]) -> None:
    for thread in threads:
        stream.write(_line(thread) + "\n")


def write_json(threads: Iterable[Thread], stream: IO[str]) -> None:
    """Always a list, so that the file's shape does not depend on the number of threads."""
    opened = False
    for thread in threads:
        stream.write((",\n" if opened else "[\n") + _line(thread))
        opened = True
    stream.write("\n]\n" if opened else "[]\n")


def _line(thread: Thread) -> str:
    return dumps(thread.to_dict()).translate(_ESCAPES)


# JSON allows these unescaped, but terminals obey the first and some readers end a line at the rest.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}
