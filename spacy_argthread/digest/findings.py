"""All that was found in a corpus, before any filter or count. Every view is made from this."""

from __future__ import annotations

from dataclasses import dataclass, field

from .changes import Changes
from .claims import Claims
from .corpus import Corpus
from .themes import Themes
from .verdicts import Verdict


@dataclass(slots=True)
class Findings:
    """`verdicts` has the posts that were judged against the `proposal`, if there is one.

    Corrected findings list their `changes`, and keep what was `guessed` before those.
    """

    claims: Claims
    themes: Themes = field(default_factory=Themes)
    proposal: str | None = None
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    changes: Changes = field(default_factory=Changes)
    guessed: Findings | None = None

    @property
    def as_guessed(self) -> Findings:
        return self.guessed or self

    @property
    def corpus(self) -> Corpus:
        return self.claims.corpus

    def side(self, post: int, min_confidence: float = 0.0) -> str | None:
        """None with no proposal. A post that was not judged has no clear side."""
        if self.proposal is None:
            return None
        return self.verdicts.get(post, Verdict("neither")).side_at(min_confidence)
