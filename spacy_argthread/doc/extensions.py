"""The Doc and Span extensions, which all read the Doc's thread."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import ReadOnlyError
from ..thread import Sentence
from . import record
from .arguments import ARGUMENTS
from .build import adopt_thread
from .stored import as_doc_text, encode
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


def _number(span: Span) -> int | None:
    """Of the one sentence that the span lies in, or None if it touches several or none."""
    stored, chars = record.find(span.doc), _trimmed(span)
    numbers = stored.overlapping(*chars) if stored and chars else ()
    return numbers[0] if len(numbers) == 1 else None


def _sentence(span: Span) -> Sentence | None:
    number = _number(span)
    return None if number is None else record.require(span.doc).sentences[number]


def _field(name: str, span: Span) -> Any:
    return getattr(_sentence(span), name, None)


def _incoming(span: Span) -> list[Span] | None:
    if (number := _number(span)) is None:
        return None
    return [sentence_span(span.doc, n) for n in record.require(span.doc).incoming.get(number, ())]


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
    link = sentence.link
    return SpanLink(sentence_span(span.doc, target), link.label, link.score, link.neutral)


def _get_result(doc: Doc) -> dict[str, Any] | None:
    """As `to_dict`, but with no lone surrogate, on which `Doc.to_json` would fail."""
    stored = record.find(doc)
    if stored is None:
        return None
    text = encode(stored.thread.to_dict(), stored.thread, ensure_ascii=False)
    return json.loads(as_doc_text(text))


def _set_result(doc: Doc, data: dict[str, Any] | None) -> None:
    if data is not None:
        adopt_thread(doc, data)
    elif doc.user_data.pop(record.KEY, None) is not None:
        doc.spans.pop(ARGUMENTS, None)


def _refuse(name: str, target: Doc | Span, value: Any) -> None:
    raise ReadOnlyError(
        f"the extension {name!r} is read-only. To change labels, edit the dict that "
        "doc._.argthread gives, and assign it back"
    )


def _read_only(cls: type[Doc] | type[Span], name: str, getter: Callable[[Any], Any]) -> None:
    cls.set_extension(name, getter=getter, setter=partial(_refuse, name), force=True)


Doc.set_extension("argthread", getter=_get_result, setter=_set_result, force=True)
_read_only(Doc, "thread", _thread)
_read_only(Span, "post", _post)
_read_only(Span, "link", _link)
_read_only(Span, "incoming", _incoming)
for _name, _attribute in {
    "role": "role",
    "role_score": "score",
    "relation": "relation",
    "is_quote": "quote",
    "is_code": "code",
}.items():
    _read_only(Span, _name, partial(_field, _attribute))
