"""Finds a sheet's posts in a rerun's thread, though the input's rows were sorted or added to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from ..errors import ArgthreadError, brief
from ..export.record import Record
from ..privacy.fields import ROW
from ..privacy.ids import PSEUDONYM, lasting_id, writer_key
from ..privacy.rewriting import STAND_IN
from ..thread import Post, Thread
from .matching import is_same_text

_ROW_NUMBER = re.compile(r"\d{1,7}")
_NAMESAKE = re.compile(r" \(\d+\)$")


@dataclass(frozen=True, eq=False)
class _Seen:
    """A post, and its sentences. Of a sheet's post, rows may have been deleted."""

    post: Post
    texts: list[str]
    writer: str | None

    def holds(self, other: _Seen) -> bool:
        return all(any(is_same_text(text, own) for own in self.texts) for text in other.texts)


# What tells apart the writers of one text, the surest first
_MARKS: tuple[Callable[[_Seen], object], ...] = (
    lambda seen: seen.post.extra.get(ROW),
    lambda seen: seen.writer,
    lambda seen: seen.post.meta,
)


class PostFinder:
    """An id that may be a row's number counts only while the rows stand where they stood."""

    def __init__(self, thread: Thread, records: Iterable[Record]) -> None:
        self._now = {lasting_id(post.id): _of_post(post) for post in thread.posts}
        by_post: dict[str, list[Record]] = defaultdict(list)
        for record in records:
            by_post[record.post].append(record)
        self._then = {id: _of_records(own) for id, own in by_post.items()}
        self._has_keys = any(own[0].writer for own in by_post.values())
        self._index_now, self._index_then = _Index(self._now.values()), _Index(self._then.values())

    def find(self, id: str) -> Post:
        then, at_id = self._then[id], self._now.get(lasting_id(id))
        may_move = _ROW_NUMBER.fullmatch(id) or (at_id and _ROW_NUMBER.fullmatch(at_id.post.id))
        found = self._follow(then, at_id) if may_move or ROW in then.post.extra else at_id
        if found is None:
            raise ArgthreadError(f"its post {brief(id)} is no longer in the thread")
        return found.post

    def _follow(self, then: _Seen, at_id: _Seen | None) -> _Seen | None:
        row = then.post.extra.get(ROW)
        if row and at_id and at_id.post.extra.get(ROW) == row:
            return at_id
        twins = [now for now in self._index_now.holding(then) if not self._is_other(then, now)]
        is_known = False
        for mark in _MARKS:
            if mark(then) and (same := [now for now in twins if mark(now) == mark(then)]):
                twins = same
                is_known |= self._is_own_mark(then, mark)
        is_in_place = at_id and not self._have_rows_moved and not self._is_other(then, at_id)
        if is_in_place and (at_id in twins or not twins):
            return at_id
        twins = [now for now in twins if len(now.texts) == len(then.texts)] or twins
        had_twins = any(
            other is not then and len(other.texts) == len(then.texts)
            for other in self._index_then.holding(then)
        )
        if len(twins) > 1 or (twins and had_twins and not is_known):
            raise ArgthreadError(
                "rows have moved, and nothing tells its comment from another with the same words"
            )
        return twins[0] if twins else None

    def _is_own_mark(self, then: _Seen, mark: Callable[[_Seen], object]) -> bool:
        others = (other for other in self._index_then.holding(then) if other is not then)
        return all(mark(other) != mark(then) for other in others)

    def _is_other(self, then: _Seen, now: _Seen) -> bool:
        """Is this known to be another person's post?"""
        if not (then.writer and now.writer and then.writer != now.writer and self._knows_writers):
            return False
        names = {_NAMESAKE.sub("", seen.post.author or "") for seen in (then, now)}
        return len(names) > 1 or bool(PSEUDONYM.fullmatch(names.pop()))

    @cached_property
    def _knows_writers(self) -> bool:
        """A sheet with no keys may come from a release that named a survey's writers otherwise."""
        writers = {now.writer for now in self._now.values()} - {None}
        return self._has_keys or any(then.writer in writers for then in self._then.values())

    @cached_property
    def _have_rows_moved(self) -> bool:
        def has_moved(then: _Seen) -> bool:
            at_id = self._now.get(lasting_id(then.post.id))
            if at_id and at_id.holds(then):
                return self._is_other(then, at_id)
            return bool(self._index_now.holding(then))

        return any(map(has_moved, self._then.values()))


class _Index:
    def __init__(self, posts: Iterable[_Seen]) -> None:
        self._all = list(posts)
        self._rewritten = [seen for seen in self._all if STAND_IN.search(" ".join(seen.texts))]
        self._by_text: dict[str, list[_Seen]] = defaultdict(list)
        for seen in self._all:
            for text in set(seen.texts):
                self._by_text[text].append(seen)

    def holding(self, wanted: _Seen) -> list[_Seen]:
        """The posts that have all its sentences, as they are or with stand-ins."""
        plain = [text for text in wanted.texts if not STAND_IN.search(text)]
        if not plain:
            return [seen for seen in self._all if seen.holds(wanted)]
        likely = dict.fromkeys([*self._by_text.get(max(plain, key=len), ()), *self._rewritten])
        return [seen for seen in likely if seen.holds(wanted)]


def _of_post(post: Post) -> _Seen:
    texts = [post.text[s.start : s.end] for s in post.sentences or ()] or [post.text]
    return _Seen(post, [" ".join(text.split()) for text in texts], writer_key(post))


def _of_records(records: list[Record]) -> _Seen:
    head, about = records[0], records[0].about_post or {}
    time, meta = about.get("time"), about.get("meta") or {}
    post = Post("", id=head.post, author=head.author, time=time, meta=meta, extra=about)
    writer = head.writer or (None if head.index else writer_key(post))
    return _Seen(post, [" ".join(record.text.split()) for record in records], writer)
