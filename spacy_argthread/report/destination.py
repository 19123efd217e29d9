"""Where a report or a digest is written: a file, or stdout for None or `-`."""

from __future__ import annotations

import sys
from pathlib import Path

from ..errors import ArgthreadError
from ..io.files import replace_atomically


def is_stdout(path: Path | None) -> bool:
    return path is None or str(path) == "-"


def check_destination(path: Path | None) -> None:
    """Refuse now what would otherwise fail after the analysis."""
    if path is None or is_stdout(path):
        return
    if path.is_dir():
        raise ArgthreadError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise ArgthreadError(f"cannot write {path}: there is no folder {path.parent}")


def write_text(text: str, path: Path | None) -> None:
    if path is None or is_stdout(path):
        sys.stdout.write(text)
        return
    with replace_atomically(path) as stream:
        stream.write(text)


def write_bytes(content: bytes, path: Path | None) -> None:
    if path is None or is_stdout(path):
        sys.stdout.buffer.write(content)
        return
    with replace_atomically(path, binary=True) as stream:
        stream.write(content)
