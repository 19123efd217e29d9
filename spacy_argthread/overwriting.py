"""No output replaces a file that holds someone's work."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .errors import ArgthreadError
from .io.files import check_writable, replace_atomically
from .io.seals import is_intact
from .sheet.loading import holds_work

_HEAD_BYTES = 65_536
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second has a password, or is old
_RECEIPT_KEYS = {"version", "files", "threads", "posts", "refused"}
_TABLES = (".csv", ".tsv")


def save(content: bytes, path: Path) -> None:
    """Replace `path`, or leave it as it was if it may not be replaced or anything fails."""
    check_replaceable(path)
    with replace_atomically(path, binary=True) as stream:
        stream.write(content)


def check_replaceable(path: Path) -> None:
    """A table, workbook or Word document may be replaced only if it is an export, unchanged."""
    if not path.parent.is_dir():
        raise ArgthreadError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise ArgthreadError(f"cannot write {path}: it is a folder")
    check_writable(path)
    if path.is_file() and (problem := _work_in(path)):
        raise ArgthreadError(f"will not replace {path}: {problem}")


def check_receipt(path: Path) -> None:
    """A receipt replaces nothing but a receipt."""
    if path.is_dir():
        raise ArgthreadError(f"cannot write {path}: it is a folder")
    if not (path.is_file() and path.stat().st_size):
        return
    with path.open("rb") as stream, suppress(ValueError, RecursionError):
        if stream.read(1) == b"{" and json.loads(b"{" + stream.read()).keys() >= _RECEIPT_KEYS:
            return
    raise ArgthreadError(f"will not replace {path}: it is not a receipt. Write to another name")


@contextmanager
def reserved(path: Path) -> Iterator[None]:
    """Refuse an output that another run is writing. The lock ends with its process."""
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    is_stream = path.exists() and not (path.is_file() or path.is_dir())
    with ExitStack() as stack:
        if target.name and target.parent.is_dir() and not is_stream:
            lock = target.with_name(f".{target.name[:100]}.lock")
            try:
                stack.enter_context(FileLock(lock, blocking=False))
            except Timeout:
                raise ArgthreadError(
                    f"another run is writing {path}. Wait for it, or write to another name"
                ) from None
            except OSError:
                pass  # writing the output will fail too, and name the cause
            else:
                stack.callback(_remove, lock)
        yield


def _remove(lock: Path) -> None:
    with suppress(OSError):  # Windows does so on release
        lock.unlink()


def _work_in(path: Path) -> str | None:
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"")  # without the zeros of UTF-16
    first_lines = head.strip().splitlines()[:2]
    carry_over = f"Write to another name, and add --corrections {path} to carry"
    if b'"argthread-corrections"' in head[:200]:
        return f"it holds the corrections that a report saved. {carry_over} them over"
    if not head.startswith(_OFFICE_FILES) and b"argthread_record_v" in b"".join(first_lines[:1]):
        is_edited = holds_work(path)
        return f"it was edited after its export. {carry_over} the edits over" if is_edited else None
    is_table = len(first_lines) > 1 and (
        path.suffix.lower() in _TABLES or b"argthread_export_" in first_lines[0]
    )
    if (is_table or head.startswith(_OFFICE_FILES)) and not is_intact(path.read_bytes()):
        return (
            "it was edited after its export, or is no export of this release. Write to another "
            "name, or delete it. --corrections and --themes carry a sheet's edits over"
        )
    return None
