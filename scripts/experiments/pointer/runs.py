"""Training each model on each fold, and keeping every finished run in a file of its own."""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.io.files import replace_atomically
from spacy_argthread.thread import Thread
from spacy_argthread.thread.codec import dumps
from spacy_argthread.training.folds import assign_folds, group_of, split

from .models import Row
from .settings import Settings

RUN_VERSION = 1


@dataclass(frozen=True)
class Pooled:
    """One model's held-out predictions: for each seed, one for each gold thread, in their order."""

    seeds: list[list[Thread]]
    runs: list[dict[str, Any]]


class Runs:
    """The runs on one corpus, as `folder/MODEL/seedS-foldF.json`.

    A file holds the fold's predictions, and what they were made from. It is used again only for
    the same corpus and the same settings.
    """

    def __init__(self, folder: Path, threads: list[Thread]) -> None:
        self.folder = folder
        self.threads = threads
        self.assigned = assign_folds(threads)
        self.folds = sorted(set(self.assigned))
        self.digest = _digest(
            [
                (fold, group_of(thread), thread.to_dict()["posts"])
                for fold, thread in zip(self.assigned, threads, strict=True)
            ]
        )

    def train(self, name: str, row: Row, settings: Settings, seed: int) -> Iterator[dict[str, Any]]:
        """Make the model's missing runs, and yield each when it is saved."""
        values = settings.resolved()
        made_from: dict[str, Any] = {"settings": {"lang": values["lang"]}, "config": None}
        if row.is_neural:
            made_from = {"settings": values, "config": _digest(settings.load())}
        for fold in self.folds:
            path = self._path(name, seed, fold)
            if (run := self._read(path)) and all(run[key] == made_from[key] for key in made_from):
                continue
            train, test = split(self.threads, fold)
            start = time.process_time()
            predicted, log = row.method(train, [t.without_labels() for t in test], settings, seed)
            run = {"version": RUN_VERSION, "corpus": self.digest, "seed": seed, "fold": fold}
            run |= made_from | log | {"cpu_seconds": round(time.process_time() - start, 1)}
            run["threads"] = [replace(thread, model=None).to_dict() for thread in predicted]
            path.parent.mkdir(parents=True, exist_ok=True)
            with replace_atomically(path) as file:
                file.write(dumps(run))
            yield run

    def pooled(self, name: str) -> Pooled | None:
        """The seeds, from 0 on, that have every fold with the settings of the first run."""
        found = Pooled([], [])
        while True:
            read = (self._read(self._path(name, len(found.seeds), fold)) for fold in self.folds)
            runs = [run for run in read if run]
            if len(runs) < len(self.folds) or len(set(map(recipe_of, found.runs + runs))) > 1:
                return found if found.seeds else None
            by_fold = {run["fold"]: iter(run.pop("threads")) for run in runs}
            found.seeds.append([Thread.from_dict(next(by_fold[fold])) for fold in self.assigned])
            found.runs.extend(runs)

    def _path(self, name: str, seed: int, fold: int) -> Path:
        return self.folder / name / f"seed{seed}-fold{fold}.json"

    def _read(self, path: Path) -> dict[str, Any] | None:
        if not path.exists():
            return None
        try:
            run = json.loads(path.read_bytes())
            if run["version"] != RUN_VERSION:
                raise ValueError(f"it has version {run['version']}, not {RUN_VERSION}")
            return run if run["corpus"] == self.digest else None
        except (ValueError, LookupError, TypeError) as error:
            message = f"cannot read the run in {path} ({error}): delete it to train it again"
            raise ArgthreadError(message) from error


def recipe_of(run: dict[str, Any]) -> str:
    """Equal for runs that were trained alike."""
    return _digest([run["settings"], run["config"]])


def _digest(value: Any) -> str:
    return hashlib.sha256(dumps(value, ensure_ascii=True).encode()).hexdigest()[:16]
