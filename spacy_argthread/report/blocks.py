"""A document as headings, paragraphs, lists and charts, which Markdown and DOCX are made from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

_BAR_WIDTH = 20


class Run(NamedTuple):
    """Text that is only ever shown. It may link to a heading's `anchor`, or to a web address."""

    text: str
    bold: bool = False
    anchor: str | None = None
    url: str | None = None


@dataclass(slots=True)
class Block:
    """`level` starts at 1 for headings and for the items of a list."""

    kind: Literal["heading", "text", "note", "warning", "item", "quote"]
    runs: list[Run]
    level: int = 1
    anchor: str | None = None


@dataclass(slots=True)
class Chart:
    """A row has a name, then its people, then those for, against and neither if sides are known."""

    header: list[str]
    rows: list[tuple[str, list[int]]]

    def bar(self, counts: list[int]) -> list[int]:
        """The length in characters of each of a row's parts. Only a zero has none."""
        most = max(1, *(own[0] for _, own in self.rows))
        return [n and max(1, round(_BAR_WIDTH * n / most)) for n in counts[1:] or counts]
