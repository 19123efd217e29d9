"""Writing files so that a reader never sees half of one."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from ..errors import ArgthreadError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replace_atomically(path: Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a file that takes the place of `path` only if the block ends without an error.

    Text is UTF-8 with newlines as written. Half a surrogate pair, which UTF-8 cannot hold, is
    written as its `\\udXXX` escape, so it survives in JSON.
    """
    if path.is_dir():
        raise ArgthreadError(f"cannot write {path}: it is a folder")
    if path.exists() and not path.is_file():  # a pipe or a device has nothing to replace
        with naming_a_full_disk(path), _open(path, "w", binary) as stream:
            yield stream
        return
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        stream = _open(draft, "x", binary)
    except OSError as error:
        raise ArgthreadError(f"cannot write {path}: {error.strerror}") from error
    try:
        with naming_a_full_disk(path), stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    put_in_place(draft, target)


def put_in_place(finished: Path, target: Path) -> None:
    """Rename a file or folder. If `target` cannot be replaced, it is kept beside that."""
    try:
        finished.replace(target)
    except OSError as error:
        raise keep_beside(finished, target, error) from error


def keep_beside(finished: Path, target: Path, cause: OSError) -> ArgthreadError:
    """Save what could not become `a.xlsx` as `a-2.xlsx`, and give the error that says so."""
    stem, dot, ending = target.name.partition(".")
    names = (target.with_name(f"{stem}-{number}{dot}{ending}") for number in count(2))
    with suppress(OSError):
        finished = finished.rename(next(name for name in names if not os.path.lexists(name)))
    return ArgthreadError(
        f"cannot replace {target}: {cause.strerror or cause}. Is it open in another program? The "
        f"finished output is kept as {finished}"
    )


def check_writable(path: Path) -> None:
    """Renaming a file over a read-only one succeeds, and root may write anything, so ask first."""
    if os.path.exists(path) and not (
        path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
        and os.access(path, os.W_OK)
    ):
        raise ArgthreadError(f"will not replace {path}: it is read-only")


@contextmanager
def naming_a_full_disk(path: Path) -> Iterator[None]:
    """Other errors in the block may be the input's, and pass as they are."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise ArgthreadError(f"cannot write {path}: {error.strerror}") from error


def _open(path: Path, mode: str, binary: bool) -> IO[Any]:
    if binary:
        return path.open(mode + "b")
    return path.open(mode, encoding="utf-8", errors="backslashreplace", newline="")
