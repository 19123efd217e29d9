"""Replacing people with `person_1`, `person_2`, ... and dropping what else could identify them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

from ..lang.blocks import find_blocks
from ..thread import Post, Thread
from .contacts import EMAIL, PHONE, Mention, find_contacts
from .fields import ROW, is_blank
from .ids import PSEUDONYM, hashed_id, lasting_id
from .mentions import Directory, Finder, can_stand_bare
from .nesting import Path
from .people import is_somebody, name_path, names_in, own_names, writer_of
from .personal_keys import is_contact_key, is_name_key
from .redaction import Redactor, ThreadRedactor
from .rewriting import rewrite
from .spelling import plain

_ROWS_A_POST = 10  # a survey may have many rows with no comment


def pseudonymize(threads: Iterable[Thread], keep: Iterable[str] = ()) -> Iterator[Thread]:
    """Copies of the threads. `keep` names fields of `meta` that stay whatever they hold."""
    return Pseudonymizer(keep).apply(threads)


class Pseudonymizer(Redactor):
    def __init__(self, keep: Iterable[str] = ()) -> None:
        super().__init__(keep)
        self.directory = Directory()
        self._unnumbered: dict[str, None] = {}
        self._id_range: tuple[int, ...] = ()
        self._n_posts = 0

    def summary(self) -> str:
        parts = (
            "authors' names, @mentions, ids and contact details were replaced.",
            self._left_out_note(),
            "Names of people who are not authors remain in the text: read it before you publish.",
        )
        return " ".join(filter(None, parts))

    def is_row_number(self, id: str) -> bool:
        """Only the run as a whole shows whether its numbers count rows or name responses."""
        if not (_is_small_number(id) and self._id_range):
            return False
        lowest, highest = self._id_range
        return lowest <= _ROWS_A_POST and highest <= _ROWS_A_POST * self._n_posts

    def _meet(self, thread: Thread) -> Thread:
        for name, person in names_in(thread):
            self._unnumbered[person] = None
            self._taken.update(PSEUDONYM.findall(name))
            if not PSEUDONYM.fullmatch(name):
                self.directory.add(name, person)
        self._n_posts += len(thread.posts)
        numbers = [*self._id_range, *(int(p.id) for p in thread.posts if _is_small_number(p.id))]
        self._id_range = (min(numbers), max(numbers)) if numbers else ()
        return super()._meet(thread)

    def _rewritten(self, thread: Thread) -> Thread:
        for person in self._unnumbered:  # authors get the first numbers
            self.pseudonym(person)
        self._unnumbered.clear()
        return _ThreadPseudonymizer(self, thread).rewritten()


class _ThreadPseudonymizer(ThreadRedactor):
    run: Pseudonymizer

    def __init__(self, run: Pseudonymizer, thread: Thread) -> None:
        super().__init__(run, thread)
        names = [pair for pair in names_in(thread) if not PSEUDONYM.fullmatch(pair[0])]
        self._people = dict(reversed(names))
        self._finder = Finder(run.directory, names, (post.text for post in thread.posts))

    def mentions(self, text: str, contacts: list[Mention]) -> list[Mention]:
        code = [range(b.start, b.end) for b in find_blocks(text) if b.kind == "code"]
        known = [
            m._replace(label=plain(text[m.start : m.end]).casefold()) if m.label == EMAIL else m
            for m in contacts
        ]
        found = self._finder.find(text, known, code)
        return [mention._replace(label=self.run.pseudonym(mention.label)) for mention in found]

    def author(self, post: Post) -> str | None:
        return self.run.pseudonym_of(post) if is_somebody(post.author) else post.author

    def post_id(self, id: str) -> str:
        return id if self.run.is_row_number(id) else lasting_id(id)

    def thread_id(self, id: str) -> str:
        """Most are a file's name or a question, which say nothing of a person."""
        if any(post.id == id for post in self.thread.posts):
            return self.post_id(id)
        is_name = can_stand_bare(id) and self.run.directory.everyone.whole(id)
        return hashed_id(id) if is_name or "@" in id or "://" in id else super().post_id(id)

    def post_fields(self, fields: dict[str, Any], post: Post) -> dict[str, Any]:
        own = {key: self.run.pseudonym(writer_of(post)) for key, _ in own_names(fields)}
        rest = {key: value for key, value in fields.items() if key not in own}
        if fields is post.extra and not self.run.is_repeated(post):
            rest.pop(ROW, None)  # a hash of the row could confirm a guess at the name in it
        return super().post_fields(rest, post) | own

    def tick(self, tick: dict[str, Any], number: int) -> dict[str, Any]:
        return {ROW: str(number), "meta": self.fields(tick["meta"], "post")}

    def key(self, key: str, path: Path) -> str:
        """A key may be a name, as in a tally of votes. A column's is not an ordinary word."""
        directory = self.run.directory
        person = (directory.everyone if len(path) > 1 else directory.distinctive).whole(key)
        if person and can_stand_bare(key):
            return self.run.pseudonym(person)
        return super().key(key, path)

    def leaf(self, value: Any, path: Path) -> Any:
        is_kept, key = self.run.is_kept(path), reduce(name_path, path[1:], "")
        if is_blank(value):
            return value
        if is_kept and isinstance(value, str):
            contacts = [m for m in find_contacts(value) if m.label in (EMAIL, PHONE)]
            return rewrite(value, self.mentions(value, contacts))[0]
        if is_kept:
            return value
        is_plain = self.run.fields.is_plain(path, value)
        if is_name_key(key) and not is_contact_key(key):
            name = str(value)
            return self.run.pseudonym(self._people.get(name, name)) if is_somebody(name) else name
        if not is_plain or (len(path) > 2 and is_contact_key(key)):
            return self.drop(path)
        return self.text(value) if isinstance(value, str) else value


def _is_small_number(id: str) -> bool:
    return id.isascii() and id.isdigit() and len(id) < 8
