"""Replacing people with `person_1`, `person_2`, ... and dropping what else could identify them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

from ..errors import brief
from ..io.spool import spooled
from ..lang import sentences_of
from ..lang.blocks import find_blocks
from ..thread import Post, Sentence, Thread
from .contacts import STREET
from .fields import Fields, Path, is_blank, leaves
from .ids import hashed_id
from .mentions import ADDRESS, PHONE, Directory, Finder, can_stand_bare
from .people import is_somebody, name_path, names_in, own_names, writer_of
from .personal_keys import is_contact_key, is_name_key
from .spelling import plain

_PSEUDONYM = re.compile(r"person_\d+")
_STAND_IN = re.compile("|".join([_PSEUDONYM.pattern, re.escape(PHONE), re.escape(ADDRESS)]))
_MAX_DEPTH = 30
_MAX_LISTED = 30
_DROPPED: Any = object()

Change = Callable[[dict[str, Any], str], dict[str, Any]]


def pseudonymize(threads: Iterable[Thread], keep: Iterable[str] = ()) -> Iterator[Thread]:
    """Copies of the threads. `keep` names fields of `meta` that stay whatever they hold."""
    return Pseudonymizer(keep).apply(threads)


def could_stand_for(pseudonymized: str, text: str) -> bool:
    """Could `text` have become `pseudonymized`, whatever numbers people were given?"""
    first, *rest = _STAND_IN.split(pseudonymized)
    if not rest or not text.startswith(first):
        return False
    position = len(first)
    for piece in rest[:-1]:
        position = text.find(piece, position + 1)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(rest[-1]) and position < len(text) - len(rest[-1])


class Pseudonymizer:
    """One run. Its result is the same before an analysis as after, and a second run keeps it."""

    def __init__(self, keep: Iterable[str] = ()) -> None:
        self.directory, self.fields = Directory(), Fields()
        self._keep = {name.strip().casefold().removeprefix("meta."): name for name in keep}
        self._unmatched = set(self._keep)
        self._dropped: dict[str, None] = {}
        self._pseudonyms: dict[str, str] = {}
        self._taken: set[str] = set()
        self._free = (name for n in count(1) if (name := f"person_{n}") not in self._taken)

    def apply(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """All threads are read first, as one may name an author of a later one."""
        people: dict[str, None] = {}
        with spooled(self._meet(thread, people) for thread in threads) as met:
            for person in people:
                self.pseudonym(person)
            for thread in met:
                yield _Rewriter(self, thread).thread()

    def summary(self) -> str:
        dropped = [brief(name, 50) for name in self._dropped]
        more = f" and {len(dropped) - _MAX_LISTED:,} more" * (len(dropped) > _MAX_LISTED)
        fields = f" Dropped from meta, wholly or in part: {', '.join(dropped[:_MAX_LISTED])}{more}"
        return (
            "authors' names, @mentions, e-mail addresses and phone numbers were replaced."
            + f"{fields} (--keep-meta NAME keeps one)." * bool(dropped)
            + " Names of people who are not authors remain in the text: read it before you publish."
        )

    def unmatched(self) -> list[str]:
        """The names to keep that no field has."""
        return [name for key, name in self._keep.items() if key in self._unmatched]

    def pseudonym(self, person: str) -> str:
        if _STAND_IN.fullmatch(person):
            return person
        if person not in self._pseudonyms:
            self._pseudonyms[person] = next(self._free)
        return self._pseudonyms[person]

    def is_kept(self, path: Path) -> bool:
        names = {name.strip().casefold() for name in (*path[1:], ".".join(path[1:]))}
        self._unmatched -= names
        return not names.isdisjoint(self._keep)

    def drop(self, path: Path, finder: Finder | None = None) -> Any:
        name = ".".join(path[1:3])
        is_personal = finder is not None and any(finder.find(name))
        self._dropped[path[1] if is_personal else name] = None
        return _DROPPED

    def _meet(self, thread: Thread, people: dict[str, None]) -> Thread:
        thread = _with_fields(thread, lambda fields, holder: self._shallow(fields, (holder,), 0))
        for name, person in names_in(thread):
            people[person] = None
            self._taken.update(_PSEUDONYM.findall(name))
            if not _PSEUDONYM.fullmatch(name):
                self.directory.add(name, person)
        self._survey([thread.meta, thread.extra], "thread", thread.id or "")
        for post in thread.posts:
            self._taken.update(_PSEUDONYM.findall(post.text))
            person = writer_of(post) or post.id
            self._survey([post.meta, post.extra], "post", person)
            self._survey([s.extra for s in post.sentences or ()], "sentence", person)
        return thread

    def _survey(self, fields: list[dict[str, Any]], holder: str, person: str) -> None:
        for path, value in leaves(fields, (holder,)):
            self.fields.meet(path, value, person)
            if holder == "post" and isinstance(value, str) and len(value) <= 200:
                for line in re.split(r"[,\n] *(?=\D)(?![a-z])", value):
                    street = STREET.search(plain(line))
                    if street and (is_contact_key(path[-1]) or len(line) < 2 * len(street[0])):
                        self.directory.add_address(line.strip())

    def _shallow(self, value: Any, path: Path, depth: int) -> Any:
        """Without what is nested too deeply to be stored or searched."""
        if not isinstance(value, dict | list | tuple):
            return value
        if depth > _MAX_DEPTH:
            return self.drop(path[:2])
        if isinstance(value, dict):
            inner = {k: self._shallow(v, (*path, str(k)), depth + 1) for k, v in value.items()}
            return {key: item for key, item in inner.items() if item is not _DROPPED}
        items = (self._shallow(item, path, depth + 1) for item in value)
        return [item for item in items if item is not _DROPPED]


class _Rewriter:
    def __init__(self, run: Pseudonymizer, thread: Thread) -> None:
        self._run = run
        self._thread = thread
        names = [pair for pair in names_in(thread) if not _PSEUDONYM.fullmatch(pair[0])]
        self._people = dict(reversed(names))
        self._finder = Finder(run.directory, names, (post.text for post in thread.posts))

    def thread(self) -> Thread:
        thread = self._thread
        return replace(
            thread,
            id=thread.id and self._id(thread.id),
            posts=[self._post(post) for post in thread.posts],
            meta=self._fields(thread.meta, "thread"),
            extra=self._fields(thread.extra, "thread"),
        )

    def _post(self, post: Post) -> Post:
        code = [range(b.start, b.end) for b in find_blocks(post.text) if b.kind == "code"]
        # The bounds that an analysis would find, so that it may come before this or after.
        bounds = sorted({at for s in sentences_of(post) for at in (s.start, s.end)})
        text, moved = self._rewrite(post.text, bounds, code)
        author = self._run.pseudonym(str(post.author)) if is_somebody(post.author) else post.author

        def sentence(given: Sentence) -> Sentence:
            link = given.link and replace(given.link, post=self._id(given.link.post))
            moved_to = replace(given, start=moved[given.start], end=moved[given.end], link=link)
            return _sentence_with_fields(moved_to, self._fields)

        def fields(given: dict[str, Any]) -> dict[str, Any]:
            own = {key: self._run.pseudonym(writer_of(post)) for key, _ in own_names(given)}
            if isinstance(given.get("missing_parent"), str):
                own["missing_parent"] = self._id(given["missing_parent"])
            rest = self._fields({k: v for k, v in given.items() if k not in own}, "post")
            return rest | own

        return replace(
            post,
            id=self._id(post.id),
            parent=post.parent and self._id(post.parent),
            text=text,
            sentences=post.sentences and list(map(sentence, post.sentences)),
            author=author,
            meta=fields(post.meta),
            extra=fields(post.extra),
        )

    def _id(self, id: str) -> str:
        is_name = can_stand_bare(id) and self._run.directory.everyone.whole(id)
        return hashed_id(id) if is_name or "@" in id or "://" in id else id

    def _rewrite(
        self, text: str, bounds: list[int], code: list[range]
    ) -> tuple[str, dict[int, int]]:
        """The new text, and where each of the sorted offsets in `bounds` has moved to."""
        parts, ends, shifts = [], [0], [0]
        for mention in self._finder.find(text, code):
            # A name that a sentence ends in, as in "J. Smith", is replaced on both sides.
            inner = bounds[bisect_right(bounds, mention.start) : bisect_left(bounds, mention.end)]
            pseudonym = self._run.pseudonym(mention.person)
            for start, end in pairwise([mention.start, *inner, mention.end]):
                if not text[start:end].isspace():
                    parts += [text[ends[-1] : start], pseudonym]
                    shifts.append(shifts[-1] + len(pseudonym) - (end - start))
                    ends.append(end)
        moved = {at: at + shifts[bisect_right(ends, at) - 1] for at in bounds}
        return "".join(parts) + text[ends[-1] :], moved

    def _fields(self, fields: dict[str, Any], holder: str) -> dict[str, Any]:
        kept = self._value(fields, (holder,), "")
        return {} if kept is _DROPPED else kept

    def _value(self, value: Any, path: Path, key: str) -> Any:
        if isinstance(value, dict):
            inner = {
                self._key(k, path): self._value(v, (*path, str(k)), name_path(key, k))
                for k, v in value.items()
            }
            kept = {k: item for k, item in inner.items() if item is not _DROPPED}
            return _DROPPED if value and not kept else kept
        if isinstance(value, list):
            items = (self._value(item, path, key) for item in value)
            listed = [item for item in items if item is not _DROPPED]
            return _DROPPED if value and not listed else listed
        is_kept = self._run.is_kept(path)
        if is_blank(value):
            return value
        if not is_kept and is_name_key(key) and not is_contact_key(key):
            return self._name(str(value))
        if not is_kept and (is_contact_key(key) or not self._run.fields.is_plain(path, value)):
            return self._run.drop(path, self._finder)
        return self._rewrite(value, [], [])[0] if isinstance(value, str) else value

    def _key(self, key: Any, path: Path) -> Any:
        """A key may be a name, as in a tally of votes. A column's is not an ordinary word."""
        if not isinstance(key, str):
            return key
        directory = self._run.directory
        person = (directory.everyone if len(path) > 1 else directory.distinctive).whole(key)
        if person and can_stand_bare(key):
            return self._run.pseudonym(person)
        return self._rewrite(key, [], [])[0] if "@" in key else key

    def _name(self, name: str) -> str:
        return self._run.pseudonym(self._people.get(name, name)) if is_somebody(name) else name


def _with_fields(thread: Thread, change: Change) -> Thread:
    posts = [
        replace(
            post,
            meta=change(post.meta, "post"),
            extra=change(post.extra, "post"),
            sentences=post.sentences and [_sentence_with_fields(s, change) for s in post.sentences],
        )
        for post in thread.posts
    ]
    meta, extra = change(thread.meta, "thread"), change(thread.extra, "thread")
    return replace(thread, posts=posts, meta=meta, extra=extra)


def _sentence_with_fields(sentence: Sentence, change: Change) -> Sentence:
    link, relation = sentence.link, sentence.relation
    return replace(
        sentence,
        extra=change(sentence.extra, "sentence"),
        link=link and replace(link, extra=change(link.extra, "link")),
        relation=relation and replace(relation, extra=change(relation.extra, "relation")),
    )
