"""Counts people and posts for each claim at a given confidence, and ranks the digest's lists.

assets/tally.js does the same in the page, as its slider moves. A browser test compares the two.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .claims import SIDES, Bearing, ClaimGroup, Claims
from .corpus import Corpus

FEW_SHARE = 0.01


@dataclass(slots=True)
class Voices:
    """Lines that are counted together. The first speaks for the rest."""

    lines: list[int]
    people: set[int]
    posts: set[int]

    @classmethod
    def of(cls, corpus: Corpus, lines: Iterable[int]) -> Voices:
        lines = list(lines)
        posts = {corpus.lines[line].entry for line in lines}
        return cls(lines, {corpus.entries[post].person for post in posts}, posts)


@dataclass(slots=True)
class Side:
    """All the bearings of one kind, and the same folded by meaning, most people first."""

    voices: Voices
    points: list[Voices]


@dataclass(slots=True)
class Tally:
    """One claim. `pro` and `con` count the people on each side: authors, repliers and voters."""

    group: int
    voices: Voices
    bearings: list[Bearing]
    sides: dict[str, Side]
    n_copies: int
    votes: tuple[int, int]
    opposites: list[Tally]
    n_opposite: int = 0
    pro: int = 0
    con: int = 0


@dataclass(slots=True)
class Objection:
    voices: Voices
    claim: Tally
    confidence: float


@dataclass(slots=True)
class Digest:
    claims: list[Tally]
    contested: list[Tally]
    unanswered: list[Objection]
    few: list[Tally]


def count(claims: Claims, min_confidence: float = 0.0) -> Digest:
    copies = {post for posts in claims.copies for post in posts}
    tallies = {
        number: tally
        for number, group in enumerate(claims.groups)
        if (tally := _tally(claims, number, group, min_confidence, copies))
    }
    for number, tally in tallies.items():
        tally.opposites = [tallies[o] for o in claims.groups[number].opposites if o in tallies]
        opposite = {person for other in tally.opposites for person in other.voices.people}
        tally.n_opposite = len(opposite)
        tally.pro = len(tally.voices.people | tally.sides["for"].voices.people) + tally.votes[0]
        tally.con = len(opposite | tally.sides["against"].voices.people) + tally.votes[1]

    ranked = sorted(
        tallies.values(), key=lambda t: (-len(t.voices.people) - t.votes[0], -t.pro - t.con)
    )
    few = max(1, int(claims.corpus.totals()["people"] * FEW_SHARE))
    return Digest(ranked, _contested(ranked), _unanswered(claims.corpus, ranked), _few(ranked, few))


def _tally(
    claims: Claims, number: int, group: ClaimGroup, min_confidence: float, copies: set[int]
) -> Tally | None:
    corpus = claims.corpus
    voices = Voices.of(corpus, (i for i in group.lines if claims.confidence(i) >= min_confidence))
    if not voices.lines:
        return None
    shown = set(voices.lines)
    bearings = [b for b in group.bearings if b.claim in shown and b.confidence >= min_confidence]
    sides = {side: _side(corpus, [b for b in bearings if b.side == side]) for side in SIDES}
    # The same voters see every statement, so the votes on two wordings cannot be added up.
    cast = (corpus.entry_of(line).votes or (0, 0) for line in voices.lines)
    votes = max(cast, key=sum)
    return Tally(number, voices, bearings, sides, len(voices.posts & copies), votes, [])


def _side(corpus: Corpus, bearings: list[Bearing]) -> Side:
    points = [Voices.of(corpus, (b.line for b in same)) for same in _folds(bearings)]
    points.sort(key=lambda point: -len(point.people))
    return Side(Voices.of(corpus, (b.line for b in bearings)), points)


def _folds(bearings: Iterable[Bearing]) -> Iterable[list[Bearing]]:
    folds: dict[int, list[Bearing]] = {}
    for bearing in bearings:
        folds.setdefault(bearing.fold, []).append(bearing)
    return folds.values()


def _contested(ranked: list[Tally]) -> list[Tally]:
    """Claims by the size of their smaller side. A dispute or a vote is listed once."""
    listed: dict[int, Tally] = {}
    posts: set[int] = set()
    for tally in sorted(ranked, key=lambda t: (-min(t.pro, t.con), -t.pro - t.con)):
        repeats = tally.voices.posts <= posts or any(o.group in listed for o in tally.opposites)
        if tally.sides["against"].points or (tally.con and not repeats):
            listed[tally.group] = tally
            posts |= tally.voices.posts
    return list(listed.values())


def _unanswered(corpus: Corpus, ranked: list[Tally]) -> list[Objection]:
    """Objections of which no wording got an answer, by their people and then their confidence."""
    found = [
        Objection(Voices.of(corpus, (b.line for b in same)), tally, max(b.confidence for b in same))
        for tally in ranked
        for same in _folds(tally.bearings)
        if all(bearing.unanswered for bearing in same)
    ]
    return sorted(found, key=lambda o: (-len(o.voices.people), -o.confidence))


def _few(ranked: list[Tally], few: int) -> list[Tally]:
    """Views outnumbered two to one, then the least typical of those that few hold with reasons."""

    def odds(tally: Tally) -> float:
        return (tally.n_opposite + tally.votes[1]) / tally.pro

    listed = []
    posts: set[int] = set()
    for tally in sorted(ranked, key=lambda t: (-odds(t) if odds(t) >= 2 else 0, -t.group)):
        is_rare = tally.pro <= few and tally.sides["reasons"].points
        if (odds(tally) >= 2 or is_rare) and not tally.voices.posts <= posts:
            listed.append(tally)
            posts |= tally.voices.posts
    return listed
