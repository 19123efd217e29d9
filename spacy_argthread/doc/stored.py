"""The object that holds a Doc's thread while the Doc is in memory."""

from __future__ import annotations

import re
import weakref
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Any

import srsly
from spacy.tokens import Doc

from ..errors import ThreadError
from ..thread import Sentence, Thread, tree
from ..thread.codec import dumps

RECORD_VERSION = 1
POST_SEPARATOR = "\n\n"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Stored:
    """A Doc's thread, indexed. Sentences are numbered through the thread, post after post.

    Components change the sentences' labels in place. Whatever stores or copies the Doc gets
    `to_record()` instead of this object.

    `scratch` is for what components pass on, or keep between epochs, under keys of their own. It
    is never stored or copied, and lasts until the thread or its sentence bounds are set anew.
    """

    def __init__(self, thread: Thread, doc: Doc) -> None:
        self.thread = thread
        self.scratch: dict[Any, Any] = {}
        self._doc = weakref.ref(doc)

    def belongs_to(self, doc: Doc) -> bool:
        return self._doc() is doc

    def to_record(self) -> dict[str, Any]:
        """Two JSON strings: msgpack refuses dates and large integers, and DocBin loses lists."""
        data = self.thread.to_dict()
        sentences = [post.pop("sentences", None) for post in data["posts"]]
        return {
            "version": RECORD_VERSION,
            "thread": encode(data, self.thread),
            "sentences": encode(sentences, self.thread),
        }

    def __getitem__(self, key: str) -> Any:
        return RECORD_VERSION if key == "version" else self.to_record()[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.to_record(),)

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

    @cached_property
    def incoming(self) -> dict[int | None, list[int]]:
        """For a sentence's number, those of the sentences that link to it."""
        sources: dict[int | None, list[int]] = {}
        for number, sentence in enumerate(self.sentences):
            sources.setdefault(self.target(sentence), []).append(number)
        return sources

    def overlapping(self, start: int, end: int) -> range:
        """The numbers of the sentences that overlap a stretch of the Doc's text."""
        starts, ends = self.bounds
        return range(bisect_right(ends, start), bisect_left(starts, end))


def as_doc_text(text: str) -> str:
    """spaCy cannot hold a lone surrogate."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def encode(value: Any, thread: Thread, *, ensure_ascii: bool = True) -> str:
    """Some part of a thread as JSON. msgpack cannot hold a lone surrogate, hence ASCII."""
    try:
        return dumps(value, ensure_ascii=ensure_ascii)
    except (TypeError, ValueError, RecursionError) as error:
        reason = f"cannot be stored as JSON: {error}"
        raise ThreadError(reason, thread.source, thread.id) from None


@srsly.msgpack_encoders.register("argthread")
def _to_msgpack(value: Any, chain: Any = None) -> Any:
    if isinstance(value, Stored):
        return value.to_record()
    return value if chain is None else chain(value)
