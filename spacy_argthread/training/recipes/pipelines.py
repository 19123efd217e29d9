"""The stages that make the shipped pipelines. One that is finished is not run again.

A `trf` pipeline learns its mixture. An `sm` pipeline learns that too, and the probabilities that
the `trf` one gives to unlabelled threads.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import Config

from ...loading import load
from ...thread import Thread
from ..discourse.recipes import DiscourseRecipes, refit_relations
from ..distillation import teach
from ..fitting import Checkpoints, fit
from ..warm_start import copy_weights
from .mixture import Mixture

JAPANESE = "ja"


class Recipes:
    def __init__(self, mixture: Mixture, discourse: DiscourseRecipes) -> None:
        self.mixture, self.discourse, self.project = mixture, discourse, mixture.project

    def en_trf(self) -> Path:
        """Joint training meets each relation only twice, so their classifier then goes on alone."""
        project, words = self.project, self.discourse.student("en_sm")
        config = project.config("en_trf", {"paths.words": str(words)})
        joint = self.train("en_trf", config, lambda: project.examples(self.mixture.english))

        def refit() -> Language:
            threads = list(filter(_has_relations, self.mixture.english))
            return refit_relations(load(joint), project.examples(threads))

        return project.stage(project.stage_path("en_trf-relations", config), refit)

    def en_sm(self) -> Path:
        mixture = self.mixture
        return self._distil("en_sm", self.en_trf(), mixture.english, mixture.english_unlabelled)

    def xx_trf(self) -> Path:
        """Japanese has its own tokenizer, as it will in ja_trf."""

        def examples() -> list[Example]:
            others = [thread for thread in self.mixture.multilingual if not _is_japanese(thread)]
            return self.project.examples(others, "xx") + self.project.examples(
                self._japanese(), JAPANESE
            )

        return self.train("xx_trf", self.project.config("xx_trf"), examples)

    def ja_trf(self) -> Path:
        trained, config = self.xx_trf(), self.project.config("ja_trf")

        def copy() -> Language:
            nlp = load_model_from_config(config, auto_fill=True)
            copy_weights(load(trained), nlp)
            return nlp

        return self.project.stage(self.project.stage_path(f"ja_trf-{trained.name}", config), copy)

    def ja_sm(self) -> Path:
        unlabelled = self.mixture.japanese_unlabelled
        return self._distil("ja_sm", self.ja_trf(), self._japanese(), unlabelled)

    def train(self, name: str, config: Config, examples: Callable[[], list[Example]]) -> Path:
        """A stopped run goes on from its checkpoint."""
        path, n_steps = self.project.stage_path(name, config), config["training"]["max_steps"]

        def report(step: int, losses: dict[str, Any]) -> None:
            loss = losses["thread_encoder"]
            self.project.report(f"{name}: step {step:,} of {n_steps:,}, loss {loss:.0f}")

        checkpoints = Checkpoints(path.with_name(f"{path.name}.checkpoint"), report)
        self.project.stage(path, lambda: fit(config, examples(), checkpoints=checkpoints))
        checkpoints.path.unlink(missing_ok=True)
        return path

    def _distil(
        self,
        name: str,
        teacher: Path,
        labelled: list[Thread],
        unlabelled: Callable[[], list[Thread]],
    ) -> Path:
        config = self.project.config(name)
        lang = config["nlp"]["lang"]

        def examples() -> list[Example]:
            taught = self.project.examples(unlabelled(), lang)
            teach(load(teacher), taught, teacher.with_name(f"{teacher.name}.said"))
            with_links = [t for t in labelled if any(post.is_labelled for post in t.posts)]
            return self.project.examples(with_links, lang) + taught

        return self.train(f"{name}-{teacher.name}", config, examples)

    def _japanese(self) -> list[Thread]:
        return list(filter(_is_japanese, self.mixture.multilingual))


def _has_relations(thread: Thread) -> bool:
    return any(sentence.relation for post in thread.posts for sentence in post.sentences or ())


def _is_japanese(thread: Thread) -> bool:
    return thread.meta.get("lang") == JAPANESE
