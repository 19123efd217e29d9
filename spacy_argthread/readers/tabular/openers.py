"""Whether the one top-level row of a thread opens it, or is a comment like the rest."""

from __future__ import annotations

from collections import Counter

from ...thread import Thread
from ...thread.subject import opening_post
from ..drafts import Draft
from ..values import paragraphs
from . import links
from .columns import Columns
from .table import Item

_MANY_REPLIES = 8  # A comment with so many, and with no other comment beside it, is unlikely.


class Openers:
    """`note` every row before any thread is built: one thread may tell what the others are."""

    def __init__(self, columns: Columns, *, every_title: bool) -> None:
        self._title = columns.fields.get("title")
        self._every_title = every_title
        titles = columns.all[self._title].counts if self._title else {}
        self._is_title_shared = any(n > 1 and title[:3] != "Re:" for title, n in titles.items())
        self._is_tree = bool(columns.fields.keys() & {"parent", "path"})
        self._is_named = links.names_comments([*columns.texts, columns.fields.get("thread", "")])
        self._has_siblings = False
        self._threads: set[str | None] = set()
        self._opened: set[str | None] = set()
        self._titles: dict[str | None, str] = {}

    def note(self, item: Item, thread: str | None, parent: str | None) -> None:
        self._is_tree |= item.above is not None
        self._is_named |= item.is_comment
        if item.opens:
            self._opened.add(thread)
        elif parent is None or parent.lower() in links.NO_PARENT or parent == thread:
            self._has_siblings |= thread in self._threads
            self._threads.add(thread)

    def place_titles(self, drafts: list[Draft]) -> None:
        """A title starts the opening post. One that comments share is their thread's."""
        if not (column := self._title):
            return
        tops = [draft for draft in drafts if draft.parent is None]
        uses = Counter(str(draft.meta.get(column)) for draft in tops)
        thread = next((draft.thread for draft in tops), None)
        are_comments = (self._is_named or self._has_siblings) and thread not in self._opened
        if self._is_title_shared and are_comments and not self._every_title:
            if len(uses) == 1 and isinstance(title := tops[0].meta.get(column), str):
                self._titles[thread] = title
            return
        for draft in tops if self._every_title or len(tops) == 1 else ():
            title = draft.meta.get(column)
            if isinstance(title, str) and uses[title] == 1:
                del draft.meta[column]
                if not draft.text.startswith(title):
                    draft.text = paragraphs(title, draft.text)
                self._opened.add(thread)

    def mark(self, thread: Thread) -> None:
        if title := self._titles.get(thread.id):
            thread.meta.setdefault("title", title)
        if not self._is_tree or thread.id in self._opened:
            return
        top = opening_post(thread)
        if top and top.is_skipped:
            return
        is_busy = top and sum(post.parent == top.id for post in thread.posts) >= _MANY_REPLIES
        is_comment = self._has_siblings or (self._is_named and not is_busy)
        if is_comment or (top and links.takes_a_side(top.text)):
            thread.meta["has_opening_post"] = False
