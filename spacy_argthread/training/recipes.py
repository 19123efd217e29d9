"""How the shipped pipelines are trained.

1. Label cues learn from quote and response pairs.
2. Five teachers learn from cmv-modes, and two of them from CDCP too.
3. `en_trf` and `en_sm` learn the teachers' mean probabilities on unlabelled threads.

The students never see a gold label: further epochs on them made the links within posts worse and
the probabilities overconfident. For cross-validation, steps 2 and 3 see nothing of the held-out
fold, not even its text.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..loading import load
from .crossval import outside
from .fitting import fit
from .teacher import teach
from .workshop import Workshop

PIPELINES = ("en_trf", "en_sm")
EMBED = "components.thread_encoder.model.encoder.embed.embed"
# Comments are short and many: batches of 16 hold about as much of cmv-modes as the configs' 4.
WITH_COMMENTS = {"training.batcher.size": 16}
# Config, whether it learns from CDCP, and settings. CDCP teaches links in comments, but worsens
# those in threads, so most teachers go without it.
_TEACHERS: list[tuple[str, bool, dict[str, Any]]] = [
    ("en_trf", True, WITH_COMMENTS),
    ("en_trf", True, WITH_COMMENTS),
    ("en_trf", False, {"training.max_epochs": 8}),
    ("en_sm", False, {}),
    ("en_sm", False, {}),
]

# Soft labels on many threads need next to no regularisation.
STUDENT = {
    "training.batcher.size": 12,
    "training.dropout": 0.0,
    "training.optimizer.learn_rate": 0.004,
}
_STUDENTS: dict[str, dict[str, Any]] = {
    "en_trf": {"training.max_epochs": 3, f"{EMBED}.dropout": 0.1},
    "en_sm": {"training.max_epochs": 4, f"{EMBED}.word_dropout": 0.05},
}


class Recipes:
    """A `fold` of None means training on all folds."""

    def __init__(self, shop: Workshop) -> None:
        self.shop = shop
        self._taught_for: list[int | None] = []

    def teacher(self, fold: int | None, number: int = 0) -> Path:
        name, knows_comments, own_settings = _TEACHERS[number]

        def train() -> Language:
            shop = self.shop
            settings = {**own_settings, "system.seed": number, "paths.cues": str(shop.cues())}
            examples = outside(fold, shop.gold, shop.gold_examples)
            examples += shop.comment_examples if knows_comments else []
            return fit(shop.config(name, settings), examples)

        return self._stage(fold, f"teacher-{number}", train)

    def student(self, name: str, fold: int | None) -> Path:
        def train() -> Language:
            settings = {**STUDENT, **_STUDENTS[name], "paths.cues": str(self.shop.cues())}
            return fit(self.shop.config(name, settings), self._lessons(fold))

        return self._stage(fold, name, train)

    def teach(self, fold: int | None, threads: list[Example], comments: list[Example]) -> None:
        """Only the teachers that learned from comments speak on them."""
        teachers = [load(self.teacher(fold, number)) for number in range(len(_TEACHERS))]
        teach(teachers, threads)
        teach(list(compress(teachers, (knows for _, knows, _ in _TEACHERS))), comments)

    def _stage(self, fold: int | None, name: str, train: Callable[[], Language]) -> Path:
        return self.shop.stage(f"{'all' if fold is None else f'without-{fold}'}/{name}", train)

    @cached_property
    def _unlabelled(self) -> list[list[Example]]:
        """Docs of their own, since teaching replaces what a Doc teaches. Half of the chains keep
        a rebuild short."""
        shop = self.shop
        return [
            shop.examples(threads) for threads in (shop.chains[::2], shop.gold, shop.comments[0])
        ]

    def _lessons(self, fold: int | None) -> list[Example]:
        chains, gold_texts, comments = self._unlabelled
        threads = chains + outside(fold, self.shop.gold, gold_texts)
        if self._taught_for != [fold]:
            self.teach(fold, threads, comments)
            self._taught_for = [fold]
        return threads + comments
