"""Finds an edit's comment, though rows were added or sorted, or names replaced.

An edit that is named as not applied is better than one that lands on another person's comment.
"""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ..errors import ArgthreadError, brief
from ..privacy.ids import lasting_id, writer_key
from ..sheet.matching import is_same_text
from ..thread import Post, Thread, tree
from .schema import Comment

_STAND_IN = re.compile(r"person_\d+|R-[0-9a-f]{8}")
_NAMESAKE = re.compile(r" \(\d+\)$")


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


class Locator:
    """Posts are numbered in reading order, as in a digest. `places` gives each one's thread."""

    def __init__(self, threads: Sequence[Thread]) -> None:
        self.threads = threads
        self.places = [
            (number, thread.posts[position])
            for number, thread in enumerate(threads)
            for position, _ in tree.walk(thread.parents())
        ]
        self._questions = {thread.question for thread in threads}
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._twins: list[int] = []
        for number, (_, post) in enumerate(self.places):
            twins = self._by_text[fingerprint(post.text)]
            self._twins.append(len(twins))
            twins.append(number)
            for id in filter(None, (lasting_id(post.id), _row(post))):
                self._by_id[id].append(number)

    def describe(self, number: int) -> Comment:
        thread, post = self._thread(number), self._post(number)
        has_twins = len(self._by_text[fingerprint(post.text)]) > 1
        return Comment(
            text=post.text,
            post=post.id,
            thread=thread.id,
            question=thread.question,
            author=post.author,
            row=_row(post),
            writer=writer_key(post),
            twin=self._twins[number] if has_twins else None,
        )

    def have_rows_stayed(self, comments: Iterable[Comment]) -> bool | None:
        """Whether those with a text of their own kept their ids. None if there are none."""
        found = ((own, self._by_text.get(_fingerprint(own), ())) for own in comments)
        stayed = [
            self._has_id(same[0], own) for own, same in found if len(same) == 1 and own.twin is None
        ]
        return all(stayed) if stayed else None

    def find(self, wanted: Comment, *, rows_stayed: bool | None = None) -> int:
        """A row number tells apart two writers of one text only if `rows_stayed`."""
        in_row, near = (
            self._asked([n for n in self._by_id.get(id, ()) if self._has_text(n, wanted)], wanted)
            for id in (wanted.row or "", lasting_id(wanted.post))
        )
        if in_row:
            return next((n for n in in_row if self._twins[n] == wanted.twin), in_row[0])
        near = _preferring(near, lambda n: _is_same_id(self._thread(n).id, wanted.thread))
        if len(near) == 1 and not _row(self._post(near[0])) and not self._is_other(near[0], wanted):
            return near[0]
        alike = self._asked(self._by_text.get(_fingerprint(wanted), []), wanted) or near
        found = [n for n in alike if not self._is_other(n, wanted)]
        found = _preferring(found, lambda n: _is_same_id(self._thread(n).id, wanted.thread))
        found = _preferring(found, lambda n: self._is_writer(n, wanted))
        is_known = bool(found) and self._is_writer(found[0], wanted)
        if len(found) == 1 and (is_known or wanted.twin is None):
            return found[0]
        at_id = [n for n in found if self._has_id(n, wanted)]
        if rows_stayed is None:
            rows_stayed = len({writer_key(self._post(n)) for n in found}) == 1 < len(found)
        if len(at_id) == 1 and (rows_stayed or is_known):
            return at_id[0]
        problem = "is not in the input, or has changed"
        if found:
            problem = "cannot be told from another person's with the same words"
        raise ArgthreadError(f"its comment {brief(wanted.text, 60)} {problem}")

    def _post(self, number: int) -> Post:
        return self.places[number][1]

    def _thread(self, number: int) -> Thread:
        return self.threads[self.places[number][0]]

    def _asked(self, numbers: list[int], wanted: Comment) -> list[int]:
        if wanted.question is None or wanted.question not in self._questions:
            return numbers
        return [n for n in numbers if self._thread(n).question == wanted.question]

    def _has_id(self, number: int, wanted: Comment) -> bool:
        return _is_same_id(self._post(number).id, wanted.post)

    def _has_text(self, number: int, wanted: Comment) -> bool:
        text = self._post(number).text
        return fingerprint(text) == _fingerprint(wanted) or is_same_text(wanted.text, text)

    def _is_writer(self, number: int, wanted: Comment) -> bool:
        post = self._post(number)
        has_key = wanted.writer is not None and wanted.writer == writer_key(post)
        return has_key or (_is_name(wanted.author) and wanted.author == post.author)

    def _is_other(self, number: int, wanted: Comment) -> bool:
        """Another key alone proves little: a spreadsheet rewrites the times that go into it."""
        authors = (wanted.author, self._post(number).author)
        names = {_NAMESAKE.sub("", author or "") for author in filter(_is_name, authors)}
        return len(names) > 1 and not self._is_writer(number, wanted)


def _row(post: Post) -> str | None:
    row = post.extra.get("row")
    return row if isinstance(row, str) else None


def _fingerprint(comment: Comment) -> str:
    return comment.fingerprint or fingerprint(comment.text)


def _is_same_id(id: str | None, other: str | None) -> bool:
    return lasting_id(id) == lasting_id(other)


def _is_name(author: str | None) -> bool:
    return author is not None and not _STAND_IN.fullmatch(author)


def _preferring(numbers: list[int], is_better: Callable[[int], bool]) -> list[int]:
    return list(filter(is_better, numbers)) or numbers
