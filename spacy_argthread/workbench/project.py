"""One consultation: its files and settings, and the state of their analysis."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any

from ..about import __version__
from ..api.digest import Digest
from ..api.making import make_digest
from ..digest.themes import read_codebook
from ..errors import ArgthreadError
from .inspection import columns_of, inspect, read_threads
from .job import Job, Outcome
from .refusal import Refusal
from .settings import Settings
from .store import File, Record, Store, Upload
from .uploads import WorkingCopies, named_apart, top_name

_DECIDING = ("model", "theme_encoder", "min_score", "llm_model")


class Project:
    """`models` are the options of `make_digest` that the server was started with."""

    def __init__(self, store: Store, copies: WorkingCopies, models: dict[str, Any]) -> None:
        self.store = store
        self.copies = copies
        self.models = models
        self._analysed_with = {key: models.get(key) for key in _DECIDING} | {"version": __version__}
        self._lock = threading.RLock()
        self._job: Job | None = None
        self._digest: Digest | None = None
        self._is_closed = False

    def describe(self) -> dict[str, Any]:
        """Takes no lock, so that it answers at once whatever else is going on."""
        record, job = self.store.read(), self._job
        last, undone = record.history.last, record.history.undone
        return record.model_dump(mode="json", exclude={"history", "analysed_with"}) | {
            "id": self.store.path.stem,
            "progress": job.progress if job else {"stage": "waiting"},
            "was_started": record.analysed_with is not None,
            "undo": last and last.action,
            "redo": undone[-1].action if undone else None,
        }

    @contextmanager
    def held(self, revision: int | None = None) -> Iterator[Record]:
        """The record, for one request at a time. A change names the `revision` that it rests on."""
        with self._lock:
            if self._is_closed:
                raise Refusal("no_project", status=HTTPStatus.NOT_FOUND)
            record = self.store.read()
            if revision not in (None, record.revision):
                raise Refusal("changed_elsewhere", status=HTTPStatus.CONFLICT)
            try:
                yield record
            except Refusal:
                raise
            except ArgthreadError as error:
                raise Refusal("refused", self.copies.plain(error)) from error

    def options(self, record: Record) -> dict[str, Any]:
        """All that `make_digest` needs but the cache."""
        inputs: dict[str, Any] = {
            "source": self.paths(record, "export"),
            "themes": next(iter(self.paths(record, "codebook")), None),
            "corrections": record.history.edits,
        }
        if record.history.keeps_themes:
            inputs["n_themes"] = None  # or they would be found anew
        return self.models | record.settings.options() | inputs

    def paths(self, record: Record, role: str) -> list[Path]:
        return [self.copies.path(own, self.store) for own in record.uploads if own.role == role]

    def digest(self, record: Record) -> Digest:
        """Call it while the record is held."""
        if record.state != "ready":
            raise Refusal("changed_elsewhere", status=HTTPStatus.CONFLICT)
        digest = self._digest or self.make(self.options(record))
        self._digest = digest
        return digest

    def make(self, options: dict[str, Any]) -> Digest:
        return make_digest(**options, cache=self.store, on_error=lambda error: None)

    def forget(self) -> None:
        self._digest = None

    def inspect(self, kinds: dict[str, str] | None) -> dict[str, Any]:
        with self.held() as record:
            found = inspect(self.paths(record, "export"), record.settings.columns, kinds)
            return found | {"problems": list(map(self.copies.plain, found["problems"]))}

    def add_export(self, revision: int | None, files: list[File]) -> None:
        """The first is followed by the settings. A later one is analysed at once."""
        with self.held(revision) as record:
            is_first, files = not record.uploads, named_apart(files, record.uploads)
            asked = set() if is_first else {own.question for own in self.digest(record).threads}
            with self._uploading(record, "export", files) as path:
                threads, problems, _ = read_threads(path, record.settings.columns)
                if not threads and not (is_first and columns_of(path, {})):
                    raise Refusal("unreadable", self.copies.plain("; ".join(problems)))
                if asked and asked.isdisjoint(thread.question for thread in threads):
                    raise Refusal("other_questions")
            if is_first:
                self.store.write(record, files)
            else:
                self._start(record, files)

    @contextmanager
    def _uploading(self, record: Record, role: Any, files: list[File]) -> Iterator[Path]:
        """Adds the upload to the record. If it is refused, its working copy goes."""
        number = record.revision + 1
        upload = Upload(number=number, role=role, name=top_name(files), n_files=len(files))
        record.uploads.append(upload)
        try:
            yield self.copies.write(upload, files)
        except BaseException:
            self.copies.remove(upload)
            raise

    def remove_export(self, revision: int, number: int) -> None:
        with self.held(revision) as record:
            later = [own for own in record.uploads if own.role == "export"][1:]
            for upload in (own for own in later if own.number == number):
                record.uploads.remove(upload)
                self._start(record)
                self.copies.remove(upload)

    def analyse(self, revision: int, settings: Settings, codebook: list[File] | None) -> None:
        """With a `codebook` of None, the present one stays."""
        with self.held(revision) as record:
            exports = [own for own in record.uploads if own.role == "export"]
            is_recoded = codebook or (codebook == [] and exports != record.uploads)
            if is_recoded or settings.gives_other_themes_than(record.settings):
                record.history.keep_themes([])
            record.settings = settings
            if codebook is not None:
                record.uploads = exports
            if codebook:
                with self._uploading(record, "codebook", codebook) as path:
                    read_codebook(path)
            self._start(record, codebook or [])

    def resume(self) -> None:
        with self.held() as record:
            if record.state == "analysing":
                self._start(record)

    def bring_up_to_date(self) -> None:
        """With another model or release, the cache may lack what the digest needs."""
        with self.held() as record:
            if record.state == "ready" and record.analysed_with != self._analysed_with:
                self._start(record)

    def _start(self, record: Record, files: list[File] | None = None) -> None:
        record.state, record.problem = "analysing", None
        record.analysed_with = self._analysed_with
        self.store.write(record, files or [])
        self._stop()
        self._job = Job(self.store.path, self.options(record), self._finish)

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._digest = None

    def _finish(self, job: Job, outcome: Outcome) -> None:
        with self._lock:
            if job is self._job:
                record = self.store.read()
                if outcome.problem:
                    record.state, record.problem = "setup", self.copies.plain(outcome.problem)
                else:
                    record.state = "ready"
                    record.history.keep_themes(outcome.themes)
                self.store.write(record)
                self._job = None

    def cancel(self) -> None:
        """What has been analysed so far stays in the cache."""
        with self.held() as record:
            if record.state == "analysing":
                self._stop()
                record.state = "setup"
                self.store.write(record)

    def close(self) -> None:
        self._is_closed = True
        self._stop()
        self.store.close()

    def delete(self) -> None:
        with self._lock:
            self.close()
            self.copies.remove()
            Path(f"{self.store.path}-journal").unlink(missing_ok=True)
            self.store.path.unlink(missing_ok=True)
