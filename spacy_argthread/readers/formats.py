"""The formats by name. A reader's module is imported only when a file needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module

from ..thread import Thread


@dataclass(frozen=True)
class Format:
    """A reader takes a source and the run, or all its sources if the format `joins` files."""

    module: str
    function: str = "read"
    joins: bool = False

    def reader(self) -> Callable[..., Iterator[Thread]]:
        return getattr(import_module(f"{__package__}.{self.module}"), self.function)


FORMATS = {
    "threads": Format("native", "read_threads"),
    "posts": Format("native", "read_posts"),
    "text": Format("native", "read_text"),
    "empty": Format("native", "read_nothing"),
}
NAMES = ("threads", "text")
