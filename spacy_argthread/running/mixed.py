"""A thread whose comments are in several languages, read in a part for each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from ..lang import DEFAULT, LANGUAGES
from ..lang.identification import other_language
from ..thread import Post, Thread, tree
from ..thread.subject import opening_post
from .routing import OTHER_LANGUAGES, Identified, language_of, language_status, with_language

MetaFor = Callable[[str | None], dict[str, Any]]  # the `meta` of a language's pipeline
Foreign = dict[str, tuple[str, str | None]]  # by post: its language, and `language_status`


def by_language(
    threads: Iterable[Thread],
    work: Callable[[list[Identified]], list[Thread]],
    meta_for: MetaFor,
    trusted: Callable[[Post, str], Post],
) -> list[Thread]:
    """The results of `work`, which gets threads of one language each.

    A reply cannot leave the posts above it. If the pipeline that `meta_for` describes does not
    read its language, it keeps what is `trusted`.
    """
    splits = list(map(_Split, threads))
    results = iter(work([part for split in splits for part in split.parts]))
    return [
        split.joined(list(islice(results, len(split.parts))), meta_for, trusted) for split in splits
    ]


def recounted(thread: Thread, meta_for: MetaFor) -> Thread:
    """For a thread that was analysed in pieces, and has the counts of one."""
    return replace(thread, model=_with_counts(thread.model, _Split(thread).foreign(meta_for)))


def _with_counts(model: dict[str, Any] | None, foreign: Foreign) -> dict[str, Any]:
    counts = [
        {"detected": code, "status": status, "posts": n}
        for (code, status), n in Counter(foreign.values()).most_common()
    ]
    rest = {key: value for key, value in (model or {}).items() if key != OTHER_LANGUAGES}
    return rest | {OTHER_LANGUAGES: counts} if counts else rest


class _Split:
    """The first part is the one in the thread's own language."""

    def __init__(self, thread: Thread) -> None:
        self.thread, self.usual = thread, language_of(thread)
        self.others = {
            post.id: code
            for post in thread.posts
            if not post.is_skipped and (code := other_language(post.text, self.usual or DEFAULT))
        }
        self.parts = self._parts() if self.others else []
        if not self.parts:
            self.parts = [with_language(thread, self.usual)]

    def joined(
        self,
        results: list[Thread],
        meta_for: MetaFor,
        trusted: Callable[[Post, str], Post],
    ) -> Thread:
        if not self.others:
            return results[0]
        posts: dict[str, Post] = {}
        foreign = self.foreign(meta_for)
        for post in (post for result in results for post in result.posts):
            status = foreign[post.id][1] if post.id in foreign else None
            posts.setdefault(post.id, trusted(post, status) if status else post)
        model = _with_counts(results[0].model, foreign)
        if "share_error" in model:
            model["share_error"] = max((r.model or {}).get("share_error", 0) for r in results)
        in_order = [posts[post.id] for post in self.thread.posts]
        return replace(results[0], posts=in_order, meta=self.thread.meta, model=model)

    def foreign(self, meta_for: MetaFor) -> Foreign:
        return {
            post.id: (code, language_status(code, meta_for(part.language)))
            for part in (self.parts if self.others else ())
            for post in part.posts
            if (code := self.others.get(post.id, part.language)) and code != self.usual
            if not post.is_skipped
        }

    def _parts(self) -> list[Identified]:
        """Each independent comment goes, with its replies, to the part of its language."""
        thread, opener = self.thread, opening_post(self.thread)
        absent = {str(post.extra.get("missing_parent")) for post in thread.posts if not post.parent}
        if (opener and not opener.is_skipped) or len(absent) > 1:
            return []
        languages: dict[str, str | None] = {}
        for position, _ in tree.walk(thread.parents()):
            post = thread.posts[position]
            if post.parent in languages:
                languages[post.id] = languages[post.parent]
            elif post is not opener:
                code = self.others.get(post.id)
                is_missing = code in LANGUAGES and LANGUAGES[code].missing()
                languages[post.id] = self.usual if is_missing else code or self.usual
        posts: dict[str | None, list[Post]] = defaultdict(list, {self.usual: []})
        for post in thread.posts:
            if post is not opener:
                posts[languages[post.id]].append(post)
        # Or a part's only comment would pass for its opening post.
        meta = thread.meta if opener else thread.meta | {"has_opening_post": False}
        return [
            with_language(thread, code, posts=[opener, *own] if opener else own, meta=meta)
            for code, own in posts.items()
            if own or code == self.usual
        ]
