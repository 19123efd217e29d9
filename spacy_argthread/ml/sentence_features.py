"""What a sentence's place and form say about it, beside its words.

Trained pipelines depend on these exact columns: a change needs a new registry version.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.util import registry

from ..lang import LANGUAGES
from .layout import Bools, Floats, Layout
from .overlap import content_words, cosine, last_quote

_LIST_ITEM = re.compile(r"[-*+•]\s|[・①-⑳]|\(?\d{1,3}[.)]")
_QUESTION = re.compile("[?？]")
_ANY_QUESTION = re.compile("|".join({lang.question.pattern for lang in LANGUAGES.values()}))


@dataclass(frozen=True)
class Features:
    """A function that returns a matrix, and the number of its columns."""

    compute: Callable[..., Floats]
    width: int


@registry.misc("argthread.sentence_features.v1")
def build_sentence_features(any_language: bool = False) -> Features:
    """With `any_language`, a Japanese question needs no question mark."""
    return Features(_in_any_language if any_language else sentence_features, 30)


@registry.misc("argthread.with_conventions.v1")
def build_with_conventions(features: Features, names: list[str]) -> Features:
    """Add a flag for each name, which is set for training threads with that `meta.convention`.

    The flags absorb what is peculiar to a corpus's labels. Predictions never have one.
    """
    return Features(_WithConventions(features, tuple(names)), features.width + len(names))


@dataclass(frozen=True)
class _WithConventions:
    features: Features
    names: tuple[str, ...]

    def __call__(self, layout: Layout) -> Floats:
        flags = [np.full(len(layout), 4.0 * (name == layout.convention)) for name in self.names]
        return np.hstack([self.features.compute(layout), stack(flags)])


def stack(columns: list[Any]) -> Floats:
    return np.stack(columns, axis=1, dtype=np.float32)


def opens_paragraph(layout: Layout) -> Bools:
    return np.diff(layout.paragraph, prepend=-1) > 0


def closes_paragraph(layout: Layout) -> Bools:
    return np.diff(layout.paragraph, append=len(layout)) > 0


def same_author(layout: Layout, first: Any, second: Any) -> Bools:
    return (layout.author[first] == layout.author[second]) & (layout.author[first] >= 0)


def _in_any_language(layout: Layout) -> Floats:
    return sentence_features(layout, _ANY_QUESTION)


def sentence_features(layout: Layout, question: re.Pattern[str] = _QUESTION) -> Floats:
    endings = [text[-3:] for text in layout.texts]
    number, post = np.arange(len(layout)), layout.post
    depth, position, size = layout.depth[post], layout.position, layout.post_size
    opens, closes = layout.memo(opens_paragraph), layout.memo(closes_paragraph)
    quote, stems = layout.memo(last_quote), layout.memo(content_words)
    paragraph_size = np.bincount(layout.paragraph)[layout.paragraph]
    in_paragraph = number - np.flatnonzero(opens)[layout.paragraph]
    title = layout.firsts[layout.root[post]].clip(max=len(layout) - 1)
    has_title = (layout.post[title] == layout.root[post]) & (title != number)

    def count(attr: str) -> Any:
        return np.bincount(layout.word_sentence, layout.words[attr], len(layout))

    def each(test: Callable[[str], Any]) -> Bools:
        return np.array([bool(test(text)) for text in layout.texts], dtype=bool)

    return stack(
        [
            position == 0,
            position == size - 1,
            position / size,
            np.log(size.clip(max=60)) / 2 - 1,
            opens,
            closes,
            opens & closes,
            np.log1p(in_paragraph.clip(max=12)) / 2,
            np.log(paragraph_size.clip(max=12)) / 2,
            depth == 0,
            depth == 1,
            (depth == 0) & (position == 0),
            (depth > 0) & same_author(layout, post, layout.root[post]),
            ~layout.is_own,
            quote >= 0,
            (quote >= 0) & (quote == number - 1),
            np.log1p(layout.n_words.clip(max=100)) - 3,
            layout.n_words <= 3,
            layout.n_words <= 7,
            count("LIKE_URL") > 0,
            count("LIKE_NUM") > 0,
            count("IS_PUNCT") / layout.n_words.clip(min=1) * 2,
            [bool(question.search(ending)) for ending in endings],
            ["!" in ending or "！" in ending for ending in endings],
            each(lambda text: text.rstrip("*").endswith((":", "："))),
            each(lambda text: text[-1:].isalnum()),
            each(_LIST_ITEM.match),
            2 * cosine(stems, number, title) * has_title,
            2 * cosine(stems, number, number - (position > 0)) * (position > 0),
            2 * cosine(stems, number, number + (position < size - 1)) * (position < size - 1),
        ]
    )
