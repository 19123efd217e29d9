"""Keeping what is slow to convert for later runs. The folder may be deleted at any time."""

from __future__ import annotations

import hashlib
import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..errors import ArgthreadError
from .files import replace_atomically

_UNUSED_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = 4


def cached(key: bytes, make: Callable[[], bytes]) -> bytes:
    """`key` names all that the result depends on, the version of its format too.

    A damaged file is made again. Where nothing can be written, each run makes its own.
    """
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    path = Path(home, "spacy-argthread", "converted", hashlib.sha256(key).hexdigest())
    if not path.is_absolute():  # the user has no home
        return make()
    if (data := _read(path)) is None:
        data = make()
        with suppress(OSError, ArgthreadError):
            _write(path, data)
    return data


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb", buffering=0) as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)
    return data if checksum == _checksum(path, data) else None


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replace_atomically(path, binary=True) as file:
        file.writelines([_checksum(path, data), data])
    for other in path.parent.iterdir():
        if other.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            other.unlink()


def _checksum(path: Path, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(_CHECKSUM_BYTES)
