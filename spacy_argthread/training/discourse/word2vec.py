"""Word vectors learned from a raw corpus, with gensim."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...errors import ArgthreadError
from ...ml.layout import ints
from ...ml.word_vectors import WordVectors
from .raw_corpus import RawCorpus

_CHUNK_SENTENCES = 4096
_ENOUGH_WORDS = 40_000_000  # a smaller corpus is read more often


def train_vectors(corpus: RawCorpus, *, width: int, n_words: int, seed: int) -> WordVectors:
    """CBOW vectors of the `n_words` most frequent words, centred and of one length."""
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        raise ArgthreadError(
            'training word vectors needs gensim: pip install "spacy-argthread[pretrain]", or give '
            "a GloVe file with --vectors"
        ) from error
    model = Word2Vec(
        _Sentences(corpus),
        vector_size=width,
        min_count=1 if len(corpus.words) < 10_000 else 3,
        max_final_vocab=n_words,
        epochs=int(np.clip(_ENOUGH_WORDS // len(corpus.words), 1, 20)),
        workers=1,  # more would make the result depend on timing
        seed=seed,
    )
    vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return WordVectors(ints(list(map(int, model.wv.index_to_key))), vectors * width**0.5 / 2)


class _Sentences:
    def __init__(self, corpus: RawCorpus) -> None:
        self.corpus = corpus

    def __iter__(self) -> Iterator[list[str]]:
        for first in range(0, len(self.corpus), _CHUNK_SENTENCES):
            ends = self.corpus.ends[first : first + _CHUNK_SENTENCES + 1]
            keys, which = np.unique(self.corpus.words[ends[0] : ends[-1]], return_inverse=True)
            words = keys.astype(str).astype(object)[which].tolist()
            bounds = (ends - ends[0]).tolist()
            yield from map(words.__getitem__, map(slice, bounds, bounds[1:]))
