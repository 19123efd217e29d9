"""Themes as plain data. Posts and lines are numbered as in the Corpus."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ..corpus import Corpus

MIN_COMMENTS = 8
MAX_THEMES_EACH = 3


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
    `language_model` names one that then assigned them. `pinned` posts are a codebook's examples.
    """

    themes: list[Theme] = field(default_factory=list)
    assigned: dict[int, list[int]] = field(default_factory=dict)
    source: Literal["found", "codebook", "column"] = "found"
    encoder: str | None = None
    column: str | None = None
    language_model: str | None = None
    pinned: set[int] = field(default_factory=set)

    @property
    def are_guessed(self) -> bool:
        return bool(self.themes) and self.source != "column"

    def method(self) -> dict[str, str | None]:
        keys = ("source", "encoder", "column", "language_model")
        return {key: getattr(self, key) for key in keys}

    def reassigned(self, corpus: Corpus, places: Mapping[int, list[int]]) -> Themes:
        """A post that is new to a theme comes last in it, with its first sentence."""
        assigned = {**self.assigned, **places}
        members: list[set[int]] = [set() for _ in self.themes]
        for post, own in assigned.items():
            for place in own:
                members[place].add(post)

        def within(theme: Theme, posts: set[int]) -> Theme:
            lines = [line for line in theme.lines if corpus.lines[line].entry in posts]
            return replace(
                theme, lines=lines, subthemes=[within(p, posts) for p in theme.subthemes]
            )

        themes = list(map(within, self.themes, members))
        for theme, posts in zip(themes, members, strict=True):
            added = posts.difference(corpus.lines[line].entry for line in theme.lines)
            theme.lines += [corpus.own_lines(post)[0] for post in sorted(added)]
        return replace(self, themes=themes, assigned=assigned)

    def renamed(self, names: Mapping[str, str], *, generated: bool = False) -> Themes:
        """`names` are by id, and may be those of sub-themes."""

        def named(theme: Theme) -> Theme:
            if theme.id in names:
                theme = replace(theme, name=names[theme.id], generated=generated)
            return replace(theme, subthemes=list(map(named, theme.subthemes)))

        return replace(self, themes=list(map(named, self.themes)))
