"""Splitting what has no natural end, such as a sheet or a channel, to fit a thread's limits."""

from __future__ import annotations

from ..thread import MAX_POST_CHARS, MAX_THREAD_CHARS, MAX_THREAD_POSTS


class Parts:
    """Names threads `NAME`, `NAME#2` and so on. Each is filled to a `share` of the limits."""

    def __init__(self, name: str, share: float = 1) -> None:
        self.count = 1
        self.name, self._share = name, share
        self._n_posts = self._n_chars = 0
        self._of: dict[str, str] = {}

    def next(self, text: str) -> str:
        """The thread for a post that answers none."""
        size = len(text) if len(text) <= MAX_POST_CHARS else 0  # else it will be refused
        self._n_posts, self._n_chars = self._n_posts + 1, self._n_chars + size
        if self._n_posts > 1 and (
            self._n_posts > self._share * MAX_THREAD_POSTS
            or self._n_chars > self._share * MAX_THREAD_CHARS
        ):
            self.count, self._n_posts, self._n_chars = self.count + 1, 1, size
        return self.name if self.count == 1 else f"{self.name}#{self.count}"

    def place(self, id: str, parent: str | None, text: str) -> str:
        """The thread for a post that has to stay with its parent, whichever comes first."""
        current = self.next(text)
        thread = self._of.get(id) or self._of.setdefault(parent or id, current)
        self._of[id] = thread
        self._of.setdefault(parent or id, thread)
        return thread
