"""Putting a thread on its Doc, and finding it there.

`doc.user_data[KEY]` is a `Stored`. On a Doc that was just loaded or copied it is the plain record,
until `find` first reads it. Both count in characters, so retokenization cannot harm them.
"""

from __future__ import annotations

import json
from typing import Any

from spacy.tokens import Doc

from ..errors import ArgthreadError
from ..thread import Post, Thread
from ..thread.codec import dumps, encode_post
from .arguments import mark_arguments
from .stored import POST_SEPARATOR, RECORD_VERSION, Stored, encode

KEY = "argthread"


def find(doc: Doc) -> Stored | None:
    """The Doc's thread, or None if it has none."""
    found = doc.user_data.get(KEY)
    if found is None or (isinstance(found, Stored) and found.belongs_to(doc)):
        return found
    record = found.to_record() if isinstance(found, Stored) else found  # another Doc's user_data
    stored = doc.user_data[KEY] = Stored(_decode(doc, record), doc)
    mark_arguments(doc, stored)
    return stored


def require(doc: Doc) -> Stored:
    stored = find(doc)
    if stored is None:
        raise ArgthreadError(
            "this Doc holds no thread. Make it with nlp(thread) or make_doc(nlp, thread), and save "
            "it with DocBin(store_user_data=True)"
        )
    return stored


def store(doc: Doc, thread: Thread) -> Stored:
    """Put a thread on the Doc that holds its text. The thread is the Doc's from then on."""
    stored = doc.user_data[KEY] = Stored(thread, doc)
    mark_arguments(doc, stored)
    return stored


def save_sentences(doc: Doc, stored: Stored) -> None:
    """Call this after changing labels of `stored.sentences`, to keep the Doc's spans in step."""
    doc.user_data[KEY] = stored
    vars(stored).pop("incoming", None)
    mark_arguments(doc, stored)


def to_thread(doc: Doc) -> Thread:
    """The Doc's thread with its results, as plain data that shares nothing with the Doc."""
    return Thread.from_dict(to_dict(doc), source=require(doc).thread.source)


def to_dict(doc: Doc | Thread | Post) -> dict[str, Any]:
    """A Doc's thread with its results, a Thread, or one Post, in the thread format."""
    if isinstance(doc, Post):
        return json.loads(dumps(encode_post(doc)))
    thread = doc if isinstance(doc, Thread) else require(doc).thread
    return json.loads(encode(thread.to_dict(), thread, ensure_ascii=False))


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
