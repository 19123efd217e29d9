"""Finds a corrected post or sentence again, though ids were veiled or text was pseudonymized."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from ..errors import ArgthreadError, brief
from ..privacy.ids import veiled
from ..privacy.pseudonyms import could_stand_for
from ..thread import Post, Thread
from .review import PostCorrection, fingerprint

_VEILED = re.compile("id_[0-9a-f]{12}")


def lasting_id(id: str | None) -> str:
    """The same with and without --pseudonymize."""
    return id if id and _VEILED.fullmatch(id) else veiled(id or "")


def find_sentence(post: Post, index: int | None, text: str) -> int:
    texts = [post.text[s.start : s.end] for s in post.sentences or ()]
    for is_same in _LIKENESSES:
        found = [i for i, other in enumerate(texts) if is_same(text, other)]
        if index in found:
            return index
        if len(found) == 1:
            return found[0]
        if found:
            raise ArgthreadError(f"post {brief(post.id)} has changed, and has its text twice")
    raise ArgthreadError(f"{brief(text, 60)} is no longer a sentence of post {brief(post.id)}")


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
            if fingerprint(post.text) == wanted.fingerprint
            or any(is_same(text, post.text) for is_same in _LIKENESSES)
        ] or self._by_text.get(wanted.fingerprint, [])
        found = [own for own in found if lasting_id(self._threads[own[0]].id) == thread] or found
        found = [own for own in found if own[0] + 1 == wanted.thread_number] or found
        if len(found) != 1:
            problem = "fits several posts" if found else "is not in the input, or has changed"
            raise ArgthreadError(f"its comment {brief(text, 60)} {problem}")
        return found[0]


def _is_respaced(text: str, other: str) -> bool:
    return text.split() == other.split()


def _is_renamed(text: str, other: str) -> bool:
    """The corrections may have been made with pseudonyms, or the input may have them."""
    return could_stand_for(text, other) or could_stand_for(other, text)


_LIKENESSES = (str.__eq__, _is_respaced, _is_renamed)
