"""A verdict model with no pretrained base: a logistic regression on runs of words."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import softmax
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..nn.embed import SummedEmbedding
from ..thread import SIDES
from .judge_pairs import Pair
from .layout import Ints, ints
from .shim import shims_of, to_tensor, wrap

# Each Japanese character is a word, so that no tokenizer is needed.
_LETTER = r"[^\W\u3040-\u9fff]"
_WORD = re.compile(rf"[\u3040-\u9fff]|n't|{_LETTER}+?(?=n't)|{_LETTER}+|[?!.,。、]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])")
_END_CHARS = 400
_OPENING_SENTENCES = 3
_OPENING_WORDS = 6
_MIN_ECHO_CHARS = 4
_LONGEST_RUN = 3
_NEGATIONS, _NEGATED_WORDS = {"not", "n't", "cannot", "never", "no", "neither", "nor"}, 8


@registry.architectures("argthread.NgramJudge.v1")
def build_ngram_judge(min_count: int = 3, word_dropout: float = 0.2) -> Model[list[Pair], Floats2d]:
    """It sees whether a post repeats its subject's words, but not what the subject asks for. So
    it can tell plain verdicts, and little else.

    min_count: how many training texts must have a run of words for it to get weights.
    """
    module = SummedEmbedding(
        width=len(SIDES), normalize=True, word_dropout=word_dropout, spread=0.0
    )
    return Model(
        "ngram_judge",
        _forward,
        init=_learn_vocabulary,
        layers=[wrap("ngrams", module, width=len(SIDES))],
        attrs={"min_count": min_count},
    )


def _words(text: str) -> list[str]:
    if len(text) > 2 * _END_CHARS:
        text = f"{text[:_END_CHARS]}. {text[-_END_CHARS:]}"
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))


@lru_cache(maxsize=16)
def _word_set(text: str) -> set[str]:
    return set(_words(text))


@lru_cache(maxsize=2**16)
def _hash(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))


def _runs(words: list[str]) -> Ints:
    """A key for each run of up to three words."""
    runs = [hashes := ints(list(map(_hash, words)))]
    for n in range(1, _LONGEST_RUN):
        runs.append(runs[-1][:-1] * 1_000_003 + hashes[n:])
    return np.concatenate(runs)


def _mark_negated(words: list[str]) -> Iterator[str]:
    """In "do not really support", the last word is not the usual one."""
    left = 0
    for word in words:
        left = left if word.isalpha() else 0
        yield f"-{word}" if left > 0 else word
        left = _NEGATED_WORDS if word in _NEGATIONS else left - 1


def _is_echo(word: str, subject: set[str]) -> bool:
    is_content = len(word) >= _MIN_ECHO_CHARS or "\u30a0" <= word <= "\u9fff"
    return is_content and word in subject


def _keys(pair: Pair) -> Ints:
    words, subject = ["<", *_mark_negated(_words(pair.text)), ">"], _word_set(pair.subject)
    runs = _runs(words)
    echoes = _runs(["=" if _is_echo(word, subject) else word for word in words])
    kinds = (
        runs,
        echoes[echoes != runs],
        _runs(words[:_OPENING_WORDS]),
        np.append(runs[: 2 * len(words)], 0) * 2 + pair.is_reply,
    )
    return np.unique(np.concatenate([keys * 31 + salt for salt, keys in enumerate(kinds)]))


def _learn_vocabulary(model: Model, X: list[Pair] | None = None, Y: Any = None) -> None:
    distinct = {pair.text: pair for pair in X or ()}.values()
    keys, counts = np.unique(np.concatenate([ints([]), *map(_keys, distinct)]), return_counts=True)
    (shim,) = shims_of(model)
    shim.module.set_vocabulary(to_tensor(keys[counts >= model.attrs["min_count"]], shim.device))


def _forward(model: Model, pairs: list[Pair], is_train: bool) -> tuple[Floats2d, Callable]:
    """It learns from whole texts. A prediction is the mean for the whole and for its plainest
    sentences, or a few more would drown "I oppose this". "Good point. But ..." has two."""
    if is_train:
        return _read(model, pairs, is_train)
    parts = [[pair, *_sentences(pair)] for pair in pairs]
    logits, backprop = _read(model, [part for own in parts for part in own], is_train)
    means = []
    for own in np.split(model.ops.to_numpy(logits), np.cumsum(list(map(len, parts)))[:-1]):
        chances = softmax(own, axis=1)
        plainness = (chances[:, 0] - chances[:, 1]) ** 2 + 1e-6
        means.append((own[0] + np.average(own, axis=0, weights=plainness)) / 2)
    return model.ops.asarray2f(means), backprop


def _sentences(pair: Pair) -> list[Pair]:
    """The first few and the last, if it has several."""
    texts = [text for text in _SENTENCE_END.split(pair.text) if text]
    ends = texts[:_OPENING_SENTENCES] + texts[_OPENING_SENTENCES:][-1:] if len(texts) > 1 else []
    return [pair._replace(text=text) for text in ends]


def _read(model: Model, pairs: list[Pair], is_train: bool) -> tuple[Floats2d, Callable]:
    keys = list(map(_keys, pairs))
    return model.layers[0]((np.concatenate(keys), ints(list(map(len, keys)))), is_train)
