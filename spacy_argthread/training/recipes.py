"""How the shipped pipelines are trained.

1. Label cues learn from quote and response pairs.
2. Several teachers, each `en_trf` with its own seed, learn from cmv-modes and CDCP.
3. `en_trf` and `en_sm` learn the teachers' mean probabilities on unlabelled threads.
4. Each then takes a few gentle epochs on the gold labels.

For cross-validation, steps 2 to 4 see nothing of the held-out fold, not even its text.
"""

from __future__ import annotations

from functools import cached_property, partial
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
N_TEACHERS = 4
EMBED = "components.thread_encoder.model.encoder.embed.embed"
# Comments are short and many: batches of 16 hold about as much of cmv-modes as the configs' 4.
WITH_COMMENTS = {"training.batcher.size": 16}

# Soft labels on many threads need next to no regularisation.
_STUDENT = {
    "training.batcher.size": 12,
    "training.dropout": 0.0,
    "training.optimizer.learn_rate": 0.004,
}
_STUDENTS: dict[str, dict[str, Any]] = {
    "en_trf": {"training.max_epochs": 3, f"{EMBED}.dropout": 0.1},
    "en_sm": {"training.max_epochs": 4, f"{EMBED}.word_dropout": 0.05},
}
_FINISH = {**WITH_COMMENTS, "training.max_epochs": 3, "training.optimizer.learn_rate": 0.0005}


class Recipes:
    """A `fold` of None means training on all folds."""

    def __init__(self, shop: Workshop) -> None:
        self.shop = shop
        self._taught_for: list[int | None] = []

    def teacher(self, fold: int | None, seed: int = 0) -> Path:
        settings = {**WITH_COMMENTS, "system.seed": seed, "paths.cues": str(self.shop.cues())}
        return self._stage(
            fold, f"teacher-{seed}", partial(self._on_gold, "en_trf", fold, settings)
        )

    def student(self, name: str, fold: int | None) -> Path:
        def train() -> Language:
            settings = {**_STUDENT, **_STUDENTS[name], "paths.cues": str(self.shop.cues())}
            return fit(self.shop.config(name, settings), self._lessons(fold))

        return self._stage(fold, f"{name}-student", train)

    def finished(self, name: str, fold: int | None) -> Path:
        settings = {**_FINISH, "paths.init": str(self.student(name, fold))}
        return self._stage(fold, name, partial(self._on_gold, name, fold, settings))

    def _stage(self, fold: int | None, name: str, train: Any) -> Path:
        return self.shop.stage(f"{'all' if fold is None else f'without-{fold}'}/{name}", train)

    def _on_gold(self, name: str, fold: int | None, settings: dict[str, Any]) -> Language:
        shop = self.shop
        examples = outside(fold, shop.gold, shop.gold_examples) + shop.comment_examples
        return fit(shop.config(name, settings), examples)

    @cached_property
    def _unlabelled(self) -> tuple[list[Example], list[Example]]:
        """Docs of their own, since teaching replaces what a Doc teaches."""
        shop = self.shop
        return shop.examples(shop.chains + shop.comments[0]), shop.examples(shop.gold)

    def _lessons(self, fold: int | None) -> list[Example]:
        others, gold_texts = self._unlabelled
        examples = others + outside(fold, self.shop.gold, gold_texts)
        if self._taught_for != [fold]:
            teach([load(self.teacher(fold, seed)) for seed in range(N_TEACHERS)], examples)
            self._taught_for = [fold]
        return examples
