"""The options that change threads after their analysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..thread import Thread


@dataclass
class Edits:
    def check(self) -> None:
        """Refuse now what would otherwise fail after the analysis."""

    def apply(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        return iter(threads)
