"""Taking contact details out of threads: their texts, authors, ids and fields."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from ..errors import brief
from ..io.spool import spooled
from ..lang import sentences_of
from ..thread import Post, Sentence, Thread
from .contacts import ADDRESS, EMAIL, NUMBER, Mention, find_contacts, without_overlaps
from .fields import COLUMN_KINDS, TICKS, Fields, column_kinds, other_extra, ticks_of
from .ids import PSEUDONYM, Pseudonym, hashed_id, writer_key
from .nesting import DROPPED, Path, leaves, map_leaves, without_deep_fields
from .people import writer_of
from .rewriting import STAND_IN, rewrite

_MAX_LISTED = 30


class Redactor:
    """One run. Its result is the same before an analysis as after, and a second run keeps it.

    `keep` names fields that stay whatever they hold.
    """

    def __init__(self, keep: Iterable[str] = ()) -> None:
        self.fields = Fields()
        self.left_out: list[str] = []
        self.n_replaced = 0
        self._keep = {name.strip().casefold().removeprefix("meta."): name for name in keep}
        self._unmatched = set(self._keep)
        self._texts: Counter[int] = Counter()
        self._pseudonyms: dict[str, str] = {}
        self._taken: set[str] = set()
        self._free = (name for n in count(1) if (name := f"person_{n}") not in self._taken)

    def apply(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """Copies of the threads. All are read first, as a field is judged by all its values."""
        with spooled(self._meet(without_deep_fields(t, self.leave_out)) for t in threads) as met:
            yield from map(self._rewritten, met)

    def clean(self, text: str) -> str:
        return rewrite(text, find_contacts(text))[0]

    def summary(self) -> str:
        replaced = f"contact details were taken out of {self.n_replaced:,} texts, authors or ids."
        return " ".join(filter(None, [replaced * bool(self.n_replaced), self._left_out_note()]))

    def unmatched(self) -> list[str]:
        """The names to keep that no field has."""
        return [name for key, name in self._keep.items() if key in self._unmatched]

    def pseudonym(self, person: str) -> str:
        if STAND_IN.fullmatch(person):
            return person
        if person not in self._pseudonyms:
            self._pseudonyms[person] = next(self._free)
        return self._pseudonyms[person]

    def pseudonym_of(self, post: Post) -> str:
        """A key could confirm a guess at the name, so only a post that needs one has one."""
        name = Pseudonym(self.pseudonym(str(post.author)))
        name.key = writer_key(post) if self.is_repeated(post) else None
        return name

    def is_repeated(self, post: Post) -> bool:
        return self._texts[hash(post.text)] > 1

    def leave_out(self, name: str) -> None:
        if name not in self.left_out:
            self.left_out.append(name)

    def is_kept(self, path: Path) -> bool:
        if not self._keep:
            return False
        names = {name.strip().casefold() for name in (*path[1:], ".".join(path[1:]))}
        self._unmatched -= names
        return not names.isdisjoint(self._keep)

    def _left_out_note(self) -> str:
        names = [brief(name, 50) for name in self.left_out]
        more = f" and {len(names) - _MAX_LISTED:,} more" * (len(names) > _MAX_LISTED)
        listed = ", ".join(names[:_MAX_LISTED]) + more
        return f"Columns left out: {listed} (--keep-meta NAME keeps one)." * bool(names)

    def _meet(self, thread: Thread) -> Thread:
        self.fields.meet_thread(thread)
        for post in thread.posts:
            self._texts[hash(post.text)] += 1
            self._taken.update(PSEUDONYM.findall(f"{post.author} {post.text}"))
            person = writer_of(post) or post.id
            self.fields.meet([post.meta, post.extra], "post", person)
            self.fields.meet([s.extra for s in post.sentences or ()], "sentence", person)
        return thread

    def _rewritten(self, thread: Thread) -> Thread:
        return ThreadRedactor(self, thread).rewritten()


class ThreadRedactor:
    def __init__(self, run: Redactor, thread: Thread) -> None:
        self.run, self.thread = run, thread
        self.subject = f"{thread.question}\n{thread.proposal}\n{thread.meta.get('title')}"

    def rewritten(self) -> Thread:
        thread = self.thread
        return replace(
            thread,
            id=thread.id and self.thread_id(thread.id),
            question=thread.question and self.text(thread.question),
            proposal=thread.proposal and self.text(thread.proposal),
            posts=[self._post(post) for post in thread.posts],
            meta=self.fields(thread.meta, "thread"),
            extra=self._extra(),
        )

    def mentions(self, text: str, contacts: list[Mention]) -> list[Mention]:
        """What to replace in a text that has these contact details."""
        return contacts

    def text(self, text: str) -> str:
        return rewrite(text, self.mentions(text, find_contacts(text, self.subject)))[0]

    def author(self, post: Post) -> str | None:
        if not (post.author and find_contacts(post.author, is_field=True)):
            return post.author
        self.run.n_replaced += 1
        return self.run.pseudonym_of(post)

    def post_id(self, id: str) -> str:
        """Platforms' numbers look like phone numbers, and their codes hold what could be any."""
        if re.fullmatch(r"(?:00|[1-9])\d*(?:[._-]\d+)?", id):
            return id
        found = find_contacts(id, is_field=True)
        is_contact = any(m.label == EMAIL or 3 * (m.end - m.start) > len(id) for m in found)
        return hashed_id(id) if is_contact else id

    def thread_id(self, id: str) -> str:
        return self.post_id(id)

    def fields(self, fields: dict[str, Any], holder: str) -> dict[str, Any]:
        kept = map_leaves(fields, (holder,), self.leaf, self.key)
        return {} if kept is DROPPED else kept

    def post_fields(self, fields: dict[str, Any], post: Post) -> dict[str, Any]:
        if not isinstance(parent := fields.get("missing_parent"), str):
            return self.fields(fields, "post")
        rest = {key: value for key, value in fields.items() if key != "missing_parent"}
        return self.fields(rest, "post") | {"missing_parent": self.post_id(parent)}

    def key(self, key: str, path: Path) -> str:
        """A key may be an address, as in a tally of votes."""
        if "@" not in key:
            return key
        cleaned = self.text(key)
        return self.run.pseudonym(key) if cleaned == EMAIL else cleaned

    def leaf(self, value: Any, path: Path) -> Any:
        if self.run.is_kept(path):
            return value
        if self.run.fields.holds_contacts(path):
            return self.drop(path)
        if not isinstance(value, str):
            return value
        if path[-1] == "title":
            return self.text(value)
        return rewrite(value, self.run.fields.contacts_in(value))[0]

    def drop(self, path: Path) -> Any:
        name = ".".join(self.key(key, path[:depth]) for depth, key in enumerate(path[1:3], 1))
        self.run.leave_out(name)
        return DROPPED

    def tick(self, tick: dict[str, Any], number: int) -> dict[str, Any]:
        return tick | {"meta": self.fields(tick["meta"], "post")}

    def _extra(self) -> dict[str, Any]:
        extra, left_out = self.fields(other_extra(self.thread), "thread"), self.run.left_out
        if kinds := {k: v for k, v in column_kinds(self.thread).items() if k not in left_out}:
            extra[COLUMN_KINDS] = {self.key(key, ("post",)): kind for key, kind in kinds.items()}
        if ticks := ticks_of(self.thread):
            extra[TICKS] = [self.tick(tick, number) for number, tick in enumerate(ticks, 1)]
        return extra

    def _post(self, post: Post) -> Post:
        contacts = without_overlaps([*find_contacts(post.text, self.subject), *self._echoes(post)])
        text = post.text
        moved: dict[int, int] = {}
        if mentions := self.mentions(post.text, contacts):
            # The bounds that an analysis would find, so that it may come before this or after.
            bounds = sorted({at for s in sentences_of(post) for at in (s.start, s.end)})
            text, moved = rewrite(post.text, mentions, bounds)
            self.run.n_replaced += 1
        return replace(
            post,
            id=self.post_id(post.id),
            parent=post.parent and self.post_id(post.parent),
            text=text,
            sentences=post.sentences and [self._sentence(s, moved) for s in post.sentences],
            author=self.author(post),
            meta=self.post_fields(post.meta, post),
            extra=self.post_fields(post.extra, post),
        )

    def _echoes(self, post: Post) -> Iterator[Mention]:
        """Where the text repeats its own row's contact details, in whatever form they have."""
        for path, value in leaves(post.meta, ("post",)):
            if self.run.fields.holds_contacts(path) and not self.run.is_kept(path):
                for line in map(str.strip, re.split("[,\n]", str(value)[:200])):
                    if len(line) >= 5 and re.search(r"\d", line) and line not in self.subject:
                        label = ADDRESS if re.search(r"[^\W\d]", line) else NUMBER
                        yield from (Mention(*span, label) for span in _spans(line, post.text))

    def _sentence(self, sentence: Sentence, moved: dict[int, int]) -> Sentence:
        link, relation = sentence.link, sentence.relation
        if link and (link.extra or self.post_id(link.post) != link.post):
            link = replace(
                link, post=self.post_id(link.post), extra=self.fields(link.extra, "link")
            )
        if relation and relation.extra:
            relation = replace(relation, extra=self.fields(relation.extra, "relation"))
        return replace(
            sentence,
            start=moved.get(sentence.start, sentence.start),
            end=moved.get(sentence.end, sentence.end),
            link=link,
            relation=relation,
            extra=self.fields(sentence.extra, "sentence"),
        )


def _spans(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    """Whole words only, in any case."""
    if phrase.lower() in text.lower():
        pattern = rf"(?i)(?<![a-z\d]){re.escape(phrase)}(?![a-z\d])"
        yield from (match.span() for match in re.finditer(pattern, text))
