"""A sentence reduced to what it is about and which way it leans."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from .lexicon import KANJI, Word, words

_MIN_SHARED = 0.6
_NEGATION = "<not>"
_COMPOUND = re.compile(f"[{KANJI}]{{3,}}")
_BULLET = re.compile(r"^(?:[-*]\s|[・•●○])")


@dataclass(frozen=True, slots=True)
class Wording:
    """What two sentences are compared by.

    terms: the content words, in order. Both poles of a scale give the same term.
    order: the terms, with the poles, negations and words such as "than" that stand between them.
    leans: for each term, the number of negations in its clause and the poles that are used there.
    flips: how many times the stance is turned round, by "not", "ban", 反対 and the like.
    poles: each scale that is used and its pole, in order.
    """

    terms: tuple[str, ...]
    order: tuple[str, ...]
    leans: dict[str, tuple[int, ...]]
    numbers: frozenset[str]
    flips: int
    poles: tuple[tuple[str, int], ...]
    wish: bool
    question: bool

    @property
    def stance(self) -> tuple[object, ...]:
        return self.flips, self.poles, self.question

    @property
    def n_subjects(self) -> int:
        """How many terms name something, as "road" does and "good" does not."""
        return len(self.terms) - len({scale for scale, _ in self.poles})

    def agrees_with(self, other: Wording) -> bool:
        """Whether two sentences with much the same terms may be taken to say the same."""
        return (
            self.stance == other.stance
            and all(other.leans.get(term, lean) == lean for term, lean in self.leans.items())
            and self._same_subject(other)
        )

    def opposes(self, other: Wording) -> bool:
        """Whether one negation or one opposite pole is all that sets two such sentences apart."""
        if self.question or other.question:
            return False
        if [scale for scale, _ in self.poles] != [scale for scale, _ in other.poles]:
            return False
        turned = sum(a != b for a, b in zip(self.poles, other.poles, strict=True))
        return turned + abs(self.flips - other.flips) == 1 and self._same_subject(other)

    def _same_subject(self, other: Wording) -> bool:
        if self.numbers and other.numbers and self.numbers != other.numbers:
            return False
        shared = set(self.terms) & set(other.terms)
        if len(shared) < _MIN_SHARED * max(len(self.terms), len(other.terms)):
            return False  # the longer one may quote the shorter in order to rebut it
        replaced = _gaps(self.terms, other.terms) & _gaps(other.terms, self.terms)
        return not replaced and not _swapped(self.order, other.order)


def plain_form(text: str) -> str:
    """A text without the differences of case, width, spacing, bullet and final stop."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return _BULLET.sub("", text).strip(" .!。") or text


def read_wording(text: str) -> Wording:
    """Read a sentence in its `plain_form`."""
    clauses: list[list[Word]] = [[]]
    last = None
    wish = False
    for word in words(text):
        wish |= word.kind in ("wish", "against")
        if word.kind == "clause":
            clauses.append([])
        elif word.kind not in ("filler", "wish"):
            if (
                word != last or word.kind == "not"
            ):  # 反対反対 is one objection, ないわけではない two
                clauses[-1].append(word)
            last = word

    terms: list[str] = []
    order: list[str] = []
    leans: dict[str, tuple[int, ...]] = {}
    flips = 0
    for clause in clauses:
        first_term, first_flip = len(terms), flips
        for word in clause:
            if word.kind in ("not", "against"):
                flips += 1
                order.append(_NEGATION)
                continue
            order.append(f"{word.term}{word.pole}" if word.pole else word.term)
            if word.kind != "pivot":
                terms.extend(_pieces(word.term))
        lean = (flips - first_flip, *(word.pole for word in clause if word.pole))
        for term in terms[first_term:]:
            leans.setdefault(term, lean)

    kept = [word for clause in clauses for word in clause]
    return Wording(
        terms=tuple(leans),
        order=tuple(dict.fromkeys(order)),
        leans=leans,
        numbers=frozenset(word.term for word in kept if word.kind == "number"),
        flips=flips,
        poles=tuple((word.term, word.pole) for word in kept if word.pole),
        wish=wish,
        question=text.endswith(("?", "のか", "すか", "うか")),
    )


def _pieces(term: str) -> list[str]:
    """A long kanji compound counts as its pairs of characters, so 汚染土 meets 汚染土壌."""
    return [a + b for a, b in pairwise(term)] if _COMPOUND.fullmatch(term) else [term]


def _gaps(terms: tuple[str, ...], others: tuple[str, ...]) -> set[tuple[str, str]]:
    """The places, named by their shared neighbours, where `terms` has what `others` lacks.

    Where both sentences fill the same place differently, the two words may be opposites that no
    list holds, or different subjects.
    """
    shared = set(others)
    gaps = set()
    before, is_open = "", False
    for term in (*terms, ""):
        if term and term not in shared:
            is_open = True
            continue
        if is_open:
            gaps |= {("after", before), ("before", term)}
        before, is_open = term, False
    return gaps


def _swapped(order: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether two words changed places round a third, as in "buses before trams"."""
    position = {term: i for i, term in enumerate(other)}
    highest = second = -1
    for place in (position[term] for term in order if term in position):
        if place < second:
            return True
        if place < highest:
            second = place
        else:
            highest = place
    return False
