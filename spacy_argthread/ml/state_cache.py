"""Keeping what frozen layers give, so that training runs them once on each text."""

from __future__ import annotations

import hashlib
import sqlite3
from collections import UserDict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

_file: ContextVar[sqlite3.Connection | None] = ContextVar("state_cache", default=None)


@contextmanager
def state_cache(path: Path) -> Iterator[None]:
    """Keep them in a file in place of memory, so that a later run finds them too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, value BLOB)")
        token = _file.set(connection)
        try:
            yield
        finally:
            _file.reset(token)


def is_on_disk() -> bool:
    return _file.get() is not None


class FrozenStates(UserDict[bytes, Tensor]):
    """By input. `recipe` names whatever else they depend on."""

    def __init__(self, recipe: str) -> None:
        super().__init__()
        self.recipe = recipe.encode()

    def __contains__(self, key: Any) -> bool:
        return self._select("1", key) is not None or key in self.data

    def __getitem__(self, key: bytes) -> Tensor:
        row = self._select("value", key)
        return safetensors.torch.load(row[0])["states"] if row else self.data[key]

    def __setitem__(self, key: bytes, states: Tensor) -> None:
        if file := _file.get():
            value = safetensors.torch.save({"states": states.clone()})
            file.execute("INSERT OR REPLACE INTO states VALUES (?, ?)", (self._digest(key), value))
        else:
            self.data[key] = states

    def _select(self, column: str, key: bytes) -> Any:
        file, query = _file.get(), f"SELECT {column} FROM states WHERE key = ?"
        return file and file.execute(query, (self._digest(key),)).fetchone()

    def _digest(self, key: bytes) -> bytes:
        return hashlib.sha256(self.recipe + key).digest()
