"""A post as a reader finds it, and how a thread's drafts become a Thread."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import ThreadError
from ..thread import MAX_POST_CHARS, MAX_THREAD_CHARS, MAX_THREAD_POSTS, Post, Thread
from ..thread.codec import decode_sentence
from ..thread.validate import check_post_count
from .authors import Authors
from .exclusion import without_posts
from .run import Run


@dataclass
class Draft:
    """One post or, with `is_post` off, just facts about its thread.

    A draft with no `thread` joins its parent's. `root` is the id of the opening post, whether or
    not the file has it. `declared` is how many posts the platform says that the thread has,
    `n_replies` how many answer this one, and `stubs` are the ids of posts that it left out.
    `account` tells namesakes apart. What `is_private`, a post or a whole thread, is only counted.
    """

    place: str
    thread: str | None
    id: str = ""
    text: Any = ""
    parent: str | None = None
    author: Any = None
    time: Any = None
    meta: dict[str, Any] = field(default_factory=dict)
    sentences: list[Any] | None = None
    root: str | None = None
    thread_meta: dict[str, Any] = field(default_factory=dict)
    declared: int | None = None
    stubs: list[str] = field(default_factory=list)
    n_replies: int | None = None
    account: str | None = None
    is_private: bool = False
    is_post: bool = True
    problem: str | None = None  # why the post is refused


class Gathering:
    """The drafts of one thread. Past the limits on a thread they are only counted.

    With `trust_ids`, drafts with one id are copies of one post, saved at different times. Without,
    they have to be the same in every field, or the thread is refused.
    """

    def __init__(self, name: str, trust_ids: bool, authors: Authors) -> None:
        self.name = name
        self.meta: dict[str, Any] = {}
        self._trust_ids, self._authors = trust_ids, authors
        self._is_private = False
        self._drafts: list[Draft] = []
        self._positions: dict[str, int] = {}
        self._stubs: set[str] = set()
        self._root: str | None = None
        self._place = ""
        self._n_declared = self._n_posts = self._n_chars = self._n_copies = 0

    def add(self, draft: Draft) -> None:
        self._place = self._place or draft.place
        self._root = self._root or draft.root
        self._n_declared = max(self._n_declared, draft.declared or 0)
        self._stubs.update(draft.stubs)
        self.meta |= {} if draft.is_private else draft.thread_meta
        self._is_private |= draft.is_private and not draft.is_post
        if draft.is_private:
            draft.text = ""
        elif problem := length_problem(draft.text):
            draft.text, draft.problem = "", problem
        if not draft.is_post or self._merge(draft):
            return
        self._n_posts += 1
        self._n_chars += len(draft.text) if isinstance(draft.text, str) else 0
        if self._n_posts <= MAX_THREAD_POSTS and self._n_chars <= MAX_THREAD_CHARS:
            self._positions[draft.id] = len(self._drafts)
            self._drafts.append(draft)

    def _merge(self, draft: Draft) -> bool:
        if not draft.id or (position := self._positions.get(draft.id)) is None:
            return False
        earlier = self._drafts[position]
        if self._trust_ids and (earlier.meta.get("placeholder") or draft.meta.get("placeholder")):
            self._drafts[position] = earlier if draft.meta.get("placeholder") else draft
            return True
        if not self._trust_ids and replace(earlier, place=draft.place) != draft:
            return False
        if not earlier.is_private and (
            earlier.meta.get("deleted") or not draft.meta.get("deleted")
        ):
            self._drafts[position] = draft
        self._n_copies += 1
        return True

    def build(
        self,
        run: Run,
        arrange: Callable[[list[Draft]], None] | None = None,
        *,
        invent_parents: bool,
    ) -> Iterator[Thread]:
        """Yield the thread, unless it is refused. `arrange` may reorder and link the drafts."""
        real = {d.id for d in self._drafts if not d.meta.get("placeholder")}
        n_real = self._n_posts - sum(bool(d.meta.get("placeholder")) for d in self._drafts)
        if self._is_private:
            run.receipt.private += n_real
            return
        private = {draft.id for draft in self._drafts if draft.is_private}
        run.receipt.private += len(private)
        run.receipt.duplicates += self._n_copies
        run.receipt.declared_missing += max(
            self._n_declared - n_real, len(self._stubs - real), self._n_missing_replies()
        )
        if not self._n_posts:
            return
        with run.guard(self._place, n_real):
            problems: list[ThreadError] = []
            try:
                thread = self._thread(arrange, invent_parents, problems)
            except ThreadError as error:
                error.thread = self.name
                raise
            thread = without_posts(thread, private, "private")
            if thread.posts:
                yield from run.without(thread, problems)

    def _n_missing_replies(self) -> int:
        """A platform's public counts leave out private replies."""
        public = [draft for draft in self._drafts if not draft.is_private]
        found = Counter(draft.parent for draft in public if not draft.meta.get("placeholder"))
        return sum(max(0, (draft.n_replies or 0) - found[draft.id]) for draft in public)

    def _thread(
        self,
        arrange: Callable[[list[Draft]], None] | None,
        invent_parents: bool,
        problems: list[ThreadError],
    ) -> Thread:
        check_post_count(self._n_posts)
        if self._n_chars > MAX_THREAD_CHARS:
            raise ThreadError(
                f"has {self._n_chars:,} characters; the limit is {MAX_THREAD_CHARS:,} a thread"
            )
        drafts = sorted(self._drafts, key=lambda draft: draft.id != self._root)
        if arrange:
            arrange(drafts)
        for draft in drafts:
            if not draft.is_private:
                draft.author = self._authors.name(draft.author, draft.account)
        posts = [_post(draft, problems) for draft in drafts]
        if invent_parents:
            posts = _with_placeholders(posts, self._root)
        return Thread(posts, id=self.name, meta=self.meta, source=self._place)


def length_problem(text: Any) -> str | None:
    if isinstance(text, str) and len(text) > MAX_POST_CHARS:
        return f"has {len(text):,} characters; the limit is {MAX_POST_CHARS:,} a post"
    return None


def _post(draft: Draft, problems: list[ThreadError]) -> Post:
    """A post that cannot be built joins `problems`, and an empty one holds its place."""
    try:
        if draft.problem:
            raise ThreadError(draft.problem)
        return Post(
            draft.text,
            id=draft.id,
            parent=draft.parent,
            author=draft.author,
            time=draft.time,
            meta=draft.meta,
            sentences=draft.sentences and [decode_sentence(s) for s in draft.sentences],
        )
    except ThreadError as error:
        error.source, error.post = draft.place, draft.id or None
        if not draft.id:
            raise
        problems.append(error)
        return Post("", id=draft.id, parent=draft.parent)


def _with_placeholders(posts: list[Post], root: str | None) -> list[Post]:
    """Stand in for each absent parent. An absent reply is hung from the opening post."""
    present = {post.id for post in posts}
    result = []
    if root and root not in present and any(post.parent == root for post in posts):
        present.add(root)
        result.append(Post("", id=root, meta={"placeholder": True}))
    for post in posts:
        if post.parent and post.parent not in present:
            present.add(post.parent)
            above = root if root in present and post.id != root else None
            meta = {"placeholder": True} | ({"parent_inferred": True} if above else {})
            result.append(Post("", id=post.parent, parent=above, meta=meta))
        result.append(post)
    return result
