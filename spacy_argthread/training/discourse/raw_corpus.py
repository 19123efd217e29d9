"""A raw corpus, tokenized once into files that are mapped and never loaded whole."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...doc.build import tokenize
from ...errors import ArgthreadError
from ...io.files import replace_atomically
from ...lang import blank, get_language
from ...ml.layout import Ints, ints, spread
from .raw_text import Passage

_FILES = ("train", "held_out", "ends", "words")
_HOLD_OUT_ONE_IN = 20
_MAX_HELD_OUT = 10_000
_NEW_VOCAB_AFTER = 500_000  # spaCy keeps every word that it has met


class RawCorpus:
    """`words` has the keys of all words, and sentence `i` runs from `ends[i]` to `ends[i + 1]`.

    `train` and `held_out` have the middle sentence of each triple. One passage in 20 is held out,
    up to 10,000 triples.
    """

    def __init__(self, folder: Path) -> None:
        self.train, self.held_out, self.ends, self.words = (
            np.memmap(folder / name, dtype=np.int64, mode="r") for name in _FILES
        )

    @staticmethod
    def exists(folder: Path) -> bool:
        return all((folder / name).is_file() for name in _FILES)

    @classmethod
    def build(cls, passages: Iterable[Passage], lang: str, folder: Path) -> RawCorpus:
        """Repeated passages count once, so none is on both sides."""
        folder.mkdir(parents=True, exist_ok=True)
        n_words = n_sentences = n_passages = n_held_out = 0
        with ExitStack() as stack:
            train, held_out, ends, words = (
                stack.enter_context(replace_atomically(folder / name, binary=True))
                for name in _FILES
            )
            ends.write(ints([0]).tobytes())
            for sentences in _tokenize(_distinct(passages), lang):
                words.write(np.concatenate(sentences).tobytes())
                totals = n_words + np.cumsum(ints([len(keys) for keys in sentences]))
                ends.write(totals.tobytes())
                middles = n_sentences + np.arange(1, len(sentences) - 1, dtype=np.int64)
                n_words, n_sentences = totals[-1], n_sentences + len(sentences)
                n_passages += bool(len(middles))
                is_held = n_passages % _HOLD_OUT_ONE_IN == 2 and n_held_out < _MAX_HELD_OUT
                (held_out if is_held else train).write(middles.tobytes())
                n_held_out += is_held * len(middles)
            if n_passages < 2:
                raise ArgthreadError(
                    "the raw corpus is too small: it needs two documents or posts with three "
                    "sentences in a row, one to learn from and one to hold out, and has "
                    f"{n_passages} among its {n_sentences:,} sentences. In plain text, a blank "
                    "line ends a document"
                )
        return cls(folder)

    def __len__(self) -> int:
        return len(self.ends) - 1

    def take(self, sentences: Ints) -> tuple[Ints, Ints]:
        """Their keys, sentence after sentence, and how many each has."""
        starts, ends = np.asarray(self.ends[sentences]), np.asarray(self.ends[sentences + 1])
        return np.asarray(self.words[spread(starts, ends)[1]]), ends - starts


def _distinct(passages: Iterable[Passage]) -> Iterator[Passage]:
    seen: set[bytes] = set()
    for passage in passages:
        digest = hashlib.sha256(ascii(passage).encode()).digest()[:8]
        if digest not in seen:
            seen.add(digest)
            yield passage


def _tokenize(passages: Iterable[Passage], lang: str) -> Iterator[list[NDArray[np.uint64]]]:
    nlp, columns = blank(lang), [get_language(lang).word_attr, "IS_SPACE"]
    for passage in passages:
        if len(nlp.vocab) > _NEW_VOCAB_AFTER:
            nlp = blank(lang)
        arrays = (tokenize(nlp, text, columns) for text in passage)
        if sentences := [keys for rows in arrays if len(keys := rows[rows[:, 1] == 0, 0])]:
            yield sentences
