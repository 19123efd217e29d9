"""What the steps of one `make_digest` share: the cache, and the ways to reach the user."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

from ..digest.themes.encoder import Cache
from ..errors import ThreadError, ThreadWarning
from ..readers.receipt import Receipt
from ..thread import Thread

Progress = Callable[[str, int, int], object]


@dataclass
class Run:
    cache: Cache
    progress: Progress
    on_note: Callable[[str], object]
    on_error: Callable[[ThreadError], object] | None
    receipt: Receipt | None = None
    messages: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        self.messages.append(message)
        self.on_note(message)

    def warn(self, message: str) -> None:
        self.messages.append(message)
        warnings.warn(message, ThreadWarning, stacklevel=2)

    def refuse(self, error: ThreadError, thread: Thread | None = None) -> None:
        """Of a whole thread, or else of one post's labels, which leaves the post in its place."""
        if self.on_error is None and thread:
            raise error
        if self.receipt and thread:
            self.receipt.take_back(thread, error)
        elif self.receipt:
            self.receipt.refuse(error, 0)
        if self.on_error:
            self.on_error(error)
        else:
            self.warn(str(error))
