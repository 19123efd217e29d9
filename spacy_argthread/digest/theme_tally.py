"""Counts each theme's people and their sides, and picks the lines that it is shown by.

assets/theme_tally.js does the same in the page. A browser test compares the two.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from .findings import Findings
from .tally import Digest
from .themes import Theme
from .verdicts import sides_of_people, split

N_TYPICAL = 3


@dataclass(slots=True)
class Crowd:
    """`sides` counts the people by their verdict on the proposal, if there is one."""

    posts: Collection[int]
    n_people: int
    sides: dict[str, int] | None


@dataclass(slots=True)
class ThemeTally:
    theme: Theme
    crowd: Crowd
    typical: list[int]
    subthemes: list[ThemeTally]


def count_crowd(findings: Findings, posts: Collection[int], min_confidence: float) -> Crowd:
    entries = findings.corpus.entries
    said = ((entries[p].person, findings.side(p, min_confidence) or "neither") for p in posts)
    people = sides_of_people(said)
    return Crowd(posts, len(people), None if findings.proposal is None else split(people))


def count_themes(findings: Findings, digest: Digest, min_confidence: float) -> list[ThemeTally]:
    """Those with the most people first."""
    lines = findings.corpus.lines
    copy_of = {post: posts[0] for posts in findings.claims.copies for post in posts}

    def typical(theme: Theme) -> list[int]:
        """The first few that say different things, and the first of each side that they miss."""
        chosen: list[int] = []
        seen: set[object] = set()
        for line in theme.lines:
            post, claim = lines[line].entry, digest.claim_of.get(line)
            keys = {
                lines[line].text,
                ("post", copy_of.get(post, post)),
                claim.group if claim else -1,
            }
            side = findings.side(post, min_confidence)
            is_wanted = len(chosen) < N_TYPICAL or (
                side in ("for", "against") and (side,) not in seen
            )
            if is_wanted and seen.isdisjoint(keys):
                chosen.append(line)
                seen |= (keys - {-1}) | {(side,)}
        return chosen

    def tallies(themes: list[Theme]) -> list[ThemeTally]:
        found = [
            ThemeTally(
                theme,
                count_crowd(findings, [lines[line].entry for line in theme.lines], min_confidence),
                typical(theme),
                tallies(theme.subthemes),
            )
            for theme in themes
        ]
        return sorted(found, key=lambda tally: -tally.crowd.n_people)

    return tallies(findings.themes.themes)
