"""Free labels from raw English: a connective that opens a sentence names its relation."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from itertools import cycle, pairwise
from typing import NamedTuple

from spacy_argthread.training.discourse.raw_text import Passage

CONNECTIVES = {
    "comparison.concession": "However,|But|Nevertheless,|Nonetheless,|Yet|Still,|Even so,"
    "|That said,|Despite this,|Then again,",
    "comparison.contrast": "On the other hand,|In contrast,|By contrast,|Conversely,"
    "|On the contrary,",
    "comparison.similarity": "Similarly,|Likewise,",
    "contingency.cause": "So|Therefore,|Thus,|Hence,|Consequently,|As a result,|Because|After all,"
    "|Accordingly,|For this reason,|That is why|That's why|This is because|Because of this,",
    "contingency.condition": "If so,|In that case,",
    "contingency.negative-condition": "Otherwise,|If not,",
    "expansion.conjunction": "Also,|And|Moreover,|Furthermore,|In addition,|Additionally,|Plus,"
    "|Besides,",
    "expansion.disjunction": "Or|Alternatively,",
    "expansion.equivalence": "In other words,|That is,",
    "expansion.instantiation": "For example,|For instance,",
    "expansion.level-of-detail": "In fact,|Specifically,|In particular,|Indeed,|In short,",
    "expansion.substitution": "Instead,|Rather,",
    "temporal.asynchronous": "Then|Later,|Afterwards,|Afterward,|After that,|Subsequently,"
    "|Eventually,|Previously,|Earlier,|Before that,|Next,|Thereafter,|Soon after,",
    "temporal.synchronous": "Meanwhile,|At the same time,|In the meantime,|Simultaneously,",
}
_SENSES = {each: sense for sense, listed in CONNECTIVES.items() for each in listed.split("|")}
_SENSE_OF = {each.rstrip(","): sense for each, sense in _SENSES.items()}
# Unambiguous even where the comma is left out
_COMMA_OPTIONAL = re.compile(r"However|Therefore|Thus|Hence|Nevertheless|Afterwards|Furthermore")
_OPENING = re.compile(
    "({}),? (?!(?:of|what|far|much|many|then|yet|no|yes)\\b)(?=\\w)".format(
        "|".join(
            re.escape(each.rstrip(","))
            + "(?=,)" * (each.endswith(",") and not _COMMA_OPTIONAL.match(each))
            for each in sorted(_SENSES, key=len, reverse=True)
        )
    )
)
_N_WORDS = range(4, 41)


class Marked(NamedTuple):
    """Two sentences. `rest` is the second, less its connective."""

    first: str
    rest: str
    sense: str

    @property
    def label(self) -> str:
        return self.sense.partition(".")[0]

    def hidden(self) -> tuple[str, str, str]:
        """As if the relation were implicit."""
        return self.first, self.rest[0].upper() + self.rest[1:], self.sense


def find_marked(passages: Iterable[Passage]) -> Iterator[Marked]:
    for passage in passages:
        for first, second in pairwise(passage):
            if match := _OPENING.match(second):
                rest = second[match.end() :]
                if all(len(text.split()) in _N_WORDS for text in (first, rest)):
                    yield Marked(
                        " ".join(first.split()), " ".join(rest.split()), _SENSE_OF[match[1]]
                    )


def with_every_connective(marked: list[Marked], n: int) -> Iterator[tuple[str, str, str]]:
    """Pairs under each connective in turn, so that rare ones are learned, and overrule the words.

    Some lose the comma or gain one, as in users' text.
    """
    chance = random.Random(0)
    for pair, (connective, sense) in zip(chance.choices(marked, k=n), cycle(_SENSES.items())):
        if chance.random() < 0.2:
            connective = connective[:-1] if connective.endswith(",") else f"{connective},"
        yield pair.first, f"{connective} {pair.rest}", sense
