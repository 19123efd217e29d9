"""A sentence reduced to what it is about and which way it leans."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import prod
from typing import NamedTuple

from .lexicon import Word, lexicons
from .tokens import CLAUSE_MARKS, HIRAGANA, plain_form, tokenize

_LONGEST_PHRASE = 3
_CONTENT = frozenset({"some", "vague", "pivot", "clause"})  # the kinds that are kept as terms
_PARTICLE = re.compile(f"[{HIRAGANA}]{{1,2}}")
_PROHIBITION = re.compile("(?<=[うくぐすつぬぶむる])なよ?$")  # as in 動かすな
_QUESTION_ENDS = ("?", "のか", "すか", "うか")


class Clause(NamedTuple):
    """`terms` are its content words in order, and `flips` counts its "not", "ban", 反対 and the
    like. A lone word of a scale is held apart, since "raise fees" is "fees should be raised"."""

    terms: tuple[str, ...]
    flips: int
    scale: str = ""
    pole: int = 0


@dataclass(frozen=True, slots=True)
class Wording:
    """Sentences with equal wordings say the same. `mood` is `wish`, `fact` or `question`.

    `subjects` are the terms that name something, as "road" does and "good" or "idea" do not.
    `kinds` are those of all its words, as in the lexicon.
    """

    clauses: tuple[Clause, ...]
    mood: str
    subjects: tuple[str, ...] = field(compare=False)
    kinds: frozenset[str] = field(compare=False)

    @property
    def is_wish(self) -> bool:
        """Whether it says so in a word of its own. An imperative does not."""
        return not self.kinds.isdisjoint({"wish", "against", "verdict"})

    @property
    def stance(self) -> tuple[object, ...]:
        leans = [clause[1:] for clause in self.clauses if clause.flips or clause.pole]
        return *leans, self.mood == "question"

    @property
    def lean(self) -> int:
        """1 if it wants its subject or more of it, -1 if none or less, and 0 if that is unclear."""
        if len(self.clauses) != 1 or self.mood != "wish":
            return 0
        [clause] = self.clauses
        return (clause.pole or self.is_wish) * (-1 if clause.flips % 2 else 1)

    @property
    def sign(self) -> int:
        """-1 for none or less of something, as a wish or a fact, and otherwise 1."""
        return prod((clause.pole or 1) * (-1) ** clause.flips for clause in self.clauses)

    def opposites(self) -> Iterator[Wording]:
        """The wordings that deny this one: with one negation more, or with the other pole."""
        if len(self.clauses) != 1 or self.mood == "question" or "some" in self.kinds:
            return
        [clause] = self.clauses
        yield replace(self, clauses=(clause._replace(flips=clause.flips + 1),))
        # "Do not raise fees" does not deny "Do not lower fees".
        if clause.pole > 0 and not clause.flips:
            yield replace(self, clauses=(clause._replace(pole=-1),))


@lru_cache(maxsize=50_000)
def read_wording(text: str) -> Wording:
    """The sentence is read in the language whose lexicon knows most of its words."""
    text, is_prohibition = _PROHIBITION.subn("", plain_form(text))
    words = list(_words(tokenize(text)))
    if is_prohibition:
        words.append(Word("", frozenset({"against"})))
    parts: list[list[Word]] = [[]]
    for word in words:
        if "clause" in word.kinds:
            parts.append([])
        # 反対反対 is one objection, but ないわけではない is two negations.
        if parts[-1][-1:] != [word] or "not" in word.kinds:
            parts[-1].append(word)
    clauses = tuple(clause for clause in map(_clause, parts) if any(clause))
    kinds = frozenset().union(*(word.kinds for word in words))
    subjects = tuple(word.term for word in words if not (word.kinds or word.pole))
    wording = Wording(clauses, "wish", subjects, kinds)
    if text.endswith(_QUESTION_ENDS):
        return replace(wording, mood="question")
    return replace(wording, mood="fact") if "fact" in kinds and not wording.is_wish else wording


def _words(tokens: list[str]) -> Iterator[Word]:
    lexicon = max(lexicons(), key=lambda own: sum(map(own.words.__contains__, tokens)))
    end = 0
    for start, token in enumerate(tokens):
        if start < end:
            continue
        if token in lexicon.phrase_starts:
            phrases = (" ".join(tokens[start : start + n]) for n in range(_LONGEST_PHRASE, 1, -1))
            token = next((phrase for phrase in phrases if phrase in lexicon.words), token)
            end = start + 1 + token.count(" ")
        if token in CLAUSE_MARKS:
            yield Word("", frozenset({"clause"}))
        elif token in lexicon.words or not _PARTICLE.fullmatch(token):
            yield lexicon.look_up(token)
        else:
            yield Word("", frozenset({"filler"}))


def _clause(words: list[Word]) -> Clause:
    n_negations = sum("not" in word.kinds for word in words)
    n_negations = n_negations or any("echo" in word.kinds for word in words)
    flips = n_negations + sum("against" in word.kinds for word in words)
    # The end of "who do not drive" is not marked, so after it the place of a negation matters.
    is_subordinate = any("clause" in word.kinds and word.term for word in words)
    kinds = _CONTENT | {"not", "against"} if is_subordinate else _CONTENT
    kept = [word for word in words if word.term and (word.pole or word.kinds <= kinds)]
    scale = Word("")
    if len(poles := [word for word in kept if word.pole]) == 1:
        kept.remove(scale := poles[0])
    while kept and "pivot" in kept[-1].kinds:
        kept.pop()
    terms = tuple(f"{word.term}{word.pole or ''}" for word in kept)
    return Clause(terms, flips, scale.term, scale.pole)
