"""A report as sections of blocks, which Markdown, DOCX and the page all draw.

Every string is plain text in the report's language, and never markup.
"""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ..export.text import visible

Item = dict[str, Any]  # the JSON digest, or an object in it

_BREAKING_SPACE = re.compile(r"[^\S\xa0\u3000]+")
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line of text that a file can hold, and that cannot disturb what is written after it."""
    return _BREAKING_SPACE.sub(" ", _DIRECTION_OVERRIDES.sub("", visible(text))).strip()


@dataclass(frozen=True)
class Heading:
    """Level 2 is the first below a section's own heading."""

    text: str
    level: int = 2
    theme: str | None = None
    kind: str = field(default="heading", init=False)


@dataclass(frozen=True)
class Paragraph:
    """The `label` goes before the text, in bold."""

    text: str
    style: Literal["text", "note", "warning", "proposal", "bullet", "sub_bullet"] = "text"
    label: str = ""
    theme: str | None = None
    kind: str = field(default="paragraph", init=False)


@dataclass(frozen=True)
class Quote:
    """A writer's own words. `source` says whose, and `post` is the number of their comment."""

    text: str
    source: str
    post: int
    url: str | None = None
    kind: str = field(default="quote", init=False)


@dataclass(frozen=True)
class Series:
    """`key` is `people`, or a side."""

    key: str
    name: str
    values: list[int]


@dataclass(frozen=True)
class Chart:
    """A bar for each category, stacked from the series. `description` is its alt text.

    A chart outside a table is one bar, with no name.
    """

    title: str
    description: str
    categories: list[str]
    series: list[Series]
    kind: str = field(default="chart", init=False)

    @property
    def longest(self) -> int:
        return max(map(sum, zip(*(series.values for series in self.series), strict=True)))


@dataclass(frozen=True)
class Table:
    """The first column has names, and the others figures. The `chart` shows the first rows."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    chart: Chart | None = None
    kind: str = field(default="table", init=False)


Block = Heading | Paragraph | Quote | Chart | Table


@dataclass(frozen=True)
class Section:
    key: str
    heading: str
    blocks: list[Block]
    question: str | None = None


@dataclass(frozen=True)
class Outline:
    title: str
    subtitle: str
    lang: str
    sections: list[Section]

    def to_dict(self) -> Item:
        return asdict(self)
