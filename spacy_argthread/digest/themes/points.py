"""The costly step: one question's comments as points, each with its vector.

A point is a sentence, or an item of a list, that says something about a subject. The argument
graph's claims and premises are taken more readily than its other sentences. But roles are often
wrong, so a comment with a subject always has a point.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...lang import Lang, get_language
from ...thread.subject import opening_post
from ..corpus import Corpus
from ..meaning import read_wording
from .embedding import Embedding, Ints, draw, neighbours, unit
from .encoder import Encoder, Floats
from .non_answers import are_non_answers, is_formula
from .pieces import list_items, subject_phrases
from .text_scores import score

_MAX_FITTED = 4000  # points that the embedding is fitted to
_ROLE_ODDS = 3.0  # by which being a claim or a premise raises the odds of being a point
_MAX_NEIGHBOURING = 2000  # comments among which neighbours are sought
_N_NEIGHBOURS = 6
_LEAST_WEIGHT = 1e-3
_VERDICT_SCALES = {"", "<worth>", "<truth>", "<liking>"}


@dataclass(frozen=True, slots=True)
class Point:
    """`line` is its sentence's number in the corpus. The offsets are in its post's text."""

    post: int
    line: int
    start: int
    end: int
    text: str


class Points:
    """`pieces` are all the sentences and items of `posts`, in order, and `is_point` marks those
    that are points. Their arrays go by piece: `rows` in `vectors`, `owners` in `posts`, and
    `weights`, the chance of making a point.

    `distinct` has the places in `posts` of the answers with a point, a form letter's only once. It
    is in the order of their texts, so that the order of the input does not matter.
    """

    def __init__(
        self,
        corpus: Corpus,
        posts: Sequence[int],
        encoder: Encoder | None,
        copies: Iterable[Sequence[int]] = (),
    ) -> None:
        self.corpus, self.posts, self.encoder = corpus, list(posts), encoder
        self.places = {post: place for place, post in enumerate(posts)}
        thread = corpus.threads[corpus.entries[posts[0]].thread] if posts else None
        self.question = thread.question if thread else None
        self.proposal = thread.proposal if thread else None
        sentences = [[corpus.lines[i].text for i in corpus.own_lines(post)] for post in posts]
        self.comments = [" ".join(own) for own in sentences]
        non_answers = compress(posts, are_non_answers(sentences, self.question, corpus.languages))
        self.set_aside = {post for post in non_answers if not corpus.entries[post].votes}

        self.pieces = [piece for post in posts for piece in _pieces(corpus, post)]
        self.owners = np.array([self.places[piece.post] for piece in self.pieces], np.intp)
        self.starts = np.searchsorted(self.owners, np.arange(len(posts) + 1))
        self.texts = sorted({piece.text for piece in self.pieces})
        self._row_of = {text: row for row, text in enumerate(self.texts)}
        self.rows = np.array([self._row_of[piece.text] for piece in self.pieces], np.intp)
        self.weights, self.is_point = self._weigh()
        self.has_point = np.bincount(self.owners, self.is_point, len(posts)) > 0

        repeats = {post for same in copies for post in self._by_text(same)[1:]}
        answers = self._by_text(post for post in compress(posts, self.has_point))
        self.distinct = np.array([self.places[p] for p in answers if p not in repeats], np.intp)
        self._others: dict[str, Floats] = {}

    @cached_property
    def vectors(self) -> Floats:
        """Of `texts`. They are made when first needed, so input with no themes loads no model."""
        return self._embedding(self.texts or [""])[: len(self.texts)]

    @cached_property
    def post_vectors(self) -> Floats:
        return self._pooled(self.weights * self.is_point + _LEAST_WEIGHT)

    @cached_property
    def contexts(self) -> Floats:
        """Each post's vector, averaged with those of its nearest neighbours, one of which may use
        the words of a code."""
        others = self.post_vectors[draw(self.distinct, _MAX_NEIGHBOURING)]
        if not len(others):
            return self.post_vectors
        return (
            self.post_vectors + neighbours(self.post_vectors, others, _N_NEIGHBOURS) @ others
        ) / 2

    @property
    def language(self) -> Lang:
        return get_language(self.corpus.languages[0])

    def pieces_of(self, place: int) -> Ints:
        return np.arange(self.starts[place], self.starts[place + 1])

    def sample(self, places: Ints, size: int) -> Ints:
        """The points of these posts, or a fixed draw of that many."""
        pieces = np.concatenate([*map(self.pieces_of, places), np.zeros(0, np.intp)])
        return draw(pieces[self.is_point[pieces]], size)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Any texts, such as a theme's name, in the points' space."""
        if new := sorted({t for t in texts if t not in self._row_of and t not in self._others}):
            self._others.update(zip(new, self._embedding(new), strict=True))
        known = (self._row_of.get(text) for text in texts)
        rows = [
            self._others[text] if row is None else self.vectors[row]
            for text, row in zip(texts, known, strict=True)
        ]
        return np.array(rows, np.float32).reshape(len(texts), self.vectors.shape[1])

    def is_subject(self, word: str) -> bool:
        """Whether it names something, as "road" does, and "the", "more" and "good" do not."""
        return bool(self._embedding.terms(word) and read_wording(word).subjects)

    def comment_vectors(self, posts: Sequence[int]) -> Floats:
        """Unit vectors of whole comments, in which bare verdicts count as much as points."""
        return self._pooled(np.ones(len(self.pieces)))[[self.places[post] for post in posts]]

    def denying(self, heading: str) -> list[int]:
        """The rows of the texts that ask for its opposite, as "Keep X" does of "Remove X".

        To an encoder the two are much alike. If X is what people were asked about, a text that is
        nearer to X alone than to the heading may only mention it, and is among them too.
        """
        wording = read_wording(heading)
        if not (wording.subjects and any(c.flips or c.pole for c in wording.clauses)):
            return []
        rows = self._by_lean.get((frozenset(wording.subjects), -wording.lean), [])
        is_verdict = "against" in wording.kinds and self._asked.issuperset(wording.subjects)
        if is_verdict and (phrases := list(subject_phrases(heading, self.is_subject))):
            whole, bare = self.embed([heading, max(phrases, key=len)])
            nearer = np.flatnonzero(self.vectors @ (bare - whole) > 0).tolist()
            agreeing = self._by_lean.get((frozenset(wording.subjects), wording.lean), [])
            return sorted({*rows, *nearer} - {*agreeing})
        return rows

    def opening_posts(self) -> set[int]:
        threads = self.corpus.threads
        entries = {post: self.corpus.entries[post] for post in self.posts}
        openers = {n: opening_post(threads[n]) for n in {e.thread for e in entries.values()}}
        return {post for post, entry in entries.items() if entry.post is openers[entry.thread]}

    @cached_property
    def _embedding(self) -> Embedding:
        fitted = [self.texts[row] for row in self.rows[self.sample(self.distinct, _MAX_FITTED)]]
        return Embedding(fitted or self.texts or [""], self.corpus.languages, self.encoder)

    @cached_property
    def _asked(self) -> set[str]:
        """The subjects of all the consultation's questions and proposals."""
        texts = {text for t in self.corpus.threads for text in (t.question, t.proposal) if text}
        return {subject for text in texts for subject in read_wording(text).subjects}

    @cached_property
    def _by_lean(self) -> dict[tuple[frozenset[str], int], list[int]]:
        rows = defaultdict(list)
        for row, wording in enumerate(map(read_wording, self.texts)):
            if wording.lean:
                rows[frozenset(wording.subjects), wording.lean].append(row)
        return rows

    def _pooled(self, weights: NDArray[np.floating]) -> Floats:
        shape = (len(self.posts), len(self.texts))
        pooling = sparse.csr_array((weights.astype(np.float32), (self.owners, self.rows)), shape)
        return unit(pooling @ self.vectors)

    def _by_text(self, posts: Iterable[int]) -> list[int]:
        own = (post for post in posts if post in self.places)
        return sorted(own, key=lambda post: self.comments[self.places[post]])

    def _weigh(self) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        lines = self.corpus.lines
        argues = [lines[piece.line].sentence.role in ("claim", "premise") for piece in self.pieces]
        chances = score("point", self.texts)[self.rows]
        # What ends in a comma or a colon is mostly a salutation or a heading.
        leads_in = [piece.text.endswith((",", ":")) for piece in self.pieces]
        odds = np.where(leads_in, _ROLE_ODDS**-2, np.where(argues, _ROLE_ODDS, 1)) * chances
        weights = odds / (odds + 1 - chances)
        has_subject = np.array([self._has_subject(text) for text in self.texts], bool)[self.rows]
        is_answer = np.array([post not in self.set_aside for post in self.posts], bool)
        weights *= has_subject & is_answer[self.owners]
        best = np.zeros(len(self.posts))
        np.maximum.at(best, self.owners, weights)
        return weights, (weights > 0) & (weights >= np.minimum(best[self.owners], 0.5))

    def _has_subject(self, text: str) -> bool:
        """A verdict has one only if it names more than the question and the proposal do.

        What is left of "I oppose the closure" is no reason, but "I oppose the fees" may be one.
        """
        wording = read_wording(text)
        subjects = set(wording.subjects)
        if "verdict" in wording.kinds:
            asked = read_wording(f"{self.question or ''} {self.proposal or ''}")
            return bool(subjects.difference(asked.subjects))
        # "Too expensive" says what is wrong, and "Terrible" does not.
        scales = {clause.scale for clause in wording.clauses} - _VERDICT_SCALES
        languages = self.corpus.languages
        return bool(subjects or scales) and not is_formula(text, self.question, languages)


def read_points(
    corpus: Corpus,
    posts: Sequence[int],
    encoder: Encoder | None,
    copies: Iterable[Sequence[int]] = (),
) -> Points:
    """`posts` are the comments of one question, and `copies` the sets of posts with one text."""
    return Points(corpus, posts, encoder, copies)


def _pieces(corpus: Corpus, post: int) -> Iterator[Point]:
    for number in corpus.own_lines(post):
        line = corpus.lines[number]
        offset = int(line.sentence.start)
        for start, end in list_items(line.text):
            yield Point(post, number, offset + start, offset + end, line.text[start:end])
