"""The file that the page's "Save corrections" writes. docs/corrections.md gives the format."""

from __future__ import annotations

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError, brief
from ..export.stances import STANCES
from ..thread import ROLES
from .review import (
    PostCorrection,
    Review,
    Seen,
    SentenceCorrection,
    ThemeCorrection,
    fingerprint,
    proposal_key,
)

FORMAT = "argthread-corrections"
VERSION = 1
VERDICTS = ("for", "against", "neither")
_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object", bool: "a boolean"}


def is_json(path: Path) -> bool:
    return _start(path).lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"{")


def is_saved(path: Path) -> bool:
    return is_json(path) and f'"{FORMAT}"'.encode() in _start(path)


def _start(path: Path) -> bytes:
    """Without the zeros of UTF-16."""
    with path.open("rb") as stream:
        return stream.read(200).replace(b"\0", b"")


def read_saved(path: Path) -> Review:
    """An entry that cannot be understood is listed in `problems`, and the others are kept."""
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ArgthreadError(f"{path} is not whole, valid JSON: {error}") from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ArgthreadError(f'{path} is not a file that a report\'s "Save corrections" wrote')
    if data.get("version") != VERSION:
        raise ArgthreadError(
            f"{path} has version {brief(data.get('version'))}, and this release of "
            f"spacy-argthread reads version {VERSION}"
        )
    try:
        review = Review(str(path), proposal_key(_optional(data, "proposal", str)))
        themes, posts = (_optional(data, key, list) or [] for key in ("themes", "posts"))
    except ArgthreadError as error:
        raise ArgthreadError(f"{path}: {error}") from error
    for name, items, read, found in (
        ("themes", themes, _theme, review.themes),
        ("posts", posts, _post, review.posts),
    ):
        for number, item in enumerate(items):
            where = f"{path}, {name}[{number}]"
            try:
                found.append(read(item, where))  # type: ignore[arg-type]
            except ArgthreadError as error:
                review.problems.append(f"{where}: {error}")
    return review


def _theme(item: Any, where: str) -> ThemeCorrection:
    id, name, source = (_needed(item, key, str) for key in ("id", "name", "source"))
    renamed = _optional(item, "renamed", str)
    return ThemeCorrection(
        where=where, id=id, name=name, source=source, keys=(id,), renamed=renamed
    )


def _post(item: Any, where: str) -> PostCorrection:
    post, themes = _needed(item, "post", str), _optional(item, "themes", list)
    text = _needed(item, "text", str)
    return PostCorrection(
        where=f"{where}, post {brief(post)}",
        thread=_optional(item, "thread", str),
        thread_number=_optional(item, "thread_number", int) or 0,
        post=post,
        text=text,
        fingerprint=fingerprint(text),
        themes=None if themes is None else tuple(map(str, themes)),
        verdict=_optional(item, "verdict", str, VERDICTS),
        checked=bool(_optional(item, "checked", bool)),
        sentences=tuple(_sentence(own, post) for own in _optional(item, "sentences", list) or ()),
    )


def _sentence(item: Any, post: str) -> SentenceCorrection:
    sentence, link = _seen(item, post), _optional(item, "link", dict)
    if link is None:
        return SentenceCorrection(sentence, sets_link="link" in item)
    target = _seen(link, _needed(link, "post", str))
    return SentenceCorrection(sentence, True, target, _needed(link, "stance", str, STANCES))


def _seen(item: Any, post: str) -> Seen:
    index, text = _needed(item, "sentence", int), _needed(item, "text", str)
    return Seen(post, index, text, _needed(item, "role", str, ROLES))


def _optional(item: Any, key: str, kind: type, choices: Collection[str] = ()) -> Any:
    if not isinstance(item, dict):
        raise ArgthreadError(f"{brief(item)} must be an object")
    value = item.get(key)
    if value is not None and (type(value) is not kind or (choices and value not in choices)):
        wanted = " or ".join(choices) or _KINDS[kind]
        raise ArgthreadError(f'"{key}" must be {wanted}, not {brief(value)}')
    return value


def _needed(item: Any, key: str, kind: type, choices: Collection[str] = ()) -> Any:
    if (value := _optional(item, key, kind, choices)) is None:
        raise ArgthreadError(f'"{key}" is missing')
    return value
