"""Writing files so that a reader never sees half of one."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import ArgthreadError


@contextmanager
def replace_atomically(path: Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a file that takes the place of `path` only if the block ends without an error.

    Text is UTF-8 with newlines as written. Half a surrogate pair, which UTF-8 cannot hold, is
    written as its `\\udXXX` escape, so it survives in JSON.
    """
    if path.is_dir():
        raise ArgthreadError(f"cannot write {path}: it is a folder")
    if path.exists() and not path.is_file():  # a pipe or a device has nothing to replace
        with _open(path, "w", binary) as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        stream = _open(draft, "x", binary)
    except OSError as error:
        raise ArgthreadError(f"cannot write {path}: {error.strerror}") from error
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _open(path: Path, mode: str, binary: bool) -> IO[Any]:
    if binary:
        return path.open(mode + "b")
    return path.open(mode, encoding="utf-8", errors="backslashreplace", newline="")
