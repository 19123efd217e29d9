"""The folder that holds a user's projects, one file each."""

from __future__ import annotations

import secrets
import shutil
import sqlite3
import threading
from collections import deque
from contextlib import closing, suppress
from http import HTTPStatus
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError
from .project import Project
from .refusal import Refusal
from .settings import Settings
from .store import File, Record, Store
from .uploads import WorkingCopies, top_name

_SUFFIX = ".sqlite"
_KEPT_IN_MEMORY = 2
_UNREADABLE = (sqlite3.DatabaseError, ValueError)
_SAMPLE = Settings(title="Mill Road: a sample consultation", proposal="Close Mill Road to cars")


class Workspace:
    """`options` are those of `make_digest` that choose the models."""

    def __init__(self, folder: Path, options: dict[str, Any]) -> None:
        self.folder = folder.expanduser().resolve()
        self._options = options
        self._copies = self.folder / ".argthread" / "copies"
        self._projects: dict[str, Project] = {}
        self._recent: deque[Project] = deque()
        self._lock = threading.RLock()
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self._copies.parent.mkdir(0o700, exist_ok=True)
        self._claim = _claim(self._copies.parent / "lock")
        shutil.rmtree(self._copies, ignore_errors=True)

    def resume(self) -> None:
        """Go on with the analyses that were under way when the last server ended."""
        for id in self._paths():
            with suppress(*_UNREADABLE):
                self.project(id).resume()

    def close(self) -> None:
        for project in self._projects.values():
            project.close()
        shutil.rmtree(self._copies, ignore_errors=True)
        self._claim.close()

    def _paths(self) -> dict[str, Path]:
        return {path.stem: path for path in self.folder.glob(f"[!.]*{_SUFFIX}")}

    def project(self, id: str) -> Project:
        with self._lock:
            if id not in self._projects:
                if not (path := self._paths().get(id)):
                    raise Refusal("no_project", status=HTTPStatus.NOT_FOUND)
                try:
                    store = Store(path)
                except sqlite3.DatabaseError as error:
                    raise Refusal("not_a_project", str(error)) from error
                self._projects[id] = Project(store, WorkingCopies(self._copies / id), self._options)
            return self._projects[id]

    def opened(self, id: str) -> Project:
        """A project that is about to hold its digest in memory, which only the last few do."""
        project = self.project(id)
        with self._lock:
            with suppress(ValueError):
                self._recent.remove(project)
            self._recent.append(project)
            if len(self._recent) > _KEPT_IN_MEMORY:
                self._recent.popleft().forget()
        return project

    def listing(self) -> list[dict[str, Any]]:
        """The latest first. A file that cannot be opened is listed with the reason."""
        found, broken = [], []
        for id, path in self._paths().items():
            try:
                found.append(self.project(id).describe())
            except Refusal as refusal:
                broken.append({"name": path.name, "code": refusal.code})
            except _UNREADABLE:
                broken.append({"name": path.name, "code": "not_a_project"})
        return sorted(found, key=lambda project: project["changed"], reverse=True) + broken

    def create(self, files: list[File], settings: Settings | None = None) -> Project:
        """The project is built aside, so that it is in the folder whole or not at all."""
        id = secrets.token_hex(6)
        copies = WorkingCopies(self._copies / id)
        copies.folder.mkdir(parents=True)
        draft = copies.folder / f"{id}{_SUFFIX}"
        try:
            with closing(Store.create(draft)) as store:
                store.write(Record(settings=settings or Settings(title=Path(top_name(files)).stem)))
                Project(store, copies, self._options).add_export(None, files)
            draft.rename(self.folder / draft.name)
        finally:
            copies.remove()
        return self.project(id)

    def create_sample(self) -> Project:
        sample = package_files("spacy_argthread").joinpath("data", "sample", "mill-road.csv")
        return self.create([File(sample.name, sample.read_bytes())], _SAMPLE)

    def delete(self, id: str) -> None:
        project = self.project(id)
        project.delete()
        with self._lock:
            self._projects.pop(id, None)


def _claim(path: Path) -> sqlite3.Connection:
    """SQLite's lock works on every system, and ends with its process however that ends."""
    lock = sqlite3.connect(path, timeout=0, check_same_thread=False)
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        raise ArgthreadError(
            f"another workbench is serving {path.parent.parent}: use its link, or stop it first"
        ) from error
    return lock
