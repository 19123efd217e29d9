"""Read-only views of a Doc's thread, in which sentences are Spans."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span

from ..thread import Verdict
from ..thread.values import as_id
from . import record


@dataclass(frozen=True)
class SpanLink:
    """A sentence's link, with the `label`, `score` and `neutral` of the thread's `Link`."""

    target: Span
    label: str | None
    score: float | None
    neutral: bool = False


@dataclass(frozen=True, repr=False)
class PostView:
    """The post at position `i` of the thread."""

    doc: Doc
    i: int

    @property
    def _stored(self) -> record.Stored:
        return record.require(self.doc)

    @property
    def id(self) -> str:
        return self._stored.thread.posts[self.i].id

    @property
    def text(self) -> str:
        return self._stored.thread.posts[self.i].text

    @property
    def author(self) -> str | None:
        return self._stored.thread.posts[self.i].author

    @property
    def time(self) -> str | float | None:
        return self._stored.thread.posts[self.i].time

    @property
    def meta(self) -> dict[str, Any]:
        return self._stored.thread.posts[self.i].meta

    @property
    def verdict(self) -> Verdict | None:
        return self._stored.thread.posts[self.i].verdict

    @property
    def parent(self) -> PostView | None:
        parent = self._stored.parents[self.i]
        return PostView(self.doc, parent) if parent >= 0 else None

    @property
    def replies(self) -> list[PostView]:
        return [PostView(self.doc, reply) for reply in self._stored.replies[self.i]]

    @property
    def depth(self) -> int:
        return self._stored.depths[self.i]

    @property
    def start_char(self) -> int:
        """Where the post's text starts in the Doc's."""
        return self._stored.post_starts[self.i]

    @property
    def span(self) -> Span:
        start = self.start_char
        return self.doc[_token_at(self.doc, start) : _token_at(self.doc, start + len(self.text))]

    @property
    def sentences(self) -> list[Span]:
        firsts = self._stored.firsts
        return [sentence_span(self.doc, n) for n in range(firsts[self.i], firsts[self.i + 1])]

    def __repr__(self) -> str:
        return f"<post {self.id!r}: {self.text[:40]!r}>"


@dataclass(frozen=True, repr=False)
class ThreadView:
    """What `doc._.thread` returns."""

    doc: Doc

    @property
    def id(self) -> str | None:
        return record.require(self.doc).thread.id

    @property
    def meta(self) -> dict[str, Any]:
        return record.require(self.doc).thread.meta

    @property
    def question(self) -> str | None:
        return record.require(self.doc).thread.question

    @property
    def proposal(self) -> str | None:
        return record.require(self.doc).thread.proposal

    @cached_property
    def posts(self) -> list[PostView]:
        """All posts, in the order given."""
        return [PostView(self.doc, i) for i in range(len(record.require(self.doc).thread.posts))]

    @property
    def roots(self) -> list[PostView]:
        """The posts with no parent."""
        return [post for post in self.posts if post.parent is None]

    def post(self, post_id: object) -> PostView:
        return PostView(self.doc, record.require(self.doc).positions[as_id(post_id, "id") or ""])

    def __repr__(self) -> str:
        return f"<thread {self.id!r}: {len(self.posts)} posts>"


def sentence_span(doc: Doc, number: int) -> Span:
    """The Span that `doc.sents` yields for this sentence, with the line breaks that trail it."""
    starts, ends = record.require(doc).bounds
    span = doc.char_span(starts[number], ends[number], alignment_mode="expand")
    for token in span or ():
        if not token.is_space:
            return token.sent
    start = _token_at(doc, starts[number])
    return doc[start:start]


def _token_at(doc: Doc, offset: int) -> int:
    return bisect_left(range(len(doc)), offset, key=lambda i: doc[i].idx)
