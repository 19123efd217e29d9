"""Texts as unit vectors, whose dot product says how alike they are.

A vector joins the encoder's meaning with the text's wording, which is TF-IDF reduced by latent
semantic analysis. Both are centred on the question's points, which takes away the subject that
they all share.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from ...lang import get_language
from ..meaning import tokenize
from ..meaning.lexicon import lexicon
from ..meaning.tokens import HIRAGANA, character_pairs
from .encoder import Encoder, Floats

WORDING_SHARE = 0.25
N_COMPONENTS = 128
_AT_ONCE = 5000
_NO_TERM = re.compile(rf"[\W\d]+|[{HIRAGANA}]{{1,3}}|[a-z]|n't|'\w+")


def unit(vectors: NDArray[np.floating]) -> Floats:
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(norms, 1e-6)).astype(np.float32, copy=False)


class Embedding:
    """It is fitted to `texts`, of which there must be one. With no encoder it has only wording."""

    def __init__(self, texts: Sequence[str], languages: Sequence[str], encoder: Encoder | None):
        self.encoder = encoder
        self._stem = lexicon(languages[0]).stem
        self._stop_words = {
            word
            for code in languages
            for word in (*get_language(code).stop_words, *lexicon(code).listed("filler"))
        }
        # The empty term keeps the vocabulary from being empty.
        self._tfidf = TfidfVectorizer(analyzer=_as_given, sublinear_tf=True, dtype=np.float32)
        weights = self._tfidf.fit_transform([*map(self.terms, texts), [""]])[:-1]
        n_components = N_COMPONENTS * (1 if encoder else 2)
        *_, self._components = randomized_svd(weights, n_components, n_iter=3, random_state=0)
        self._mean_wording = unit(weights @ self._components.T).mean(axis=0)
        self._mean_meaning = encoder.encode(texts).mean(axis=0) if encoder else None
        if len(texts) < 20:  # the mean of a few texts is mostly those texts themselves
            self._mean_wording *= len(texts) / 20
            if self._mean_meaning is not None:
                self._mean_meaning *= len(texts) / 20

    def __call__(self, texts: Sequence[str]) -> Floats:
        """(len(texts), width), of at least one text."""
        weights = self._tfidf.transform(map(self.terms, texts))
        wording = unit(weights @ self._components.T)
        wording = unit(wording - self._mean_wording) * wording.any(axis=1, keepdims=True)
        if self.encoder is None:
            return wording
        meaning = unit(self.encoder.encode(texts) - self._mean_meaning)
        return unit(np.hstack([meaning * (1 - WORDING_SHARE) ** 0.5, wording * WORDING_SHARE**0.5]))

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
