"""The corpora behind the shipped pipelines, and a folder for what is trained on them."""

from __future__ import annotations

import hashlib
import shutil
import time
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Config

from ..cli import messages
from ..languages import blank
from ..thread import Thread
from .corpora import cdcp, cmv_chains, cmv_modes, stance
from .corpora.sources import find_corpus
from .fitting import fit, training_examples
from .folds import assign_folds, split

_CDCP_TEST_FOLD = 0
CUE_SETTINGS: dict[str, Any] = {
    # With no vocabulary of its own, the BiLSTM leaves the words to the cues.
    "components.thread_encoder.model.encoder.embed.embed.min_count": 10**9,
    "components.thread_encoder.model.encoder.width": 2,
    "training.max_epochs": 10,
    "training.batcher.size": 128,
    "training.optimizer.learn_rate": 0.01,
    # A true penalty, since Adam would otherwise give rare topical words large weights
    "training.optimizer.L2": 0.0001,
    "training.optimizer.L2_is_weight_decay": False,
}


class Workshop:
    """A stage that is already in the folder is not trained again, so a run can be resumed.

    The folder's name follows the configs, so that changing one starts afresh.
    """

    def __init__(self, project: Path, corpora: list[Path]) -> None:
        self.project = project
        self.corpora = corpora
        recipes = b"".join(self.config_path(name).read_bytes() for name in ("en_sm", "en_trf"))
        self.folder = project / "training" / f"stages-{hashlib.sha256(recipes).hexdigest()[:8]}"
        self._blank = cache(blank)

    def config(self, name: str, overrides: dict[str, Any] | None = None) -> Config:
        return load_config(self.config_path(name), overrides=overrides or {})

    def stage(self, name: str, train: Callable[[], Language]) -> Path:
        path = self.folder / name
        if not path.exists():
            started = time.monotonic()
            draft = path.with_name(f"{path.name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.parent.mkdir(parents=True, exist_ok=True)
            train().to_disk(draft)
            draft.rename(path)
            messages.say(f"trained {name} in {time.monotonic() - started:.0f} s")
        return path

    def examples(self, threads: list[Thread], lang: str = "en") -> list[Example]:
        return training_examples(self._blank(lang), threads)

    @cached_property
    def gold(self) -> list[Thread]:
        return cmv_modes.convert(self.find("cmv-modes"), self.project / cmv_modes.SUBSET)

    @cached_property
    def folds(self) -> list[int]:
        return sorted(set(assign_folds(self.gold)))

    @cached_property
    def gold_examples(self) -> list[Example]:
        return self.examples(self.gold)

    @cached_property
    def comments(self) -> tuple[list[Thread], list[Thread]]:
        """CDCP's comments for training, and those that no model learns from."""
        return split(cdcp.convert(self.find("cdcp")), _CDCP_TEST_FOLD)

    @cached_property
    def comment_examples(self) -> list[Example]:
        return self.examples(self.comments[0])

    @cached_property
    def chains(self) -> list[Thread]:
        labelled = cmv_modes.opening_posts(self.find("cmv-modes"))
        return cmv_chains.convert(self.find("cmv-chains"), excluded=labelled)

    def cues(self) -> Path:
        """A pipeline whose label cues have learned from the quote and response pairs."""

        def train() -> Language:
            sources = self.find("subreddit-agreement"), self.find("arguebase")
            pairs = stance.convert(*sources, self.project / stance.PHRASES)
            return fit(self.config("en_sm", CUE_SETTINGS), self.examples(pairs))

        return self.stage("cues", train)

    def config_path(self, name: str) -> Path:
        return self.project / "configs" / f"{name}.cfg"

    def find(self, name: str) -> Path:
        return find_corpus(name, self.corpora)
