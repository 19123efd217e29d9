"""All that was costly to find, and that no edit changes. Edits are replayed on this."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..edits.locating import Locator
from ..thread.post import Verdict
from .claims import Claims
from .corpus import Corpus
from .fields import Table
from .side_learning import SideLearner
from .themes import Code, Points
from .ticks import Ticks
from .verdicts import is_guessing, without_side

UNJUDGED = Verdict("neither", 0.0)


@dataclass
class Question:
    """The comments on one question, or on none, and the themes that they start with.

    `given` has the themes that a column or a language model gave, and `summaries` the latter's
    statements on each theme.
    """

    text: str | None
    points: Points
    codes: list[Code]
    given: dict[int, list[str]] = field(default_factory=dict)
    summaries: dict[str, list[Any]] = field(default_factory=dict)


@dataclass
class Consultation:
    """`lots` has a random value for each post, and `method` is the JSON's `theme_method`."""

    claims: Claims
    table: Table
    questions: dict[str | None, Question]
    method: dict[str, Any]
    lots: list[bytes]
    proposal: str | None = None
    ticks: Ticks | None = None
    min_confidence: float = 0.0

    @property
    def corpus(self) -> Corpus:
        return self.claims.corpus

    @property
    def subject(self) -> str | None:
        """What people are for or against, if sides are counted."""
        return self.proposal or (self.ticks.column if self.ticks else None)

    @cached_property
    def guesses(self) -> dict[int, Verdict]:
        """The model's verdicts on the proposal. With ticks it is not asked.

        An answer that it could not judge is as much in doubt as any, and is in the sample too.
        """
        if self.is_misread:
            return {post: without_side(verdict) for post, verdict in self._verdicts.items()}
        return self._verdicts

    @cached_property
    def is_misread(self) -> bool:
        """Whether the model could make little of the proposal's wording."""
        return is_guessing(self._verdicts.values())

    @cached_property
    def _verdicts(self) -> dict[int, Verdict]:
        asked = sorted(self.corpus.answers) if self.proposal and not self.ticks else ()
        return {post: self.corpus.entries[post].post.verdict or UNJUDGED for post in asked}

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.corpus.threads)

    @cached_property
    def learners(self) -> list[SideLearner]:
        return [
            SideLearner(
                {post: self.guesses[post] for post in own.points.posts if post in self.guesses},
                own.points.comment_vectors,
            )
            for own in self.questions.values()
        ]

    @cached_property
    def originals(self) -> dict[int, int]:
        """For each post that has copies, the one that stands for them all."""
        return {post: posts[0] for posts in self.claims.copies for post in posts}
