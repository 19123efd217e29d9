"""A folder of JSONL or Parquet shards, each of which appears whole or not at all."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError
from ..io.files import replace_atomically

SHARDS_VERSION = 1
SHARD_FORMATS = ("jsonl", "parquet")
_MANIFEST = ".argthread-shards"


class Shards:
    def __init__(self, folder: Path, format: str, *, resume: bool) -> None:
        self.folder, self.format = folder, format
        if folder.exists() and not folder.is_dir():
            raise ArgthreadError(f"cannot write the folder {folder}: a file has that name")
        if not folder.parent.is_dir():
            raise ArgthreadError(f"cannot write {folder}: there is no folder {folder.parent}")
        if folder.exists() and list(folder.iterdir()) == [folder / _MANIFEST]:
            (folder / _MANIFEST).unlink()  # that run wrote nothing
        if folder.exists() and any(folder.iterdir()):
            if not (folder / _MANIFEST).exists():
                raise ArgthreadError(f"{folder} holds other files: name a new folder")
            if not resume:
                raise ArgthreadError(
                    f"{folder} holds an earlier run: add --resume, or name a new folder"
                )

    def begin(self, job: dict[str, Any]) -> set[int]:
        """Record what is being analysed, and return the shards of it that are already written."""
        manifest = {"version": SHARDS_VERSION, "format": self.format, **job}
        path = self.folder / _MANIFEST
        if not path.exists():
            self.folder.mkdir(exist_ok=True)
            with replace_atomically(path) as stream:
                json.dump(manifest, stream)
        earlier = json.loads(path.read_bytes())
        if changed := [key for key, value in manifest.items() if earlier.get(key) != value]:
            raise ArgthreadError(
                f"cannot resume: the run in {self.folder} had another {', '.join(changed)}"
            )
        return {int(file.stem[5:]) for file in self.folder.glob(f"part-[0-9]*.{self.format}")}

    def write(self, number: int, threads: list[tuple[str | None, int, str]]) -> None:
        """Each thread is its id, its number of posts and its JSON."""
        path = self.folder / f"part-{number:06}.{self.format}"
        try:
            with replace_atomically(path, binary=True) as stream:
                if self.format == "jsonl":
                    stream.writelines(f"{line}\n".encode() for _, _, line in threads)
                else:
                    _write_parquet(threads, stream)
        except OSError as error:
            raise ArgthreadError(f"cannot write {path}: {error.strerror or error}") from error


def _write_parquet(threads: list[tuple[str | None, int, str]], stream: Any) -> None:
    """`meta` has no fixed schema, so the thread stays JSON."""
    import pyarrow
    import pyarrow.parquet

    schema = pyarrow.schema({"id": "string", "n_posts": "int32", "thread": "large_string"})
    rows = [
        {"id": id and id.encode(errors="replace").decode(), "n_posts": n_posts, "thread": line}
        for id, n_posts, line in threads
    ]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, schema), stream, compression="zstd")
