"""Who takes part in a thread, and under which names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..thread import Post, Thread
from .fields import other_extra
from .personal_keys import is_contact_key, is_name_key, is_own_name_key

# These stand for many people, whom one pseudonym would pass off as one.
_NOBODY = {
    "[deleted]",
    "[removed]",
    "anonymous",
    "anonymous anonymous",
    "n/a",
    "匿名",
    "名無しさん",
}
# As regulations.gov heads a comment
_SIGNED_TITLE = re.compile(
    r"(?i:(?:public )?(?:comments?|submission) (?:from|(?:submitted )?by|on behalf of)) "
    r"(?P<name>[^\n]{1,100}?)(?: \(.*| on .*| re:? .*)?"
)


def names_in(thread: Thread) -> list[tuple[str, str]]:
    """(name, person) for the authors, then their other names, then the others named in `meta`."""
    found = [(post.author, post.author) for post in thread.posts if post.author]
    for post in thread.posts:
        found += [(name, writer_of(post)) for name in (*_own(post), *_signers(post))]
    known = {name for name, _ in found}
    fields = [thread.meta, other_extra(thread), *([post.meta, post.extra] for post in thread.posts)]
    others = [*_other_names(fields), *filter(None, [_signer(thread.meta.get("title"))])]
    found += [(name, name) for name in others if name not in known]
    return [(name.strip(), person) for name, person in dict.fromkeys(found) if is_somebody(name)]


def writer_of(post: Post) -> str:
    """Its author, or else what `meta` calls them. Empty if nothing does."""
    if post.author and is_somebody(post.author):
        return post.author
    return " ".join(_own(post) or _signers(post)[:1])


def own_names(fields: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (key, value)
        for key, value in fields.items()
        if isinstance(value, str) and is_somebody(value) and is_own_name_key(str(key))
    ]


def is_somebody(name: str | None) -> bool:
    return bool(name and name.strip()) and str(name).casefold() not in _NOBODY


def name_path(key: str, inner: object) -> str:
    """The key by which a nested field is judged: `user.name`, but `name` within `forum`."""
    return f"{key}.{inner}" if is_name_key(key) else str(inner)


def _own(post: Post) -> list[str]:
    return [name for _, name in (*own_names(post.meta), *own_names(post.extra))]


def _signers(post: Post) -> list[str]:
    titles = [value for key, value in post.meta.items() if str(key).casefold() == "title"]
    names = [*map(_signer, titles)]
    heading = _signer(post.text[:200].partition("\n")[0])
    if heading and heading.istitle():  # else it may be a sentence that begins like one
        names.append(heading)
    return [name for name in names if name and is_somebody(name)]


def _signer(title: Any) -> str | None:
    match = _SIGNED_TITLE.fullmatch(title.strip()) if isinstance(title, str) else None
    return match["name"] if match else None


def _other_names(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _other_names(inner, name_path(key, inner_key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _other_names(item, key)
    elif isinstance(value, str) and is_name_key(key) and not is_contact_key(key):
        yield value
