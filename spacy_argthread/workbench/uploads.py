"""Uploaded files as the readers need them: on the disk, under names that are safe."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from .store import File, Store, Upload

MAX_MEGABYTES = 200
MAX_FILES = 10_000

_LOOSE = "files"
_MAX_DEPTH = 4
_MAX_NAME_BYTES = 150
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", re.IGNORECASE)


def safely_named(given: Iterable[File]) -> list[File]:
    """One file, or files in one folder. No name leads out of it, or onto another file."""
    files = [(_parts(name), content) for name, content in given]
    if len(files) == 1:
        return [File(files[0][0][-1], files[0][1])]
    is_one_folder = len({parts[0] for parts, _ in files}) == 1 and all(p[1:] for p, _ in files)
    paths = [PurePosixPath(*([] if is_one_folder else [_LOOSE]), *parts) for parts, _ in files]
    taken = {str(folder).casefold() for path in paths for folder in path.parents}
    named = []
    for wanted, (_, content) in zip(paths, files, strict=True):
        path, copy = wanted, 1
        while str(path).casefold() in taken:
            copy += 1
            path = wanted.with_stem(f"{wanted.stem} ({copy})")
        taken.add(str(path).casefold())
        named.append(File(str(path), content))
    return named


def _parts(name: str) -> list[str]:
    parts = (_UNSAFE.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", name))
    # The end of a long name is kept, as it tells the format.
    short = [part.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore") for part in parts if part]
    return ["_" * bool(_DEVICE.match(part)) + part for part in short[-_MAX_DEPTH:]] or ["file"]


def top_name(files: list[File]) -> str:
    return PurePosixPath(files[0].name).parts[0]


def named_apart(files: list[File], others: Iterable[Upload]) -> list[File]:
    """Readers name threads after their files, so a second `export.csv` is `export (2).csv`."""
    taken = {PurePosixPath(upload.name).stem for upload in others}
    top = name = PurePosixPath(top_name(files))
    copy = 1
    while name.stem in taken:
        copy += 1
        name = top.with_stem(f"{top.stem} ({copy})")
    return [File(str(name) + file.name.removeprefix(str(top)), file.content) for file in files]


class WorkingCopies:
    """A project's uploads, written out below `folder` while the server runs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, upload: Upload, store: Store) -> Path:
        path = self.folder / str(upload.number) / upload.name
        return path if path.exists() else self.write(upload, store.files(upload))

    def write(self, upload: Upload, files: list[File]) -> Path:
        self.remove(upload)
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        for name, content in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        return draft.rename(self.folder / str(upload.number)) / upload.name

    def remove(self, upload: Upload | None = None) -> None:
        shutil.rmtree(self.folder / (str(upload.number) if upload else ""), ignore_errors=True)

    def plain(self, message: object) -> str:
        """A message that names files as the user does."""
        separator = re.escape(os.sep)
        return re.sub(rf"{re.escape(str(self.folder))}{separator}\d+{separator}", "", str(message))
