"""Themes as plain data. Posts and lines are numbered as in the Corpus."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

MIN_COMMENTS = 8


@dataclass(slots=True)
class Theme:
    """`lines` has the sentence that best speaks for each of its posts, the most typical first.

    `generated` marks a name that a language model wrote.
    """

    id: str
    name: str
    description: str = ""
    generated: bool = False
    lines: list[int] = field(default_factory=list)
    subthemes: list[Theme] = field(default_factory=list)


@dataclass(slots=True)
class Themes:
    """`assigned` gives a post's places in `themes`, the main one first. Some posts have none.

    `encoder` names what read the comments' meaning. With None, only their words were compared.
    """

    themes: list[Theme] = field(default_factory=list)
    assigned: dict[int, list[int]] = field(default_factory=dict)
    source: Literal["found", "codebook", "column"] = "found"
    encoder: str | None = None
    column: str | None = None
