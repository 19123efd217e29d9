"""A clone of the project: its configs and corpora, and a folder for what is trained on them."""

from __future__ import annotations

import hashlib
import shutil
import time
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Config

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.lang import DEFAULT, blank
from spacy_argthread.thread import Thread
from spacy_argthread.training.corpus import training_examples

from .corpora import cmv_chains, cmv_modes
from .corpora.sources import CHECKSUMS, checksum, find_corpus
from .fitting import Checkpoints, fit


class Project:
    """`corpora` are the folders to search, and `report` is told of progress."""

    def __init__(self, root: Path, corpora: list[Path], report: Callable[[str], object]) -> None:
        self.root, self.corpora, self.report = root, corpora, report
        self.stages = root / "training" / "stages"
        self._blank = cache(blank)
        self._found: dict[str, Path] = {}

    def config(self, name: str, overrides: dict[str, Any] | None = None) -> Config:
        return load_config(self.root / "configs" / f"{name}.cfg", overrides=overrides or {})

    def stage_path(self, name: str, config: Config) -> Path:
        """It follows the config, so that changing one starts that stage afresh."""
        return self.stages / f"{name}-{hashlib.sha256(config.to_str().encode()).hexdigest()[:8]}"

    def stage(self, path: Path, train: Callable[[], Language]) -> Path:
        """Train a pipeline into `path`, unless an earlier run has."""
        if not path.exists():
            started = time.monotonic()
            draft = path.with_name(f"{path.name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.parent.mkdir(parents=True, exist_ok=True)
            train().to_disk(draft)
            draft.rename(path)
            self.report(f"trained {path.name} in {time.monotonic() - started:.0f} s")
        return path

    def train(self, name: str, config: Config, examples: Callable[[], list[Example]]) -> Path:
        """A stopped run goes on from its checkpoint."""
        path, n_steps = self.stage_path(name, config), config["training"]["max_steps"]

        def report(step: int, losses: dict[str, Any]) -> None:
            loss = next(iter(losses.values()))
            self.report(f"{name}: step {step:,} of {n_steps:,}, loss {loss:.0f}")

        checkpoints = Checkpoints(path.with_name(f"{path.name}.checkpoint"), report)
        self.stage(path, lambda: fit(config, examples(), checkpoints=checkpoints))
        checkpoints.path.unlink(missing_ok=True)
        return path

    def examples(self, threads: list[Thread], lang: str = DEFAULT) -> list[Example]:
        return training_examples(self._blank(lang), threads)

    def find(self, name: str) -> Path:
        """A corpus, which is compared once with the checksum that the project has for it."""
        if name not in self._found:
            self._found[name] = source = find_corpus(name, self.corpora)
            listed = self.root / CHECKSUMS
            known = srsly.read_json(listed)["corpora"].get(name) if listed.exists() else None
            if known and checksum(source, known["files"]) != known["sha256"]:
                self.report(
                    f"warning: {source} does not have the checksum in {listed}. It is damaged, or "
                    "another version than the shipped weights learned from"
                )
        return self._found[name]

    def find_optional(self, name: str) -> Path | None:
        try:
            return self.find(name)
        except ArgthreadError:
            self.report(f"training without {name}, which the shipped weights learned from")
            return None

    @cached_property
    def gold(self) -> list[Thread]:
        return cmv_modes.convert(self.find("cmv-modes"), self.root / cmv_modes.SUBSET)

    @cached_property
    def chains(self) -> list[Thread]:
        labelled = cmv_modes.opening_posts(self.find("cmv-modes"))
        return cmv_chains.convert(self.find("cmv-chains"), excluded=labelled)
