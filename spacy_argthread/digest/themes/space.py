"""Comments and their sentences as unit vectors, whose dot product says how alike they are.

A vector has two parts. Its meaning is the encoder's vector for the text, plus the encoder's vectors
for its words, of which those that most comments use weigh little. Its wording is TF-IDF. Each is
centred on the comments' mean, which takes away the subject that they all share.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .old_encoder import Encoder, Floats
from .vocabulary import Vocabulary

_MAX_TERMS = 4000  # compared as they are
_MAX_WORDS = 10_000  # read by the encoder
_COMMON = 0.1  # a word that this share of comments use weighs half
_ONE_SUBJECT = 0.5  # the share of comments that use the commonest term
_FULL_SENTENCE_BYTES = 150
_AT_ONCE = 1000

Ints = NDArray[np.intp]


@dataclass(frozen=True)
class Mix:
    """The weight of the words' vectors beside the text's, and wording's share of a vector."""

    words: float = 1.3
    wording: float = 0.3
    projected: bool = True


def unit(vectors: NDArray[np.floating]) -> Floats:
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(norms, 1e-6)).astype(np.float32, copy=False)


def chunks(numbers: Ints) -> Iterator[Ints]:
    return (numbers[start : start + _AT_ONCE] for start in range(0, len(numbers), _AT_ONCE))


def sample(numbers: Ints, size: int) -> Ints:
    if len(numbers) <= size:
        return numbers
    return np.sort(np.random.default_rng(0).choice(numbers, size, replace=False))


class Space:
    """Each text is a list of sentences. The first `n_comments` are the input; the rest describe
    themes. Vectors are wide, so they are made on demand, for a chunk of texts at a time.
    """

    def __init__(
        self,
        texts: Sequence[Sequence[str]],
        n_comments: int,
        vocabulary: Vocabulary,
        encoder: Encoder | None,
    ) -> None:
        sentences = [sentence for text in texts for sentence in text]
        self.n_comments = n_comments
        self.starts = np.cumsum([0, *map(len, texts)])
        self._counts, words = _count_terms(sentences, vocabulary)
        self._holds = self._pooling(np.ones(len(sentences)))
        used = (self._holds @ self._counts) > 0
        n_texts = used.sum(axis=0)
        self.has_one_subject = bool(
            used[:n_comments].sum(axis=0).max(initial=0) > _ONE_SUBJECT * n_comments
        )
        self._idf = (1 + np.log((1 + len(texts)) / (1 + n_texts))).astype(np.float32)
        commonest = np.argsort(-n_texts, kind="stable")
        self._terms = commonest[n_texts[commonest] > 1][:_MAX_TERMS]

        self._encoded = self._projection = None
        if encoder is not None:
            lengths = [
                min(len(s.encode(errors="replace")), _FULL_SENTENCE_BYTES) for s in sentences
            ]
            self._weights = self._pooling(np.sqrt(lengths))
            self._encoded = _encode(encoder, sentences)
            self._words = np.array([i for i in commonest if words[i]][:_MAX_WORDS], dtype=np.intp)
            self._word_vectors = np.zeros((0, self._encoded.shape[1]), np.float32)
            if len(self._words):
                vectors = _encode(encoder, [words[i] for i in self._words]).astype(np.float32)
                rarity = _COMMON / (_COMMON + n_texts[self._words] / len(texts))
                self._word_vectors = unit(vectors - vectors.mean(axis=0)) * rarity[:, None]
            self._projection = encoder.projection if self.has_one_subject else None
        some = sample(np.arange(n_comments), 2 * _AT_ONCE)
        self._means = [part.mean(axis=0) for part in self._text_parts(some)]

    @property
    def has_meaning(self) -> bool:
        return self._encoded is not None

    @property
    def mixes(self) -> list[Mix]:
        """The ways of comparing comments that give different results."""
        return [Mix()] if self._projection is None else [Mix(), Mix(projected=False)]

    def texts(self, numbers: Ints, mix: Mix, own_mean: float = 0.0) -> Floats:
        """`own_mean` moves the centre, by that share, to the mean of these texts themselves."""
        return self._join(self._text_parts(numbers), mix, own_mean)

    def sentences(self, text_numbers: Ints, mix: Mix) -> Floats:
        """The sentences of these texts, one text after another."""
        rows = self._holds[text_numbers].indices
        encoded = None if self._encoded is None else self._encoded[rows].astype(np.float32)
        return self._join(self._parts(self._counts[rows], encoded), mix, 0.0)

    def n_terms(self, text_numbers: Ints) -> Ints:
        """For each sentence of these texts."""
        return np.diff(self._counts.indptr)[self._holds[text_numbers].indices]

    def _pooling(self, weights: NDArray[np.floating]) -> sparse.csr_array:
        columns = np.arange(len(weights))
        return sparse.csr_array((weights.astype(np.float32), columns, self.starts))

    def _text_parts(self, numbers: Ints) -> list[Floats]:
        encoded = None
        if self._encoded is not None:
            weights = self._weights[numbers]
            rows = np.unique(weights.indices)
            encoded = weights[:, rows] @ self._encoded[rows].astype(np.float32)
        return self._parts(self._holds[numbers] @ self._counts, encoded)

    def _parts(self, counts: sparse.csr_array, encoded: Floats | None) -> list[Floats]:
        weights = counts.copy()
        weights.data = (1 + np.log(weights.data)) * self._idf[weights.indices]
        wording = unit(weights[:, self._terms].toarray())
        if encoded is None:
            return [wording]
        return [wording, unit(encoded), unit(weights[:, self._words] @ self._word_vectors)]

    def _join(self, parts: list[Floats], mix: Mix, own_mean: float) -> Floats:
        def centred(part: Floats, mean: Floats) -> Floats:
            centre = mean + own_mean * (part.mean(axis=0) - mean) if own_mean else mean
            return unit(part - centre) * part.any(axis=1, keepdims=True)

        wording, *rest = map(centred, parts, self._means)
        if not rest:
            return wording
        meaning = rest[0] + np.float32(mix.words) * rest[1]
        if mix.projected and self._projection is not None:
            meaning = meaning @ self._projection
        return unit(
            np.hstack([unit(meaning) * (1 - mix.wording) ** 0.5, wording * mix.wording**0.5])
        )


def _count_terms(
    sentences: list[str], vocabulary: Vocabulary
) -> tuple[sparse.csr_array, list[str]]:
    """Sentences by terms, and for each term the shortest word that gave it."""
    numbers: dict[str, int] = {}
    words: dict[str, str] = {}
    columns, starts = array("i"), array("i", [0])
    for sentence in sentences:
        for term, word in vocabulary.terms(sentence):
            columns.append(numbers.setdefault(term, len(numbers)))
            if not words.get(term) or 0 < len(word) < len(words[term]):
                words[term] = word
        starts.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    counts = sparse.csr_array((ones, columns, starts), shape=(len(sentences), len(numbers)))
    counts.sum_duplicates()
    return counts, [words[term] for term in numbers]


def _encode(encoder: Encoder, texts: list[str]) -> NDArray[np.float16]:
    parts = (texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE))
    return np.concatenate([unit(encoder.read(part)).astype(np.float16) for part in parts])
