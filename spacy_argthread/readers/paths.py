"""From the paths that a user gives to the files to read."""

from __future__ import annotations

import glob
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from ..errors import ArgthreadError
from ..io.sources import Source, check_archive

STDIN = "-"


def resolve(given: str) -> list[str]:
    """Check that a path exists, expanding `~` and the wildcards that some shells leave alone."""
    path = os.path.expanduser(given)
    if given == STDIN or os.path.exists(path):
        return [path]
    if re.match(r"https?://", given):
        raise ArgthreadError(f"{given}: addresses are not fetched; save the file and give its path")
    if matches := glob.glob(path):
        return sorted(matches, key=_natural)
    raise ArgthreadError(f"{given}: no such file or folder")


def find_sources(
    name: str, encoding: str | None, cleanup: ExitStack, is_corpus: Callable[[Path], bool]
) -> Iterator[Source]:
    """A source for each file. A folder that `is_corpus` is one source. A ZIP is a folder."""
    path = Path(name)
    if path.suffix.lower() == ".zip" and path.is_file():
        path = _unpacked(path, cleanup)
    if name == STDIN or not (path.is_file() or path.is_dir()):
        # Detection reads a file twice, which a pipe does not allow.
        copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "input"
        stream = sys.stdin.buffer if name == STDIN else cleanup.enter_context(path.open("rb"))
        with copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
        yield Source(copy, "stdin" if name == STDIN else name, encoding)
        return
    pending, seen = [path], set()
    while pending:
        current = pending.pop()
        if not current.is_dir() or is_corpus(current):
            shown = str(name / current.relative_to(path))
            yield Source(current, shown, encoding, None if current == path else str(Path(name)))
        elif current.resolve() not in seen:
            seen.add(current.resolve())
            entries = [entry for entry in current.iterdir() if _is_content(entry)]
            pending += sorted(entries, key=lambda entry: _natural(entry.name), reverse=True)


def _unpacked(path: Path, cleanup: ExitStack) -> Path:
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / path.stem
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            if "[Content_Types].xml" in archive.namelist():  # an Office file by another name
                return path
            check_archive(archive, path.stat().st_size)
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ArgthreadError(f"is a damaged or password-protected ZIP file: {error}") from error
    return folder


def _is_content(path: Path) -> bool:
    hidden = path.name.startswith((".", "~$", "__MACOSX"))
    return not hidden and (path.is_file() or path.is_dir())


def _natural(name: str) -> list[str]:
    """Sort page2 before page10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
