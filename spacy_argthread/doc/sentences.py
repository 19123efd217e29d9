"""Keeping `doc.sents` and the thread's sentences the same."""

from __future__ import annotations

from bisect import bisect_left
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from ..errors import ArgthreadError
from ..io.collector import paused_collection
from ..lang import sentences_of
from ..thread import Post, Sentence, Thread
from . import record


@paused_collection()
def set_sentences(doc: Doc, *, label_quotes: bool) -> None:
    """Split the posts that came with no sentences, and set the tokens' sentence starts.

    A Doc with no thread becomes a thread of one post. With `label_quotes`, quotes and code take
    the role none.
    """
    stored = record.find(doc) or record.Stored(Thread([Post(doc.text)]), doc)
    token_starts = set(doc.to_array("IDX").tolist())
    for post, offset in zip(stored.thread.posts, stored.post_starts, strict=True):
        found = _sentences(post, offset, token_starts)
        for sentence in found:
            if label_quotes and (sentence.quote or sentence.code):
                sentence.role, sentence.link, sentence.no_link = "none", None, True
        post.sentences = found
    mark_starts(doc, record.store(doc, stored.thread))


def mark_starts(doc: Doc, stored: record.Stored) -> None:
    """Set the tokens' sentence starts from the thread's sentences."""
    if not len(doc):
        return
    offsets, spaces = doc.to_array(["IDX", "IS_SPACE"]).astype(np.int64).T
    # A word starts a sentence if a bound lies between it and the word before. So white space
    # trails its sentence, and text outside the given sentences stands apart from them.
    bounds = np.sort(np.concatenate([stored.post_starts, *stored.bounds]))
    words = np.flatnonzero(spaces == 0)
    stretch = np.searchsorted(bounds, offsets[words], side="right")
    flags = np.full(len(doc), -1, dtype=np.int64)
    flags[words[1:][np.diff(stretch) > 0]] = 1
    flags[0] = 1
    if not doc.has_annotation("DEP"):
        doc.from_array(["SENT_START"], flags.astype(np.uint64))  # type: ignore[arg-type]
    elif not np.array_equal(doc.to_array("SENT_START") == 1, flags == 1):
        raise ArgthreadError(
            "thread_senter cannot change the sentences of a parsed Doc. Put it before the parser: "
            'nlp.add_pipe("thread_senter", first=True)'
        )


def adopt_sentences(doc: Doc, *, keep: bool = False) -> record.Stored:
    """The thread of any Doc, with its sentences. Only with `keep` is the Doc changed.

    Where thread_senter has not run, they are the Doc's own sentences if it has any.
    """
    stored = record.find(doc)
    if stored and all(post.sentences is not None for post in stored.thread.posts):
        return stored
    thread = stored.thread if stored else Thread([Post(doc.text)])
    stored = record.Stored(thread.map_sentences(lambda sentence: sentence), doc)
    has_sentences = doc.has_annotation("SENT_START")
    starts = [sentence.start_char for sentence in doc.sents] if has_sentences else []
    token_starts = set(doc.to_array("IDX").tolist())
    for post, offset in zip(stored.thread.posts, stored.post_starts, strict=True):
        if post.sentences is None and has_sentences and not post.is_skipped:
            inside = starts[
                bisect_left(starts, offset) : bisect_left(starts, offset + len(post.text))
            ]
            post.sentences = _between(post.text, [start - offset for start in inside])
        post.sentences = _sentences(post, offset, token_starts)
    if not keep:
        return stored
    record.store(doc, stored.thread)
    if not has_sentences:
        set_sentences(doc, label_quotes=False)
    return record.require(doc)


def _between(text: str, cuts: list[int]) -> list[Sentence]:
    stretches = ((start, text[start:end]) for start, end in pairwise([0, *cuts, len(text)]))
    return [
        Sentence(start + len(words) - len(words.lstrip()), start + len(words.rstrip()))
        for start, words in stretches
        if words.strip()
    ]


def _sentences(post: Post, offset: int, token_starts: set[int]) -> list[Sentence]:
    found = sentences_of(post)
    return _join_inside_tokens(found, offset, token_starts) if post.sentences is None else found


def _join_inside_tokens(
    sentences: list[Sentence], offset: int, token_starts: set[int]
) -> list[Sentence]:
    joined = sentences[:1]
    for sentence in sentences[1:]:
        if offset + sentence.start in token_starts:
            joined.append(sentence)
        else:
            joined[-1].end = sentence.end
    return joined
