"""Between the classes and the JSON values of the thread format."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import date, time
from typing import Any

from ..errors import ThreadError, brief
from .schema import FORMAT_VERSION, Link, Post, Relation, Sentence, Thread
from .validate import as_id, check_post_count, describe


def as_thread(value: Any) -> Thread:
    """Accept what `nlp(...)` does: a Thread, a thread dict, a list of posts, or a post's text."""
    if isinstance(value, Thread):
        return value
    if isinstance(value, str):
        return Thread([Post(value)])
    if isinstance(value, Post) or (
        isinstance(value, Mapping) and "posts" not in value and "text" in value
    ):
        raise ThreadError(
            "got a single post where a thread was expected. Call nlp(posts) for one thread and "
            "nlp.pipe([posts, more_posts]) for several"
        )
    if isinstance(value, list | tuple):
        return decode_thread({"posts": value})
    if isinstance(value, Mapping):
        return decode_thread(value)
    raise ThreadError(
        f"expected a Thread, a thread dict, a list of posts or a string, not {type(value).__name__}"
    )


def dumps(value: Any, *, ensure_ascii: bool = False) -> str:
    """JSON on one line. Dates and NumPy values in `meta` are written as their plain forms."""
    return json.dumps(value, ensure_ascii=ensure_ascii, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    raise ThreadError(f"meta must hold JSON values, not {type(value).__name__}")


def decode_thread(data: Any, *, source: str | None = None, default_id: str | None = None) -> Thread:
    thread_id = default_id
    try:
        rest = _fields(data, "a thread")
        thread_id = as_id(rest.pop("id", None), "id") or default_id
        version = rest.pop("version", FORMAT_VERSION)
        if version != FORMAT_VERSION:
            raise ThreadError(
                f"has format version {brief(version)}, and this release of spacy-argthread reads "
                f"version {FORMAT_VERSION}"
            )
        if "posts" not in rest:
            raise ThreadError('has no "posts"')
        posts = _items(rest.pop("posts"), "posts")
        check_post_count(len(posts))
        return Thread(
            [_decode_post(post, number) for number, post in enumerate(posts, 1)],
            id=thread_id,
            meta=_pop_meta(rest),
            model=rest.pop("model") if isinstance(rest.get("model"), dict) else None,
            extra=rest,
            source=source,
        )
    except ThreadError as error:
        error.source, error.thread = source, thread_id
        raise


def _fields(data: Any, what: str) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise ThreadError(f"{what} must be an object, not {describe(data)}")
    return dict(data)


def _items(data: Any, what: str) -> list[Any]:
    if not isinstance(data, list | tuple):
        raise ThreadError(f"{what} must be a list, not {describe(data)}")
    return list(data)


def _pop_meta(rest: dict[str, Any]) -> Any:
    meta = rest.pop("meta", None)
    return {} if meta is None else meta


def _decode_post(data: Any, number: int) -> Post:
    if isinstance(data, Post):
        return data
    post_id = None
    try:
        rest = _fields(data, "a post")
        post_id = as_id(rest.pop("id", None), "id")
        if "text" not in rest:
            raise ThreadError(f'has no "text" (its other keys: {brief(list(rest))})')
        given = rest.pop("sentences", None)
        return Post(
            rest.pop("text"),
            id=post_id or "",
            parent=rest.pop("parent", None),
            author=rest.pop("author", None),
            time=rest.pop("time", None),
            meta=_pop_meta(rest),
            sentences=None
            if given is None
            else [decode_sentence(s) for s in _items(given, "sentences")],
            extra=rest,
        )
    except ThreadError as error:
        error.post = post_id or str(number)
        raise


def decode_sentence(data: Any) -> Sentence:
    rest = _fields(data, "a sentence")
    no_link = "link" in rest and rest["link"] is None
    return Sentence(
        rest.pop("start", None),
        rest.pop("end", None),
        role=rest.pop("role", None),
        score=rest.pop("score", None),
        link=_decode_link(rest.pop("link", None)),
        no_link=no_link,
        relation=_decode_relation(rest.pop("relation", None)),
        quote=bool(rest.pop("quote", False)),
        code=bool(rest.pop("code", False)),
        extra=rest,
    )


def _decode_link(data: Any) -> Link | None:
    if data is None:
        return None
    rest = _fields(data, "a link")
    post = as_id(rest.pop("post", None), "a link's post") or ""
    number, label, score = (rest.pop(key, None) for key in ("sentence", "label", "score"))
    neutral = label is None and rest.get("neutral") is True and rest.pop("neutral")
    return Link(post, number, label, score, rest, neutral)


def _decode_relation(data: Any) -> Relation | None:
    if data is None:
        return None
    rest = _fields(data, "a relation")
    return Relation(rest.pop("label", None), rest.pop("sense", None), rest.pop("score", None), rest)


def encode_thread(thread: Thread) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "id": thread.id,
        "meta": thread.meta,
        **thread.extra,
        **_present(model=thread.model),
        "posts": [_encode_post(post) for post in thread.posts],
    }


def _encode_post(post: Post) -> dict[str, Any]:
    data = {
        "id": post.id,
        "parent": post.parent,
        "author": post.author,
        "time": post.time,
        "meta": post.meta,
        **post.extra,
        "text": post.text,
    }
    if post.sentences is not None:
        data["sentences"] = [encode_sentence(sentence) for sentence in post.sentences]
    return data


def encode_sentence(sentence: Sentence) -> dict[str, Any]:
    """Spelt out, since each component of a pipeline calls it for each sentence."""
    data: dict[str, Any] = {"start": sentence.start, "end": sentence.end}
    if sentence.role is not None:
        data["role"] = sentence.role
    if sentence.score is not None:
        data["score"] = sentence.score
    if link := sentence.link:
        place = {"post": link.post, "sentence": link.sentence, "label": link.label}
        data["link"] = _scored(place | {"neutral": True} if link.neutral else place, link)
    elif sentence.no_link:
        data["link"] = None
    if relation := sentence.relation:
        data["relation"] = _scored(_present(label=relation.label, sense=relation.sense), relation)
    if sentence.quote:
        data["quote"] = sentence.quote
    if sentence.code:
        data["code"] = sentence.code
    return data | sentence.extra if sentence.extra else data


def _scored(data: dict[str, Any], value: Link | Relation) -> dict[str, Any]:
    if value.score is not None:
        data["score"] = value.score
    return data | value.extra if value.extra else data


def _present(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
