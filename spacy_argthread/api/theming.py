"""Each question's first themes: found, or from a codebook, a column or a language model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..digest.claims import Claims
from ..digest.consultation import Question
from ..digest.fields import Column
from ..digest.themes import (
    Code,
    Encoder,
    Points,
    assign_themes,
    codes_for,
    find_themes,
    read_points,
)
from ..errors import ArgthreadError, brief

if TYPE_CHECKING:
    from ..llm.coder import Coder

MAX_GROUPS = 500
_N_SEEDS = 50


@dataclass
class Theming:
    """`codes` are a codebook's if that is the `source`, and otherwise found themes to keep."""

    source: str
    codes: list[Code]
    n_themes: int | None
    column: Column | None
    encoder: Encoder | None
    coder: Coder | None

    def method(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "encoder": self.encoder and self.encoder.name,
            "column": self.column and self.column.name,
            "language_model": self.coder and self.coder.client.model,
        }

    def questions(self, claims: Claims) -> Iterator[Question]:
        """There is always one. No two themes have one id, whatever their questions."""
        corpus = claims.corpus
        posts: dict[str | None, list[int]] = defaultdict(list)
        for post in corpus.comments():
            posts[corpus.question_of(post)].append(post)
        taken: set[str] = set()
        for number, (text, own) in enumerate(posts.items() or [(None, [])], 1):
            points = read_points(corpus, own, self.encoder, claims.copies)
            codes = self._codes(points, text, len(posts) == 1, taken)
            ids = {c.id: f"q{number}-{c.id}" if c.id in taken else c.id for c in codes}
            taken.update(ids.values())
            codes = [
                replace(code, id=ids[code.id], parent=ids.get(code.parent or ""), question=text)
                for code in codes
            ]
            question = Question(text, points, codes)
            if self.column:
                question.given = {
                    post: [ids[v] for v in self._values(points, post)] for post in own
                }
            elif self.coder and codes:
                question.given = self.coder.assign(points, codes, text)
                coding = assign_themes(points, codes, {}, question.given)
                question.summaries = self.coder.summarise(points, coding, text)
            yield question

    def _codes(
        self, points: Points, text: str | None, is_only: bool, taken: set[str]
    ) -> list[Code]:
        if self.column:
            return self._groups(points)
        own = codes_for(self.codes, text)
        if is_only and len({code.question for code in self.codes}) == 1:  # it may be reworded
            own = self.codes
        if own or self.source == "codebook":
            return own
        first = 1 + sum("." not in id for id in taken)
        proposed = self.coder.propose(points, text, self.n_themes, first) if self.coder else []
        return proposed or find_themes(points, self.n_themes, first)

    def _groups(self, points: Points) -> list[Code]:
        """A group's seeds only choose its quotes."""
        seeds: dict[str, list[str]] = {v: [] for p in points.posts for v in self._values(points, p)}
        for point in points.pieces:
            for value in self._values(points, point.post):
                seeds[value].append(point.text)
        return [
            Code(v, v, seeds=tuple(sorted(own)[:: 1 + len(own) // _N_SEEDS]))
            for v, own in seeds.items()
        ]

    def _values(self, points: Points, post: int) -> list[str]:
        return self.column.values[post] if self.column and post not in points.set_aside else []


def check_groups(column: Column) -> Column:
    if (n_values := len({value for own in column.values for value in own})) > MAX_GROUPS:
        raise ArgthreadError(
            f"--group-by: the column {brief(column.name)} has {n_values:,} different values, and "
            f"at most {MAX_GROUPS} can be themes"
        )
    return column
