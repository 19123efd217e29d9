"""Between posts and the JSON values of the thread format."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from ..errors import ThreadError, brief
from .html import html_to_text
from .post import SIDES, Link, Post, Relation, Sentence, Verdict
from .validate import check_post_count
from .values import as_id, as_plain, describe

_PARENT_KEY = re.compile(
    r"(?:parent|(?:in)?(?:repl(?:y|ies|ied|ying)|respon(?:se|ds)|answers?)to)"
    r"(?:post|comment|message|status)?(?:id|number|ur[il])?"
)


def dumps(value: Any, *, ensure_ascii: bool = False) -> str:
    """JSON on one line. Dates, UUIDs and the like in `meta` are written as their plain forms."""
    return json.dumps(value, ensure_ascii=ensure_ascii, default=as_plain)


def decode_posts(data: Any) -> list[Post]:
    posts = _items(data, "posts")
    check_post_count(len(posts))
    return [_decode_post(post, number) for number, post in enumerate(posts, 1)]


def misnamed_parent(data: list[Any], posts: list[Post]) -> tuple[Post, str] | None:
    """The first post that has no "parent" but a key such as "reply_to", and that key."""
    for given, post in zip(data, posts, strict=True):
        if post.extra and isinstance(given, Mapping) and "parent" not in given:
            for key, value in post.extra.items():
                is_alike = _PARENT_KEY.fullmatch(re.sub("[^a-z]", "", str(key).lower()))
                if is_alike and value is not None and str(value) not in ("", "nan", "<NA>"):
                    return post, key
    return None


def fields_of(data: Any, what: str) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise ThreadError(f"{what} must be an object, not {describe(data)}")
    return dict(data)


def _items(data: Any, what: str) -> list[Any]:
    if not isinstance(data, list | tuple):
        raise ThreadError(f"{what} must be a list, not {describe(data)}")
    return list(data)


def pop_meta(rest: dict[str, Any]) -> Any:
    meta = rest.pop("meta", None)
    return {} if meta is None else meta


def _decode_post(data: Any, number: int) -> Post:
    if isinstance(data, Post):
        return data
    post_id = None
    try:
        rest = fields_of(data, "a post")
        post_id = as_id(rest.pop("id", None), "id")
        if rest.get("text") is None and isinstance(rest.get("html"), str):
            rest["text"] = html_to_text(rest.pop("html"))
        if "text" not in rest:
            raise ThreadError(f'has no "text" (its other keys: {brief(list(rest))})')
        given = rest.pop("sentences", None)
        return Post(
            rest.pop("text"),
            id=post_id or "",
            parent=rest.pop("parent", None),
            author=rest.pop("author", None),
            time=rest.pop("time", None),
            meta=pop_meta(rest),
            sentences=None
            if given is None
            else [decode_sentence(s) for s in _items(given, "sentences")],
            verdict=pop_verdict(rest),
            extra=rest,
        )
    except ThreadError as error:
        error.post = post_id or str(number)
        raise


def pop_text(rest: dict[str, Any], key: str) -> str | None:
    """A value of another type is the user's own, and stays among the undefined keys."""
    return rest.pop(key) if isinstance(rest.get(key), str) else None


def pop_verdict(rest: dict[str, Any]) -> Verdict | None:
    """A value of another shape is the user's own, and stays among the undefined keys."""
    data = rest.get("verdict")
    is_ours = isinstance(data, Mapping) and data.keys() <= {"side", "score", "lean"}
    return (
        Verdict(**rest.pop("verdict")) if is_ours and rest["verdict"].get("side") in SIDES else None
    )


def decode_sentence(data: Any) -> Sentence:
    rest = fields_of(data, "a sentence")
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
    rest = fields_of(data, "a link")
    post = as_id(rest.pop("post", None), "a link's post") or ""
    number, label, score = (rest.pop(key, None) for key in ("sentence", "label", "score"))
    neutral = rest.pop("neutral") if isinstance(rest.get("neutral"), bool) else False
    return Link(post, number, label, score, rest, neutral)


def _decode_relation(data: Any) -> Relation | None:
    if data is None:
        return None
    rest = fields_of(data, "a relation")
    return Relation(rest.pop("label", None), rest.pop("sense", None), rest.pop("score", None), rest)


def encode_post(post: Post) -> dict[str, Any]:
    data = {
        "id": post.id,
        "parent": post.parent,
        "author": post.author,
        "time": post.time,
        "meta": post.meta,
        **post.extra,
        "text": post.text,
    }
    if verdict := post.verdict:
        data["verdict"] = _present(side=verdict.side, score=verdict.score, lean=verdict.lean)
    if post.sentences is not None:
        data["sentences"] = [encode_sentence(sentence) for sentence in post.sentences]
    return data


def encode_sentence(sentence: Sentence) -> dict[str, Any]:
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
