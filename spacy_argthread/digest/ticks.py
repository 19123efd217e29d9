"""The sides that writers gave themselves, in a column of the input."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import ArgthreadError, brief
from ..readers.scales import place
from ..thread.post import SIDES
from .corpus import Corpus
from .fields import Column
from .verdicts import sides_of_people

_N_NAMED = 8


@dataclass
class Ticks:
    """`people` has the side of everyone who ticked. Those who wrote nothing are numbered down
    from -1, in the order of the column's `silent`. `values` tells what each value counts as.
    """

    column: str
    people: dict[int, str]
    values: list[dict[str, Any]]


def read_ticks(corpus: Corpus, column: Column, given: Mapping[str, str]) -> Ticks:
    """`given` maps values to sides, and comes before the usual scales."""
    writers = zip(corpus.entries, column.values, strict=True)
    rows = [(entry.person, own) for entry, own in writers if not entry.post.is_skipped]
    rows += ((-number, own) for number, own in enumerate(column.silent, 1))
    people: dict[str, set[int]] = defaultdict(set)
    for person, own in rows:
        for value in own:
            people[value].add(person)
    mapped = {_key(value): _side(side) for value, side in given.items()}
    placed = {value: mapped.get(_key(value)) or place(value, column.name) for value in people}
    sides = {value: side for value, side in placed.items() if side}
    if unknown := [value for value in people if value not in sides]:
        named = ", ".join(map(brief, unknown[:_N_NAMED])) + ", ..." * (len(unknown) > _N_NAMED)
        raise ArgthreadError(
            f"--side: cannot tell which side these values of {brief(column.name)} take: {named}. "
            f"Give each as for, against or neither, as in --side-value {brief(unknown[0] + '=for')}"
        )
    order = sorted(people, key=lambda value: (SIDES.index(sides[value]), -len(people[value])))
    return Ticks(
        column.name,
        sides_of_people((person, sides[value]) for person, own in rows for value in own),
        [{"value": value, "side": sides[value], "people": len(people[value])} for value in order],
    )


def _key(value: object) -> str:
    return " ".join(str(value).casefold().split())


def _side(side: str) -> str:
    if _key(side) not in SIDES:
        raise ArgthreadError(f"--side-value: a side is for, against or neither, not {brief(side)}")
    return _key(side)
