"""From a thread to its Doc."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..errors import ArgthreadError
from ..io.collector import paused_collection
from ..lang import get_language
from ..thread import Post, Thread, as_thread
from ..thread.post import check_post
from . import record
from .sentences import mark_starts, set_sentences
from .stored import as_doc_text, encode

_WIDE_STOP = re.compile(r"[。！？]++[」』）]*+(?=\S)")
# spaCy's tokenizer is quadratic in the length of a run with no spaces.
_LONG_RUN = re.compile(r"(?<!\S)\S{300,}+")
_PIECE_CHARS = 50
_IMMUTABLE = (str, int, float, type(None))
_TOKENIZER_ATTRS = ["NORM", "TAG", "POS", "LEMMA", "MORPH"]


@paused_collection()
def make_doc(nlp: Language, thread: Any) -> Doc:
    """Tokenize a thread, in any form that `nlp(...)` takes. Given labels are left out."""
    bare = _owned(as_thread(thread).without_labels(), thread)
    bare.model = _describe(nlp)
    return _build(nlp, bare)


@paused_collection()
def make_labelled_doc(nlp: Language, thread: Any) -> Doc:
    """Tokenize a thread and keep its labels: a reference for training, or a stored result."""
    doc = _build(nlp, _owned(as_thread(thread).map_sentences(replace), thread))
    set_sentences(doc, label_quotes=False)
    return doc


def adopt_thread(doc: Doc, thread: Any) -> None:
    """Put a thread and its labels on a Doc that has its text already."""
    own = _owned(as_thread(thread).map_sentences(replace), thread)
    if doc.text != as_doc_text(record.POST_SEPARATOR.join(post.text for post in own.posts)):
        raise ArgthreadError(
            "this thread's text is not the Doc's, which must be the posts' texts with a blank line "
            "between them. make_labelled_doc(nlp, thread) makes a new Doc"
        )
    stored = record.store(doc, own)
    if not doc.has_annotation("DEP") and all(post.sentences is not None for post in own.posts):
        mark_starts(doc, stored)


def tokenize(nlp: Language, text: str, columns: list[Any]) -> Any:
    """These attributes of each token, as a post with this text would have them."""
    return np.concatenate([nlp.tokenizer(p).to_array(columns) for p in _pieces(nlp, Post(text))])


def _owned(copy: Thread, given: Any) -> Thread:
    """The copy, made safe from what the caller has done or will do to the given objects."""
    if isinstance(given, Thread):
        for post in copy.posts:
            check_post(post)
        copy.check()
    copy.meta, copy.extra = _detached(copy.meta, copy), _detached(copy.extra, copy)
    copy.model = copy.model and _detached(copy.model, copy)
    for post in copy.posts:
        post.meta, post.extra = _detached(post.meta, copy), _detached(post.extra, copy)
        for sentence in post.sentences or ():
            sentence.extra = _detached(sentence.extra, copy)
    return copy


def _detached(values: dict[str, Any], thread: Thread) -> dict[str, Any]:
    """A deep copy. What could not be stored is refused now, rather than when the Doc is."""
    if not values:
        return {}
    if all(type(key) is str and isinstance(value, _IMMUTABLE) for key, value in values.items()):
        return dict(values)
    text = encode(values, thread, ensure_ascii=False)
    try:
        return deepcopy(values)
    except RecursionError:
        return json.loads(text)


def _describe(nlp: Language) -> dict[str, Any] | None:
    if not nlp.pipe_names:
        return None
    meta = nlp.meta
    model = {"name": f"{meta['lang']}_{meta['name']}", "version": meta["version"]}
    return model | {key: meta[key] for key in ("accuracy", "share_error") if key in meta}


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
    text = as_doc_text(post.text)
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
