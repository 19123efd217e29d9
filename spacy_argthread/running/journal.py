"""Thread JSONL that is written as the threads come, and that a later run can go on with."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from ..errors import ArgthreadError, brief
from ..export.text import to_json
from ..io.files import put_in_place
from ..thread import Thread


def partial_of(target: Path) -> Path:
    return Path(f"{os.path.realpath(target) if target.is_symlink() else target}.partial")


class Journal:
    """The lines go to `target` itself, unless that holds earlier results. Then they go to
    TARGET.partial, which replaces it at the end."""

    def __init__(self, target: Path, *, resume: bool, min_score: float = 0.0) -> None:
        self._min_score = min_score
        self._target = target.resolve() if target.is_symlink() else target
        self._partial = partial_of(target)
        is_taken = self._partial.exists() if resume else target.exists() and target.stat().st_size
        self.path = self._partial if is_taken else self._target
        self._resume = resume and self.path.exists()
        self.n_threads = self._size = 0

    def skip_written(
        self, threads: Iterator[Thread], model_of: Callable[[Thread], str]
    ) -> Iterator[Thread]:
        """The threads after those that the file has, which must be the input's first ones."""
        if self._resume:
            with self.path.open("rb") as lines:
                for line in lines:
                    if line.endswith(b"\n"):  # else a kill cut it short
                        self._check(line, next(threads, None), model_of)
                        self.n_threads, self._size = self.n_threads + 1, self._size + len(line)
                    elif not b'{"version"'.startswith(line[:10]):
                        raise self._mismatch("is not an analysed thread")
        yield from threads

    def write(self, threads: Iterable[Thread]) -> None:
        """Whatever stops this, the file ends after a whole line."""
        with ExitStack() as stack:
            stream = None
            for thread in threads:
                stream = stream or stack.enter_context(self._open())
                self._append(stream, (to_json(thread.to_dict()) + "\n").encode())
            os.fsync((stream or stack.enter_context(self._open())).fileno())
        if self.path != self._target:
            if self._target.exists():
                shutil.copymode(self._target, self.path)
            self.n_threads = 0  # nothing is left to resume
            put_in_place(self.path, self._target)

    def _open(self) -> IO[bytes]:
        if self.path == self._target:
            self._partial.unlink(missing_ok=True)  # a later resume would take it for this run's
        try:
            stream = self.path.open("ab", buffering=0)
        except OSError as error:
            raise ArgthreadError(f"cannot write {self.path}: {error.strerror}") from error
        stream.truncate(self._size)
        return stream

    def _append(self, stream: IO[bytes], line: bytes) -> None:
        try:
            rest = memoryview(line)
            while rest:
                rest = rest[stream.write(rest) :]
        except BaseException as error:
            stream.truncate(self._size)
            if isinstance(error, OSError):
                raise ArgthreadError(f"cannot write {self.path}: {error.strerror}") from error
            raise
        self.n_threads, self._size = self.n_threads + 1, self._size + len(line)

    def _check(self, line: bytes, thread: Thread | None, model_of: Callable[[Thread], str]) -> None:
        try:
            written = json.loads(line)
            content, model = _content(written), written["model"]["name"]
            min_score, lowest = written["model"].get("min_score"), _lowest_score(written)
        except (ValueError, KeyError, TypeError) as error:
            raise self._mismatch("is not an analysed thread") from error
        if thread is None:
            raise self._mismatch("lies beyond the input's last thread")
        if content != (thread.id, [(post.id, post.parent, post.text) for post in thread.posts]):
            raise self._mismatch(f"is not the input's thread {brief(thread.id)}")
        if model != model_of(thread):
            raise self._mismatch(f"was analysed by {brief(model)}, not by {model_of(thread)}")
        if min_score not in (None, self._min_score) or lowest < self._min_score:
            raise self._mismatch(f"was written with --min-score {min_score or 0}")

    def _mismatch(self, problem: str) -> ArgthreadError:
        n_lines, self.n_threads = self.n_threads, 0
        return ArgthreadError(
            f"cannot resume: line {n_lines + 1:,} of {self.path} {problem}. Give the input and "
            "options of the first run, or start again without --resume"
        )


def _lowest_score(data: dict[str, Any]) -> float:
    links = (s.get("link") for post in data["posts"] for s in post.get("sentences") or ())
    return min((link.get("score", 1.0) for link in links if link), default=1.0)


def _content(data: dict[str, Any]) -> tuple[Any, list[tuple[Any, ...]]]:
    return data["id"], [(post["id"], post["parent"], post["text"]) for post in data["posts"]]
