"""Replacing a folder of exported files without losing anyone's work."""

from __future__ import annotations

import hashlib
import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import ArgthreadError, brief
from ..io.files import check_writable, keep_beside, naming_a_full_disk

_MANIFEST = ".argthread-export"
_LITTER = {_MANIFEST, ".DS_Store", "Thumbs.db", ".stats_cache"}


def check_folder(path: Path) -> None:
    """A folder may be replaced if it is empty, or an export in which nothing was changed."""
    if not path.exists():
        return
    if not path.is_dir():
        raise ArgthreadError(f"cannot write the folder {path}: a file has that name")
    check_writable(path)
    if path.resolve() == Path.cwd():
        raise ArgthreadError("cannot replace the current folder. Name a new one")
    try:
        written = dict(json.loads((path / _MANIFEST).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        written = {}
    for file in _contents(path):
        if file.name not in written or not file.is_file() or written[file.name] != _digest(file):
            raise ArgthreadError(
                f"will not replace {path}: {brief(file.name)} in it was added or changed by "
                "another program. Name a new folder, or delete this one"
            )
        check_writable(file)


@contextmanager
def replace_folder(path: Path) -> Iterator[Path]:
    """Make a folder that takes the place of `path` only if the block ends without an error."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    old = draft.with_suffix(".old")
    draft.mkdir()
    try:
        with naming_a_full_disk(path):
            yield draft
            files = {file.name: _digest(file) for file in _contents(draft)}
            (draft / _MANIFEST).write_text(json.dumps({"version": 1, "files": files}), "ascii")
        check_folder(path)
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise
    try:
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(old)
        draft.rename(target)
    except OSError as error:
        raise keep_beside(draft, target, error) from error
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(old, ignore_errors=True)


def _contents(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.name not in _LITTER)


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
