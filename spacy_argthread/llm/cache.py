"""Answers on disk, each under the hash of its question. No question is stored."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError
from ..io.files import replace_atomically

CACHE_VERSION = 1


class Cache:
    def __init__(self, folder: Path | None = None) -> None:
        if folder is None:
            home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
            folder = Path(home, "spacy-argthread", "llm")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ArgthreadError(f"cannot keep answers in {folder}: {error.strerror}") from error
        self.folder = folder

    def get(self, question: object) -> Any:
        """None if there is no answer, or its file is damaged."""
        try:
            return json.loads(self._path(question).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, question: object, answer: Any) -> None:
        with replace_atomically(self._path(question)) as stream:
            json.dump(answer, stream)

    def _path(self, question: object) -> Path:
        digest = hashlib.sha256(json.dumps(question).encode()).hexdigest()
        return self.folder / f"v{CACHE_VERSION}-{digest}"
