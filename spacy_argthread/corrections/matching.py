"""Finds a corrected post again, though ids were hashed or text was pseudonymized."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..errors import ArgthreadError, brief
from ..privacy.ids import lasting_id
from ..sheet.matching import is_same_text
from ..thread import Post, Thread
from .review import PostCorrection, fingerprint


class PostFinder:
    """By id and text, since ids may be mere row numbers; or else by a text that only one has."""

    def __init__(self, threads: Sequence[Thread]) -> None:
        self._threads = threads
        self._by_id: dict[str, list[tuple[int, Post]]] = defaultdict(list)
        self._by_text: dict[str, list[tuple[int, Post]]] = defaultdict(list)
        for number, thread in enumerate(threads):
            for post in thread.posts:
                self._by_id[lasting_id(post.id)].append((number, post))
                self._by_text[fingerprint(post.text)].append((number, post))

    def find(self, wanted: PostCorrection) -> tuple[int, Post]:
        """The number of its thread, and the post."""
        text, thread = wanted.text, lasting_id(wanted.thread)
        found = [
            (number, post)
            for number, post in self._by_id.get(lasting_id(wanted.post), ())
            if fingerprint(post.text) == wanted.fingerprint or is_same_text(text, post.text)
        ] or self._by_text.get(wanted.fingerprint, [])
        found = [own for own in found if lasting_id(self._threads[own[0]].id) == thread] or found
        found = [own for own in found if own[0] + 1 == wanted.thread_number] or found
        if len(found) != 1:
            problem = "fits several posts" if found else "is not in the input, or has changed"
            raise ArgthreadError(f"its comment {brief(text, 60)} {problem}")
        return found[0]
