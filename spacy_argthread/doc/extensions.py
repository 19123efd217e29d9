"""`doc._.thread` and the Span extensions: getters over the Doc's record."""

from __future__ import annotations

from bisect import bisect_right
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from ..thread import Sentence
from . import record
from .views import PostView, SpanLink, ThreadView, sentence_span


def _thread(doc: Doc) -> ThreadView | None:
    return ThreadView(doc) if record.find(doc) else None


def _trimmed(span: Span) -> tuple[int, int] | None:
    doc, start, end = span.doc, span.start, span.end
    while start < end and doc[start].is_space:
        start += 1
    while start < end and doc[end - 1].is_space:
        end -= 1
    return (doc[start].idx, doc[end - 1].idx + len(doc[end - 1])) if start < end else None


def _sentence(span: Span) -> Sentence | None:
    """The one sentence that the span lies in, or None if it touches several or none."""
    stored, chars = record.find(span.doc), _trimmed(span)
    if stored is None or chars is None:
        return None
    numbers = stored.overlapping(*chars)
    return stored.sentences[numbers[0]] if len(numbers) == 1 else None


def _field(name: str, span: Span) -> Any:
    return getattr(_sentence(span), name, None)


def _post(span: Span) -> PostView | None:
    stored, chars = record.find(span.doc), _trimmed(span)
    if stored is None or chars is None:
        return None
    first, last = (bisect_right(stored.post_starts, c) - 1 for c in (chars[0], chars[1] - 1))
    return PostView(span.doc, first) if first == last else None


def _link(span: Span) -> SpanLink | None:
    sentence = _sentence(span)
    if sentence is None or sentence.link is None:
        return None
    target = record.require(span.doc).target(sentence)
    assert target is not None
    return SpanLink(sentence_span(span.doc, target), sentence.link.label, sentence.link.score)


Doc.set_extension("thread", getter=_thread, force=True)
Span.set_extension("post", getter=_post, force=True)
Span.set_extension("link", getter=_link, force=True)
for _name, _attribute in {
    "role": "role",
    "role_score": "score",
    "relation": "relation",
    "is_quote": "quote",
    "is_code": "code",
}.items():
    Span.set_extension(_name, getter=partial(_field, _attribute), force=True)
