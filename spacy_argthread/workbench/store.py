"""A project's one SQLite file: its state, the files that were uploaded, and the analysis."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from .history import History
from .refusal import Refusal
from .settings import Settings

FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"argt")
_WAIT_SECONDS = 60
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE project (record TEXT NOT NULL);
CREATE TABLE files (upload INTEGER NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL);
CREATE TABLE cache (key TEXT PRIMARY KEY, value BLOB NOT NULL);
"""


class File(NamedTuple):
    name: str
    content: bytes


class Upload(BaseModel):
    """One export or codebook. `name` is the file's, or that of the folder that holds them all."""

    number: int
    role: Literal["export", "codebook"]
    name: str
    n_files: int


class Record(BaseModel):
    """`revision` grows with every change, so that a tab which missed one can be told."""

    settings: Settings
    uploads: list[Upload] = []
    history: History = History()
    state: Literal["setup", "analysing", "ready"] = "setup"
    problem: str | None = None
    analysed_with: dict[str, Any] | None = None
    revision: int = 0
    changed: datetime | None = None


class Store:
    """Each write is one transaction, which is on the disk when the call returns.

    `get` and `update` make it the `cache` of `make_digest`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        address = f"{path.resolve().as_uri()}?mode=rw"
        self._database = sqlite3.connect(address, _WAIT_SECONDS, check_same_thread=False, uri=True)
        try:
            self._check_format()
        except (sqlite3.DatabaseError, Refusal):
            self.close()
            raise

    @classmethod
    def create(cls, path: Path) -> Store:
        path.touch(0o600, exist_ok=False)
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
        return cls(path)

    def _check_format(self) -> None:
        with self._transaction() as database:
            (application,) = database.execute("PRAGMA application_id").fetchone()
            (version,) = database.execute("PRAGMA user_version").fetchone()
            database.execute("PRAGMA secure_delete = ON")
        if application != _APPLICATION_ID:
            raise Refusal("not_a_project")
        if version > FORMAT_VERSION:
            raise Refusal("newer_project")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._database:
            yield self._database

    def read(self) -> Record:
        with self._transaction() as database:
            (text,) = database.execute("SELECT record FROM project").fetchone()
        return Record.model_validate_json(text)

    def write(self, record: Record, files: Sequence[File] = ()) -> None:
        """`files` are those of the record's last upload. Those of a removed upload are deleted."""
        record.revision += 1
        record.changed = datetime.now(UTC)
        kept = {upload.number for upload in record.uploads}
        with self._transaction() as database:
            database.execute(
                "REPLACE INTO project (rowid, record) VALUES (1, ?)", [record.model_dump_json()]
            )
            stored = {n for (n,) in database.execute("SELECT DISTINCT upload FROM files")}
            database.executemany("DELETE FROM files WHERE upload = ?", zip(stored - kept))
            rows = ((record.uploads[-1].number, *file) for file in files)
            database.executemany("INSERT INTO files VALUES (?, ?, ?)", rows)

    def files(self, upload: Upload) -> list[File]:
        with self._transaction() as database:
            query = "SELECT name, content FROM files WHERE upload = ?"
            return list(map(File._make, database.execute(query, [upload.number])))

    def get(self, key: str) -> bytes | None:
        with self._transaction() as database:
            row = database.execute("SELECT value FROM cache WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def update(self, values: Mapping[str, bytes]) -> None:
        with self._transaction() as database:
            database.executemany("REPLACE INTO cache VALUES (?, ?)", values.items())

    def close(self) -> None:
        with self._lock:
            self._database.close()
