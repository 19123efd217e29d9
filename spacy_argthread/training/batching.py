"""Batches of about equal length, in which some threads come more often than others."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import floor

from spacy.training import Example
from spacy.util import registry

from ..doc import record
from ..errors import ThreadError
from ..thread import Thread


@registry.batchers("argthread.weighted_batches.v1")
def make_weighted_batches(size: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Each batch has at least `size` characters. A thread comes in the share of the epochs that
    its `meta.weight` gives, from 0 to 1, at even intervals."""
    return _WeightedBatches(size)


@dataclass
class _WeightedBatches:
    size: int
    epoch: int = 0

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        self.epoch += 1
        batch: list[Example] = []
        n_chars = 0
        for example in examples:
            thread = record.require(example.reference).thread
            if self._is_due(thread):
                batch.append(example)
                n_chars += sum(len(post.text) for post in thread.posts)
            if n_chars >= self.size:
                yield batch
                batch, n_chars = [], 0
        if batch:
            yield batch

    def _is_due(self, thread: Thread) -> bool:
        weight = thread.meta.get("weight", 1)
        if not isinstance(weight, int | float) or not 0 < weight <= 1:
            raise ThreadError("meta.weight must be above 0 and at most 1", thread.source, thread.id)
        phase = zlib.crc32(ascii(thread.id).encode()) / 2**32
        return floor(phase + weight * self.epoch) > floor(phase + weight * (self.epoch - 1))
