"""Whether a full stop ends a sentence, or belongs to an abbreviation or a number."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

_ELIDED = ("l'", "l’", "d'", "d’")  # as in l'art. 5
_LAST_LETTER = re.compile(r"(?<![\w.])(\w)\.\s$")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.){1,5}[a-z]")
# A lone "I" or "A" is more likely a word, unless punctuation follows it.
_NUMERAL = re.compile(r"[IVX]{2,6}\b|[A-Z](?:[,;)]|\.(?!\w)| §)")
_REFERENCE = re.compile(r"[A-Z][A-Z-]*+\d")  # as in EPA-HQ-2021


class Dot(NamedTuple):
    """A full stop that white space follows, with the text near it."""

    before: str  # up to `word`, within the sentence
    word: str
    following: str  # the next word, which is empty if a sign such as § comes first
    after: str  # from the start of that word


@dataclass(frozen=True, kw_only=True)
class FullStops:
    """One language's abbreviations, in lower case and without their last dot.

    No sentence ends at one that is `never_final`, or at one of `before_number` that a number
    follows. After one that is `sometimes_final`, an initial, or a form such as U.S., only one of
    the `openers` starts a sentence; after one that is `final_before_capital`, any capital does.
    `goes_on` knows the cases that no list can hold. Of the lower-case words with three letters or
    more, it sees only those that are listed or have one of the `endings`.
    """

    never_final: frozenset[str]
    before_number: frozenset[str]
    sometimes_final: frozenset[str]
    openers: frozenset[str]
    final_before_capital: frozenset[str] = frozenset()
    goes_on: Callable[[Dot], bool] | None = None
    endings: tuple[str, ...] = ()

    @property
    def listed(self) -> frozenset[str]:
        lists = (self.before_number, self.sometimes_final, self.final_before_capital)
        return self.never_final.union(*lists)

    def ends(self, dot: Dot) -> bool:
        word, lower = dot.word, dot.word.lower()
        if lower.startswith(_ELIDED):
            lower = lower[2:]
        if lower in self.never_final or (self.goes_on and self.goes_on(dot)):
            return False
        if len(word) <= 2 and not self.never_final.isdisjoint(_closed_up(dot)):
            return False
        if lower in self.before_number and _is_number(dot):
            return False
        if lower in self.final_before_capital:
            return dot.following[:1].isupper()
        initial = len(word) == 1 and word.isupper() and word != "I"
        if initial or lower in self.sometimes_final or _DOTTED.fullmatch(lower):
            return dot.following in self.openers
        return True


def _closed_up(dot: Dot) -> Iterator[str]:
    """The word joined to each neighbour, since "z. B." is listed as z.b."""
    if dot.after[len(dot.following) :].startswith("."):
        yield f"{dot.word}.{dot.following}".lower()
    if letter := _LAST_LETTER.search(dot.before):
        yield f"{letter[1]}.{dot.word}".lower()


def _is_number(dot: Dot) -> bool:
    if dot.following[:1].isdigit():
        return True
    # "No." alone is an answer, and "I said no." a sentence.
    is_answer = dot.word.lower() == "no" and not (dot.word == "No" and dot.before.strip())
    return not is_answer and bool(_NUMERAL.match(dot.after) or _REFERENCE.match(dot.after))
