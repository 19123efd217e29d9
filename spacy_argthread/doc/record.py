"""The thread as a Doc stores it.

Span groups break on retokenization, msgpack refuses Spans, dates and large integers, and DocBin
turns lists into tuples. So the Doc holds one record of JSON strings with character offsets, and
the decoded form lives beside the Doc for as long as that record is unchanged.
"""

from __future__ import annotations

import json
from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..errors import ArgthreadError, ThreadError
from ..thread import Sentence, Thread, tree
from ..thread.codec import dumps, encode_sentence

KEY = "argthread"
RECORD_VERSION = 1
POST_SEPARATOR = "\n\n"


class Stored:
    """A Doc's thread, indexed. Sentences are numbered through the thread, post after post."""

    def __init__(self, thread: Thread, record: dict[str, Any]) -> None:
        self.thread = thread
        self.record = record

    @cached_property
    def post_starts(self) -> list[int]:
        """The offset of each post in the Doc's text."""
        widths = (len(post.text) + len(POST_SEPARATOR) for post in self.thread.posts)
        return [0, *accumulate(widths)][:-1]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for post in self.thread.posts for sentence in post.sentences or ()]

    @cached_property
    def firsts(self) -> list[int]:
        """Post `i` holds the sentences from `firsts[i]` up to `firsts[i + 1]`."""
        return [0, *accumulate(len(post.sentences or ()) for post in self.thread.posts)]

    @cached_property
    def bounds(self) -> tuple[list[int], list[int]]:
        """The starts and the ends of the sentences in the Doc's text."""
        starts, ends = [], []
        for post, offset in zip(self.thread.posts, self.post_starts, strict=True):
            for sentence in post.sentences or ():
                starts.append(offset + sentence.start)
                ends.append(offset + sentence.end)
        return starts, ends

    @cached_property
    def positions(self) -> dict[str, int]:
        return {post.id: i for i, post in enumerate(self.thread.posts)}

    @cached_property
    def parents(self) -> list[int]:
        return self.thread.parents()

    @cached_property
    def replies(self) -> list[list[int]]:
        return tree.children(self.parents)

    @cached_property
    def depths(self) -> list[int]:
        return tree.depths(self.parents)

    def target(self, sentence: Sentence) -> int | None:
        """The number of the sentence that this one links to."""
        link = sentence.link
        return self.firsts[self.positions[link.post]] + link.sentence if link else None

    def overlapping(self, start: int, end: int) -> range:
        """The numbers of the sentences that overlap a stretch of the Doc's text."""
        starts, ends = self.bounds
        return range(bisect_right(ends, start), bisect_left(starts, end))


_decoded: WeakKeyDictionary[Doc, Stored] = WeakKeyDictionary()


def find(doc: Doc) -> Stored | None:
    """The Doc's thread, or None if it has none."""
    record = doc.user_data.get(KEY)
    if record is None:
        return None
    known = _decoded.get(doc)
    if known is None or known.record is not record:
        known = _decoded[doc] = Stored(_decode(doc, record), record)
    return known


def require(doc: Doc) -> Stored:
    stored = find(doc)
    if stored is None:
        raise ArgthreadError(
            "this Doc holds no thread. Make it with nlp(thread) or make_doc(nlp, thread), and save "
            "it with DocBin(store_user_data=True)"
        )
    return stored


def store(doc: Doc, thread: Thread) -> None:
    """Put a thread on the Doc that holds its text."""
    data = thread.to_dict()
    for post in data["posts"]:
        post.pop("sentences", None)
    _write(doc, thread, {"version": RECORD_VERSION, "thread": _encode(data, thread)})


def save_sentences(doc: Doc, stored: Stored) -> None:
    """Write back the sentences of `stored.thread` after changing them."""
    _write(doc, stored.thread, stored.record)


def to_thread(doc: Doc) -> Thread:
    """The Doc's thread with its results, as plain data that shares nothing with the Doc."""
    stored = require(doc)
    return replace(_decode(doc, stored.record), source=stored.thread.source)


def to_dict(doc: Doc) -> dict[str, Any]:
    """The Doc's thread with its results, in the thread format."""
    return to_thread(doc).to_dict()


def _write(doc: Doc, thread: Thread, record: dict[str, Any]) -> None:
    sentences = [
        None if post.sentences is None else [encode_sentence(s) for s in post.sentences]
        for post in thread.posts
    ]
    record = doc.user_data[KEY] = {**record, "sentences": _encode(sentences, thread)}
    _decoded[doc] = Stored(thread, record)


def _encode(value: Any, thread: Thread) -> str:
    try:
        return dumps(value, ensure_ascii=True)  # msgpack cannot hold a lone surrogate
    except (TypeError, ValueError, RecursionError) as error:
        reason = f"cannot be stored as JSON: {error}"
        raise ThreadError(reason, thread.source, thread.id) from None


def _decode(doc: Doc, record: dict[str, Any]) -> Thread:
    if record["version"] != RECORD_VERSION:
        raise ArgthreadError(
            f"this Doc's thread has record version {record['version']}, and this release of "
            f"spacy-argthread reads version {RECORD_VERSION}"
        )
    data = json.loads(record["thread"])
    for post, sentences in zip(data["posts"], json.loads(record["sentences"]), strict=True):
        post["sentences"] = sentences
    thread = Thread.from_dict(data)
    n_chars = doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0
    if n_chars != len(POST_SEPARATOR.join(post.text for post in thread.posts)):
        raise ArgthreadError(
            "this Doc's text is not its thread's: a thread does not survive Span.as_doc or "
            "Doc.from_docs"
        )
    return thread
