"""Texts as unit vectors, whose dot product says how alike they are.

A vector joins the encoder's meaning with the text's wording, which is TF-IDF reduced by latent
semantic analysis. Both are mostly centred on the question's points, which takes away the subject
that they all share.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from ...lang import get_language
from ..meaning import tokenize
from ..meaning.lexicon import lexicon
from ..meaning.tokens import HIRAGANA, character_pairs
from .encoder import Encoder, Floats

# A word in kanji names its subject closely, and the encoder reads Japanese less well.
_WORDING_SHARE, _JAPANESE_WORDING_SHARE = 0.3, 0.5
_N_COMPONENTS = 256
_CENTRING = 0.7
_AT_ONCE = 1000
_NO_TERM = re.compile(rf"[\W\d]+|[{HIRAGANA}]{{1,3}}|[a-z]|n't|'\w+")


Ints = NDArray[np.intp]


def draw(numbers: Ints, size: int) -> Ints:
    """That many of them, in their order, and the same ones each time."""
    if len(numbers) <= size:
        return numbers
    return numbers[np.sort(np.random.default_rng(0).choice(len(numbers), size, replace=False))]


def unit(vectors: NDArray[np.floating]) -> Floats:
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(norms, 1e-6)).astype(np.float32, copy=False)


def neighbours(vectors: Floats, others: Floats, n_neighbours: int) -> sparse.csr_array:
    """For each vector, weights on its nearest `others`, of which there must be one.

    Its own copies are left out. The weights add up to 1, or to less if the others are hardly alike.
    """
    rows = []
    for start in range(0, len(vectors), _AT_ONCE):
        likeness = (vectors[start : start + _AT_ONCE] @ others.T).clip(0)
        likeness[likeness > 0.999] = 0
        kth = -min(n_neighbours, len(others))
        likeness[likeness < np.partition(likeness, kth, axis=1)[:, kth, None]] = 0
        rows.append(sparse.csr_array(likeness / likeness.sum(axis=1, keepdims=True).clip(1)))
    return sparse.vstack(rows, "csr")


class Embedding:
    """It is fitted to `texts`, of which there must be one. With no encoder it has only wording."""

    def __init__(self, texts: Sequence[str], languages: Sequence[str], encoder: Encoder | None):
        self.encoder = encoder
        self._share = _JAPANESE_WORDING_SHARE if languages[0] == "ja" else _WORDING_SHARE
        self._stem = lexicon(languages[0]).stem
        self._stop_words = {
            word
            for code in languages
            for word in (*get_language(code).stop_words, *lexicon(code).listed("filler"))
        }
        # The empty term keeps the vocabulary from being empty.
        self._tfidf = TfidfVectorizer(analyzer=_as_given, sublinear_tf=True, dtype=np.float32)
        weights = self._tfidf.fit_transform([*map(self.terms, texts), [""]])[:-1]
        *_, self._components = randomized_svd(weights, _N_COMPONENTS, n_iter=3, random_state=0)
        # The mean of a few texts is mostly those texts themselves.
        share = _CENTRING * len(texts) / (len(texts) + 5)
        self._mean_wording = share * unit(weights @ self._components.T).mean(axis=0)
        self._mean_meaning = share * encoder.encode(texts).mean(axis=0) if encoder else 0.0

    def __call__(self, texts: Sequence[str]) -> Floats:
        """(len(texts), width), of at least one text."""
        weights = self._tfidf.transform(map(self.terms, texts))
        reduced = weights @ self._components.T
        # A text whose words no other has would be left with the noise of the reduction.
        has_words = np.linalg.norm(reduced, axis=1, keepdims=True) > 0.1
        wording = unit(unit(reduced) - self._mean_wording) * has_words
        if self.encoder is None:
            return wording
        meaning = unit(self.encoder.encode(texts) - self._mean_meaning)
        return unit(np.hstack([meaning * (1 - self._share) ** 0.5, wording * self._share**0.5]))

    def terms(self, text: str) -> list[str]:
        words = (word for word in tokenize(text) if word not in self._stop_words)
        return [
            term
            for word in words
            if not _NO_TERM.fullmatch(word)
            for term in (self._stem(word), *character_pairs(word))
        ]


def _as_given(terms: list[str]) -> list[str]:
    return terms
