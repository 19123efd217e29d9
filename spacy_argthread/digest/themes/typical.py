"""Chooses the sentences that speak for a theme."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection

import numpy as np

from .assignment import centres
from .comments import Comments
from .old_encoder import Floats
from .space import Ints, Mix, chunks

_CLAIM_BONUS = 0.12
_ECHO_BONUS = 0.03  # for each doubling of the people who make, answer or vote on a claim
_OPENING_BONUS = -0.3  # an opening post touches every theme, and speaks for none
_FULL_TERMS = 5
_N_VARIED = 8
_N_CANDIDATES = 40
_REPETITION = 0.5


class Typical:
    """Prefers a claim to another sentence, a whole thought to a fragment, and what drew people."""

    def __init__(self, comments: Comments) -> None:
        self._comments = comments
        claims = comments.claims
        self._bonus: dict[int, float] = {}
        for group in claims.groups:
            answers = {b.line for b in group.bearings}
            votes = sum(claims.corpus.entry_of(group.lines[0]).votes or ())
            echo = _ECHO_BONUS * math.log2(len(group.lines) + len(answers) + votes)
            self._bonus |= dict.fromkeys(group.lines, _CLAIM_BONUS + echo)
        entries = claims.corpus.entries
        n_tops = Counter(entry.thread for entry in entries if entry.depth == 0)
        for entry in (entries[reply.parent] for reply in entries if reply.depth == 1):
            if n_tops[entry.thread] == 1 and not entry.votes:
                self._bonus |= dict.fromkeys(entry.lines, _OPENING_BONUS)

    def lines(self, members: Ints, posts: Collection[int] | None = None) -> list[int]:
        """A line for each post of these comments, or for each that is also among `posts`."""
        comments, space = self._comments, self._comments.space
        if not len(members):
            return []
        [centre] = centres(space, [members])
        best: list[tuple[float, int, int]] = []
        for part in chunks(members):
            fullness = np.minimum(space.n_terms(part) / _FULL_TERMS, 1) ** 0.5
            fits = iter((space.sentences(part, Mix()) @ centre * fullness).tolist())
            for number in part.tolist():
                scores = [next(fits) + self._bonus.get(line, 0) for line in comments.lines[number]]
                best.append((max(scores), number, scores.index(max(scores))))
        best.sort(key=lambda found: -found[0])
        best[:_N_CANDIDATES] = self._varied(best[:_N_CANDIDATES])
        return [
            self._line(post, comments.sentences[number][place])
            for _, number, place in best
            for post in comments.posts[number]
            if posts is None or post in posts
        ]

    def _varied(self, best: list[tuple[float, int, int]]) -> list[tuple[float, int, int]]:
        """Reordered so that the first few do not say the same thing."""
        space = self._comments.space
        numbers = np.array([number for _, number, _ in best])
        sizes = np.diff(space.starts)[numbers]
        rows = np.cumsum(sizes) - sizes + [place for _, _, place in best]
        vectors: Floats = space.sentences(numbers, Mix())[rows]
        scores, repeats = np.array([score for score, _, _ in best]), np.zeros(len(best))
        order: list[int] = []
        for _ in range(min(_N_VARIED, len(best))):
            order.append(int((scores - _REPETITION * repeats).argmax()))
            scores[order[-1]] = -np.inf
            repeats = np.maximum(repeats, vectors @ vectors[order[-1]])
        return [best[i] for i in dict.fromkeys([*order, *range(len(best))])]

    def _line(self, post: int, text: str) -> int:
        """A copy may lack the sentence that was chosen in the original."""
        corpus = self._comments.claims.corpus
        own = corpus.own_lines(post)
        if corpus.entries[post].votes:  # it is quoted whole, by the line that holds its votes
            return next((line for line in own if line in self._bonus), own[0])
        return next((line for line in own if corpus.lines[line].text == text), own[0])
