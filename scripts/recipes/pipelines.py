"""The stages that make the shipped pipelines. One that is finished is not run again.

A `trf` pipeline learns its mixture, and then the written replies in a short second round. An `sm`
pipeline learns the mixture, and the probabilities that the first round gives unlabelled threads;
its second round has the written consultations.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import filterfalse
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import Config

from spacy_argthread.lang import DEFAULT
from spacy_argthread.loading import load
from spacy_argthread.thread import Thread
from spacy_argthread.training.distillation import teach
from spacy_argthread.training.warm_start import average_weights, copy_weights

from .discourse import DiscourseRecipes, refit_relations
from .mixture import Mixture

JAPANESE = "ja"
_SECOND_STEPS, _REPLAY_EVERY = 220, 4
_SECOND_RATE, _SM_SECOND_RATE = 0.0003, 0.003
_KEPT_SHARES = {"ja_sm": 0.28}  # its written threads outnumber its real ones


class Recipes:
    def __init__(self, mixture: Mixture, discourse: DiscourseRecipes) -> None:
        self.mixture, self.discourse, self.project = mixture, discourse, mixture.project

    def en_trf(self) -> Path:
        """Joint training meets each relation only twice, so their classifier then goes on alone."""
        threads = self.mixture.english
        written = [thread for thread in self.mixture.written if thread.meta["lang"] == DEFAULT]
        joint = self._second_round("en_trf", self._en_first(), threads[::_REPLAY_EVERY] + written)

        def refit() -> Language:
            related = list(filter(_has_relations, threads))
            return refit_relations(load(joint), self.project.examples(related))

        return self.project.stage(joint.with_name(f"{joint.name}-relations"), refit)

    def en_sm(self) -> Path:
        mixture = self.mixture
        first = self._distil("en_sm", self._en_first(), mixture.english, mixture.english_unlabelled)
        return self.with_consultations("en_sm", first, mixture.english)

    def xx_trf(self) -> Path:
        threads = self.mixture.multilingual[::_REPLAY_EVERY] + self.mixture.written
        return self._second_round("xx_trf", self._xx_first(), threads)

    def ja_trf(self) -> Path:
        return self._in_japanese(self.xx_trf())

    def ja_sm(self) -> Path:
        labelled = list(filter(_is_japanese, self.mixture.multilingual))
        teacher = self._in_japanese(self._xx_first())
        first = self._distil("ja_sm", teacher, labelled, self.mixture.japanese_unlabelled)
        return self.with_consultations("ja_sm", first, labelled)

    def with_consultations(self, name: str, first: Path, old: list[Thread]) -> Path:
        """Forums have few comments that stand alone, and the written consultations have many."""
        new = self.mixture.consultations(name.partition("_")[0])
        old = [thread for thread in old if any(post.is_labelled for post in thread.posts)]
        return self._second_round(name, first, old + new, _SM_SECOND_RATE)

    def _en_first(self) -> Path:
        words = self.discourse.student("en_sm")
        config = self.project.config("en_trf", {"paths.words": str(words)})
        return self.project.train(
            "en_trf", config, lambda: self._examples(self.mixture.english, config)
        )

    def _xx_first(self) -> Path:
        config, mixture = self.project.config("xx_trf"), self.mixture
        return self.project.train(
            "xx_trf", config, lambda: self._examples(mixture.multilingual, config)
        )

    def _second_round(
        self, name: str, first: Path, threads: list[Thread], rate: float = _SECOND_RATE
    ) -> Path:
        """Against forgetting, `threads` replay old ones, and only part of the change is kept."""
        config = self.project.config(name, {"paths.init": str(first)})
        if "words" in config["paths"]:
            config["paths"]["words"] = None
        training = config["training"]
        training["max_steps"] = min(_SECOND_STEPS, training["max_steps"])
        training["optimizer"]["learn_rate"] = {
            "@schedules": "warmup_linear.v1",
            "initial_rate": rate,
            "warmup_steps": 20,
            "total_steps": _SECOND_STEPS,
        }
        second = self.project.train(
            f"{name}-second", config, lambda: self._examples(threads, config)
        )
        path, share = second.with_name(f"{second.name}-mean"), _KEPT_SHARES.get(name, 0.5)
        return self.project.stage(path, lambda: average_weights(load(first), load(second), share))

    def _examples(self, threads: list[Thread], config: Config) -> list[Example]:
        """Japanese has its own tokenizer, as it will in ja_trf."""
        others, japanese = filterfalse(_is_japanese, threads), list(filter(_is_japanese, threads))
        examples = self.project.examples(list(others), config["nlp"]["lang"])
        return examples + self.project.examples(japanese, JAPANESE) if japanese else examples

    def _in_japanese(self, trained: Path) -> Path:
        config = self.project.config("ja_trf")

        def copy() -> Language:
            nlp = load_model_from_config(config, auto_fill=True)
            copy_weights(load(trained), nlp)
            return nlp

        return self.project.stage(self.project.stage_path(f"ja_trf-{trained.name}", config), copy)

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

        return self.project.train(f"{name}-{teacher.name}", config, examples)


def _has_relations(thread: Thread) -> bool:
    return any(sentence.relation for post in thread.posts for sentence in post.sentences or ())


def _is_japanese(thread: Thread) -> bool:
    return thread.meta.get("lang") == JAPANESE
