"""What the shipped English classifiers learn from: GDTB, and raw text with connectives."""

from __future__ import annotations

import random
from collections.abc import Iterable
from functools import cached_property

from spacy.training import Example

from spacy_argthread.readers.treebanks.relation_pairs import pair_thread
from spacy_argthread.thread import Thread
from spacy_argthread.thread.senses import RELATION_LABELS

from ..corpora import treebanks
from .connectives import Marked, find_marked, with_every_connective
from .pretraining_data import PretrainingData

_PAIRS_IN_THREAD = 4  # a Doc for each pair would cost more than learning from it
_HIDDEN_PER_LABEL = 4500
_N_WITH_CONNECTIVE = 3000


class EnglishPairs:
    def __init__(self, pretraining: PretrainingData) -> None:
        self.pretraining = pretraining

    @cached_property
    def gdtb(self) -> treebanks.Splits:
        return treebanks.gdtb(self.pretraining.project.find("gum"))

    def held_out(self, part: str, *, implicit: bool = True) -> list[Thread]:
        pairs = self.gdtb[part]
        if implicit:
            return [pair for pair in pairs if pair.meta["type"] == "implicit"]
        return [pair for pair in pairs if pair.meta["type"] != "implicit" and are_sentences(pair)]

    def implicit(self) -> list[Example]:
        """New Docs at each call, since teaching replaces what a Doc teaches."""
        return self._examples(self.held_out("train"))

    @cached_property
    def explicit(self) -> list[Example]:
        """GDTB's between sentences, and raw pairs that were given each connective in turn."""
        made = with_every_connective(self._marked, _N_WITH_CONNECTIVE)
        return self._examples(self.held_out("train", implicit=False) + as_pairs(made, "given"))

    @cached_property
    def hidden(self) -> list[Example]:
        """Raw pairs whose connective was taken away, for teachers to label."""
        return self._examples(as_pairs((pair.hidden() for pair in self._marked), "hidden"))

    @cached_property
    def _marked(self) -> list[Marked]:
        found = list(dict.fromkeys(find_marked(self.pretraining.passages("large"))))
        random.Random(0).shuffle(found)
        by_label = ([pair for pair in found if pair.label == label] for label in RELATION_LABELS)
        return [pair for pairs in by_label for pair in pairs[:_HIDDEN_PER_LABEL]]

    def _examples(self, pairs: list[Thread]) -> list[Example]:
        posts = [pair.posts[0] for pair in random.Random(0).sample(pairs, len(pairs))]
        starts = range(0, len(posts), _PAIRS_IN_THREAD)
        return self.pretraining.project.examples(
            [Thread(posts[start : start + _PAIRS_IN_THREAD]) for start in starts]
        )


def are_sentences(pair: Thread) -> bool:
    (post,) = pair.posts
    first, second = (post.text[s.start : s.end] for s in post.sentences or ())
    return first.rstrip("\"”' ").endswith((".", "?", "!")) and not second[0].islower()


def as_pairs(rows: Iterable[tuple[str, str, str]], kind: str) -> list[Thread]:
    return [
        pair_thread(first, second, name=f"{kind}-{i}", document=kind, kind=kind, sense=sense)
        for i, (first, second, sense) in enumerate(rows)
    ]
