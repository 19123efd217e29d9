"""Replacing people's names with `person_1`, `person_2`, ... in authors, text and `meta`."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..io.spool import spooled
from ..thread import Post, Thread
from ..thread.blocks import find_blocks
from .mentions import Directory, Finder
from .personal_keys import is_contact_key, is_name_key, is_own_name_key

REMOVED = "[removed]"

_PSEUDONYM = re.compile(r"person_\d+")
# These stand for many people, whom one pseudonym would pass off as one.
_NOBODY = {"[deleted]", REMOVED, "anonymous", "匿名", "名無しさん"}


def pseudonymize(threads: Iterable[Thread]) -> Iterator[Thread]:
    """Copies of the threads. All are read first, as one may name an author of a later one."""
    people = _People()
    with spooled(map(people.meet, threads)) as met:
        for thread in met:
            yield _Rewriter(people, thread).thread()


def could_stand_for(pseudonymized: str, text: str) -> bool:
    """Could `text` have become `pseudonymized`, whatever numbers people were given?"""
    first, *rest = _PSEUDONYM.split(pseudonymized)
    if not rest or not text.startswith(first):
        return False
    position = len(first)
    for piece in rest[:-1]:
        position = text.find(piece, position + 1)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(rest[-1]) and position < len(text) - len(rest[-1])


class _People:
    def __init__(self) -> None:
        self.directory = Directory()
        self._pseudonyms: dict[str, str] = {}

    def meet(self, thread: Thread) -> Thread:
        for name, person in _names(thread):
            self.pseudonym(person)
            self.directory.add(name, person)
        return thread

    def pseudonym(self, person: str) -> str:
        return self._pseudonyms.setdefault(person, f"person_{len(self._pseudonyms) + 1}")


class _Rewriter:
    def __init__(self, people: _People, thread: Thread) -> None:
        self._people = people
        self._thread = thread
        texts = (post.text for post in thread.posts)
        self._finder = Finder(people.directory, _names(thread), texts)

    def thread(self) -> Thread:
        thread = self._thread
        return replace(
            thread,
            posts=[self._post(post) for post in thread.posts],
            meta=self._value(thread.meta),
            extra=self._value(thread.extra),
        )

    def _post(self, post: Post) -> Post:
        code = [range(b.start, b.end) for b in find_blocks(post.text) if b.kind == "code"]
        bounds = sorted({at for s in post.sentences or () for at in (s.start, s.end)})
        text, moved = self._rewrite(post.text, bounds, code)
        sentences = post.sentences and [
            replace(s, start=moved[s.start], end=moved[s.end], extra=self._value(s.extra))
            for s in post.sentences
        ]
        author = post.author
        if author and _is_somebody(author):
            author = self._people.pseudonym(author)

        def fields(given: dict[str, Any]) -> dict[str, Any]:
            own = {
                key: author if _is_somebody(post.author) else self._name(name)
                for key, name in _own_names(given)
            }
            return self._value(given) | own

        return replace(
            post,
            text=text,
            sentences=sentences,
            author=author,
            meta=fields(post.meta),
            extra=fields(post.extra),
        )

    def _rewrite(
        self, text: str, bounds: list[int], code: list[range]
    ) -> tuple[str, dict[int, int]]:
        """The new text, and where each of the sorted offsets in `bounds` has moved to."""
        parts, ends, shifts = [], [0], [0]
        for mention in self._finder.find(text, code):
            # A name that a sentence ends in, as in "J. Smith", is replaced on both sides.
            inner = bounds[bisect_right(bounds, mention.start) : bisect_left(bounds, mention.end)]
            pseudonym = self._people.pseudonym(mention.person)
            for start, end in pairwise([mention.start, *inner, mention.end]):
                if not text[start:end].isspace():
                    parts += [text[ends[-1] : start], pseudonym]
                    shifts.append(shifts[-1] + len(pseudonym) - (end - start))
                    ends.append(end)
        moved = {at: at + shifts[bisect_right(ends, at) - 1] for at in bounds}
        return "".join(parts) + text[ends[-1] :], moved

    def _value(self, value: Any, key: str = "") -> Any:
        if value is None or value == "" or isinstance(value, bool):
            return value
        if is_contact_key(key):
            return REMOVED
        if isinstance(value, dict):
            path = f"{key}." if is_name_key(key) else ""
            return {self._key(k): self._value(v, f"{path}{k}") for k, v in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(item, key) for item in value]
        if is_name_key(key):
            return self._name(str(value))
        return self._rewrite(value, [], [])[0] if isinstance(value, str) else value

    def _key(self, key: Any) -> Any:
        """A key may be a name, as in a tally of votes; but not one that is an ordinary word."""
        mention = self._people.directory.distinctive.at(key, 0) if isinstance(key, str) else None
        is_name = mention is not None and mention.end == len(key)
        return self._people.pseudonym(mention.person) if mention and is_name else key

    def _name(self, name: str) -> str:
        if not _is_somebody(name):
            return name
        return self._people.pseudonym(name)


def _names(thread: Thread) -> list[tuple[str, str]]:
    """(name, person) for the authors, then their other names, then the others named in `meta`."""
    authors = [post.author for post in thread.posts if post.author]
    found = [(author, author) for author in authors]
    for post in thread.posts:
        for _, name in (*_own_names(post.meta), *_own_names(post.extra)):
            found.append((name, post.author if post.author and _is_somebody(post.author) else name))
    known = {name for name, _ in found}
    fields = [thread.meta, thread.extra, *([post.meta, post.extra] for post in thread.posts)]
    found += [(name, name) for name in _other_names(fields) if name not in known]
    return [(name.strip(), person) for name, person in dict.fromkeys(found) if _is_somebody(name)]


def _own_names(fields: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (key, value)
        for key, value in fields.items()
        if isinstance(value, str) and _is_somebody(value) and is_own_name_key(str(key))
    ]


def _other_names(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        path = f"{key}." if is_name_key(key) else ""
        for inner_key, inner in value.items():
            yield from _other_names(inner, f"{path}{inner_key}")
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _other_names(item, key)
    elif isinstance(value, str) and is_name_key(key):
        yield value


def _is_somebody(name: str | None) -> bool:
    return bool(name and name.strip()) and str(name).casefold() not in _NOBODY
