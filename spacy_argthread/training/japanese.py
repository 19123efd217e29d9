"""How the argument components of the Japanese pipelines are trained.

1. `ja_trf` learns the English teachers' probabilities on English threads, through a multilingual
   encoder whose vectors are moved to where Japanese ones lie, and the project's civic threads.
2. `ja_sm` learns `ja_trf`'s probabilities on the same English threads and on Japanese web text,
   and the civic threads.

Fold 0 of cmv-modes is what they are scored on, in translation, so neither they nor their teachers
ever see it.
"""

from __future__ import annotations

import random
from functools import cached_property
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config

from ..loading import load
from ..ml.layout import Floats
from ..ml.pretrained import FrozenEncoder, Reading
from ..ml.transformer import read_layouts
from ..pipeline.gold import read_gold
from ..thread import Post, Thread
from . import civic, kyoto_wiki, stance
from .discourse import kwdlc
from .fitting import fit
from .folds import split
from .recipes import EMBED, STUDENT, Recipes
from .teacher import relay, teach
from .workshop import CUE_SETTINGS

PIPELINES = ("ja_trf", "ja_sm")
HELD_OUT_FOLD = 0
_N_PARALLEL = 1000
_N_WEB_POSTS = 3000
_POSTS_IN_THREAD = 4
_CIVIC_REPEATS = 2


class JapaneseRecipes:
    def __init__(self, english: Recipes) -> None:
        self.english, self.shop = english, english.shop

    def student(self, name: str) -> Path:
        return self.shop.stage(
            f"ja/{name}", self._train_trf if name == "ja_trf" else self._train_sm
        )

    def _train_trf(self) -> Language:
        chains, gold, comments = map(self.shop.examples, self._english_threads)
        self.english.teach(HELD_OUT_FOLD, chains + gold, comments)
        relay(chains + gold + comments, self._english_examples)
        return self._fit("ja_trf", self._english_examples, {f"{EMBED}.dropout": 0.3})

    def _train_sm(self) -> Language:
        lessons = self._english_examples + self.shop.examples(self._web_threads(), "ja")
        teach([load(self.student("ja_trf"))], lessons)
        return self._fit("ja_sm", lessons, {f"{EMBED}.word_dropout": 0.2, f"{EMBED}.min_count": 5})

    def _fit(self, name: str, lessons: list[Example], own: dict[str, float]) -> Language:
        settings = {**STUDENT, **own, "training.max_epochs": 4, "paths.cues": str(self._cues())}
        return fit(self.shop.config(name, settings), lessons + self._civic * _CIVIC_REPEATS)

    def _cues(self) -> Path:
        def train() -> Language:
            phrases = stance.stock_threads(self.shop.project / civic.PHRASES)
            threads = civic.convert(self.shop.project / civic.THREADS)
            for thread in threads:
                thread.meta["supervises"] = ["label"]
            settings = CUE_SETTINGS | {"training.batcher.size": 16}
            settings["components.thread_encoder.model.min_count"] = 2
            return fit(
                self.shop.config("ja_sm", settings), self.shop.examples(phrases + threads, "ja")
            )

        return self.shop.stage("ja/cues", train)

    @cached_property
    def _civic(self) -> list[Example]:
        return self.shop.examples(civic.convert(self.shop.project / civic.THREADS), "ja")

    @cached_property
    def _english_threads(self) -> list[list[Thread]]:
        shop = self.shop
        return [shop.chains[::4], split(shop.gold, HELD_OUT_FOLD)[0], shop.comments[0]]

    @cached_property
    def _english_examples(self) -> list[Example]:
        """Already read by the multilingual encoder, as if they were Japanese."""
        examples = self.shop.examples([t for threads in self._english_threads for t in threads])
        layouts, shift = [gold.layout for gold in read_gold(examples)], self._language_shift()
        read_layouts(self._encoder, layouts)
        for layout in layouts:
            moved = [Reading(reading.vector + shift) for reading in layout.readings[self._encoder]]
            layout.readings[self._encoder] = moved
        return examples

    @cached_property
    def _encoder(self) -> FrozenEncoder:
        section = load_config(self.shop.config_path("ja_trf"))
        for key in EMBED.split("."):
            section = section[key]
        layers, n_pieces = tuple(section["frozen_layers"]), section["max_pieces"]
        return FrozenEncoder(section["name"], layers, None, n_pieces, section["quantized"])

    def _language_shift(self) -> Floats:
        """The mean difference between a Japanese sentence's vector and its translation's."""
        pairs = [
            p for section in kyoto_wiki.sections(self.shop.find("kyoto-wiki")) for p in section
        ]
        sides = zip(*random.Random(0).sample(pairs, min(_N_PARALLEL, len(pairs))), strict=True)
        japanese, english = (
            np.mean([reading.vector for reading in self._encoder.read(list(texts))], axis=0)
            for texts in sides
        )
        return japanese - english

    def _web_threads(self) -> list[Thread]:
        """KWDLC's pages as replies to a post that is not there."""
        documents = kwdlc.crowd(self.shop.find("kwdlc"))["train"][:_N_WEB_POSTS]
        posts = [Post("".join(each.clauses), id=each.id, parent="top") for each in documents]
        top = Post("", id="top", meta={"placeholder": True})
        starts = range(0, len(posts), _POSTS_IN_THREAD)
        return [Thread([top, *posts[start : start + _POSTS_IN_THREAD]]) for start in starts]
