"""From a thread to its Doc."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..lang import get_language
from ..thread import Post, Thread, as_thread
from . import record
from .sentences import set_sentences

_SURROGATE = re.compile("[\ud800-\udfff]")
_WIDE_STOP = re.compile(r"[。！？]++[」』）]*+(?=\S)")
# spaCy's tokenizer is quadratic in the length of a run with no spaces.
_LONG_RUN = re.compile(r"(?<!\S)\S{300,}+")
_PIECE_CHARS = 50
_TOKENIZER_ATTRS = ["NORM", "TAG", "POS", "LEMMA", "MORPH"]


def make_doc(nlp: Language, thread: Any) -> Doc:
    """Tokenize a thread, in any form that `nlp(...)` takes. Given labels are left out."""
    bare = as_thread(thread).without_labels()
    bare.model = _describe(nlp)
    return _build(nlp, bare)


def make_labelled_doc(nlp: Language, thread: Any) -> Doc:
    """Tokenize a thread and keep its labels: a reference for training, or a stored result."""
    thread = as_thread(thread)
    doc = _build(nlp, replace(thread, posts=[replace(post) for post in thread.posts]))
    set_sentences(doc, label_quotes=False)
    return doc


def tokenize(nlp: Language, text: str, columns: list[Any]) -> Any:
    """These attributes of each token, as a post with this text would have them."""
    return np.concatenate([nlp.tokenizer(p).to_array(columns) for p in _pieces(nlp, Post(text))])


def _describe(nlp: Language) -> dict[str, Any] | None:
    if not nlp.pipe_names:
        return None
    meta = nlp.meta
    model = {"name": f"{meta['lang']}_{meta['name']}", "version": meta["version"]}
    if "accuracy" in meta:
        model["accuracy"] = meta["accuracy"]
    return model


def _build(nlp: Language, thread: Thread) -> Doc:
    attrs = ["NORM"] if type(nlp.tokenizer) is Tokenizer else _TOKENIZER_ATTRS  # it sets no other
    columns: list[Any] = ["ORTH", "SPACY", *attrs]
    separator = Doc(nlp.vocab, words=[record.POST_SEPARATOR], spaces=[False]).to_array(columns)
    parts = [separator[:0]]
    for i, post in enumerate(thread.posts):
        if i:
            parts.append(separator)
        parts.extend(nlp.tokenizer(piece).to_array(columns) for piece in _pieces(nlp, post))
    tokens: Any = np.concatenate(parts)
    doc = Doc(nlp.vocab, words=tokens[:, 0].tolist(), spaces=tokens[:, 1].astype(bool).tolist())
    used = [i for i in range(2, len(columns)) if tokens[:, i].any()]
    if used:
        doc.from_array([columns[i] for i in used], tokens[:, used].copy())
    record.store(doc, thread)
    return doc


def _pieces(nlp: Language, post: Post) -> Iterator[str]:
    """The post's text, cut wherever a token has to end and white space does not end it."""
    text = _SURROGATE.sub("\ufffd", post.text)
    cuts = {0, len(text)}
    if not text.isascii():
        cuts.update(match.end() for match in _WIDE_STOP.finditer(text))
    if tokenizer := get_language(nlp.lang).tokenizer:
        cuts.update(tokenizer.chunk_bounds(text))
    else:
        for run in _LONG_RUN.finditer(text):
            cuts.update(range(run.start() + _PIECE_CHARS, run.end(), _PIECE_CHARS))
    for sentence in post.sentences or ():
        for cut in (sentence.start, sentence.end):
            if 0 < cut < len(text) and not (text[cut - 1].isspace() or text[cut].isspace()):
                cuts.add(cut)
    for start, end in pairwise(sorted(cuts)):
        yield text[start:end]
