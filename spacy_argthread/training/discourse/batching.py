"""Class-balanced batches."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice

from spacy.training import Example
from spacy.util import registry

from ...errors import ArgthreadError
from ...pipeline.gold import read_gold
from ...pipeline.relation_gold import relations_of


@registry.batchers("argthread.balanced_batches.v1")
def make_balanced_batches(
    size: int = 44, by: str = "label"
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Each label, or each sense, fills an equal share of a batch.

    An example counts by its first relation, so this suits corpora of pairs.
    """
    if by not in ("label", "sense"):
        raise ArgthreadError(f'by must be "label" or "sense", not {by!r}')
    return partial(_batches, size, by == "sense")


def _batches(size: int, by_sense: bool, examples: Iterable[Example]) -> Iterator[list[Example]]:
    groups: dict[tuple[str | None, ...], list[Example]] = {}
    for example in examples:
        for gold in read_gold([example]):
            for first in relations_of(gold).classes[:1]:
                groups.setdefault(first[: 1 + by_sense], []).append(example)
    if not groups:
        raise ArgthreadError('the corpus holds no discourse relation: sentences need a "relation"')
    streams = [cycle(random.sample(group, len(group))) for group in groups.values()]
    turns = (next(stream) for stream in cycle(streams))
    for _ in range(0, sum(map(len, groups.values())), size):
        yield list(islice(turns, size))
