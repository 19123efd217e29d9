"""How the argument components of the Japanese pipelines are trained.

1. A bridge learns the English teachers' probabilities on English threads, through a multilingual
   encoder whose vectors are moved to where Japanese ones lie.
2. `ja_trf` learns the same, the bridge's probabilities on Japanese text, and the labels of the
   project's civic threads. With those labels alone, it would take all Japanese for short, tidy
   posts, and be far too sure of them.
3. `ja_sm` learns `ja_trf`'s probabilities on all of that text, and the same labels.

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
from . import civic
from .corpora import kyoto_wiki, stance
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
_N_LONGER = 3
_STUDENTS = {
    "ja_trf": {"training.max_epochs": 3, f"{EMBED}.dropout": 0.2},
    "ja_sm": {"training.max_epochs": 3, f"{EMBED}.word_dropout": 0.3},
}


class JapaneseRecipes:
    def __init__(self, english: Recipes) -> None:
        self.english, self.shop = english, english.shop

    def student(self, name: str) -> Path:
        return self.shop.stage(
            f"ja/{name}", self._train_trf if name == "ja_trf" else self._train_sm
        )

    def bridge(self) -> Path:
        return self.shop.stage("ja/bridge", lambda: self._fit("ja_trf", self._english_lessons()))

    def _train_trf(self) -> Language:
        teach([load(self.bridge())], self._japanese_examples)
        return self._fit(
            "ja_trf", self._english_lessons() + self._japanese_examples + self._labelled
        )

    def _train_sm(self) -> Language:
        lessons = self._english_examples + self._japanese_examples
        teach([load(self.student("ja_trf"))], lessons)
        return self._fit("ja_sm", lessons + self._labelled)

    def _fit(self, name: str, examples: list[Example]) -> Language:
        settings = {**STUDENT, **_STUDENTS[name], "paths.cues": str(self._cues())}
        return fit(self.shop.config(name, settings), examples)

    def _english_lessons(self) -> list[Example]:
        relay(self._taught, self._english_examples)
        return self._english_examples

    @cached_property
    def _taught(self) -> list[Example]:
        chains, gold, comments = map(self.shop.examples, self._english_threads)
        self.english.teach(HELD_OUT_FOLD, chains + gold, comments)
        return chains + gold + comments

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
    def _civic(self) -> list[Thread]:
        return civic.convert(self.shop.project / civic.THREADS)

    @cached_property
    def _labelled(self) -> list[Example]:
        claims = civic.stock_claims(self.shop.project / civic.PHRASES, self._civic)
        return self.shop.examples(self._civic + claims, "ja")

    @cached_property
    def _japanese_examples(self) -> list[Example]:
        """For teachers to label."""
        chance = random.Random(0)
        longer = [lengthen(thread, chance) for thread in self._civic * _N_LONGER]
        return self.shop.examples(self._civic + longer + self._web_threads(), "ja")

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


def lengthen(thread: Thread, chance: random.Random) -> Thread:
    """A chain of three long posts, whose paragraphs are the thread's own posts."""
    groups: list[list[Post]] = [[thread.posts[0]], [], []]
    for post in thread.posts[1:]:
        chance.choice(groups).append(post)
    texts = ["\n\n".join(post.text.strip() for post in group) for group in groups if group]
    return Thread(
        [Post(text, id=str(i), parent=str(i - 1) if i else None) for i, text in enumerate(texts)]
    )
