"""Counts people and posts for each claim at a given confidence, and ranks the digest's lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..thread.verdicts import side_of
from .claims import SIDES, Bearing, ClaimGroup, Claims
from .corpus import Corpus
from .verdicts import sides_of_people

_SHORT_LIST = 10
_OBJECTIONS_A_CLAIM = 2
_BARE_BYTES = 15  # "I disagree." gives nothing to answer
_FULL_BYTES = 60
_MIN_OUTNUMBERING = 3
_MAX_CONTESTED_ODDS = 3
_MANY_REPLIES = 10
_LEAD = {"for": 1, "other_replies": 0, "against": -1}
_LIST_OF = {"for": "for", "against": "against", "neither": "other_replies"}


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
    """One claim. Each person who answered it is on one of its three sides of replies."""

    group: int
    voices: Voices
    bearings: list[Bearing]
    sides: dict[str, Side]
    votes: tuple[int, int]
    opposites: list[Tally]

    def n_people(self, side: str) -> int:
        return len(self.sides[side].voices.people)

    @property
    def n_answers(self) -> int:
        return sum(map(self.n_people, _LEAD))

    @property
    def weights(self) -> tuple[int, int]:
        """All that speaks for it and against it. This mixes votes and guesses, so it only ranks."""
        holders = len(self.voices.people | self.sides["for"].voices.people)
        return holders + self.votes[0], self.n_people("against") + self.votes[1]


@dataclass(slots=True)
class Objection:
    voices: Voices
    claim: Tally
    confidence: float


@dataclass(slots=True)
class Lists:
    claims: list[Tally]
    contested: list[Tally]
    unanswered: list[Objection]
    few: list[Tally]
    claim_of: dict[int, Tally]  # by line


def count_claims(claims: Claims, set_aside: set[int], min_confidence: float) -> Lists:
    tallies = {
        number: tally
        for number, group in enumerate(claims.groups)
        if (tally := _tally(claims, number, group, min_confidence, set_aside))
    }
    for number, tally in tallies.items():
        tally.opposites = [tallies[o] for o in claims.groups[number].opposites if o in tallies]

    ranked = sorted(
        tallies.values(),
        key=lambda t: (-len(t.voices.people) - t.votes[0], -t.n_answers - t.votes[1]),
    )
    claim_of = {line: tally for tally in ranked for line in tally.voices.lines}
    unanswered = _unanswered(claims.corpus, ranked, claim_of)
    return Lists(ranked, _contested(ranked), unanswered, _few(claims.corpus, ranked), claim_of)


def _tally(
    claims: Claims, number: int, group: ClaimGroup, min_confidence: float, set_aside: set[int]
) -> Tally | None:
    corpus = claims.corpus
    lines = (i for i in group.lines if corpus.lines[i].entry not in set_aside)
    voices = Voices.of(corpus, (i for i in lines if claims.confidence(i) >= min_confidence))
    if not voices.lines:
        return None
    shown = set(voices.lines)
    bearings = [b for b in group.bearings if b.claim in shown and b.confidence >= min_confidence]
    bearings = _by_person(
        corpus, [b for b in bearings if corpus.lines[b.line].entry not in set_aside]
    )
    sides = {side: _side(corpus, [b for b in bearings if b.side == side]) for side in SIDES}
    votes = corpus.entry_of(voices.lines[0]).votes or (0, 0)
    return Tally(number, voices, bearings, sides, votes, [])


def _by_person(corpus: Corpus, bearings: list[Bearing]) -> list[Bearing]:
    """Put each reply on its author's side of this claim, by the majority of its links to it."""
    leads: Counter[int] = Counter()
    for bearing in bearings:
        if bearing.side in _LEAD:
            leads[corpus.lines[bearing.line].entry] += _LEAD[bearing.side]
    if not leads:
        return bearings
    sides = sides_of_people((corpus.entries[p].person, side_of(n)) for p, n in leads.items())
    kept = []
    for bearing in bearings:
        side = bearing.side
        if side in _LEAD:
            side = _LIST_OF[sides[corpus.entry_of(bearing.line).person]]
        if side == bearing.side:
            kept.append(bearing)
        elif side == "other_replies":
            kept.append(replace(bearing, side=side, unanswered=False))
    return kept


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
    """Claims by the size of their smaller side. A dispute is listed once, and a vote only if it is
    fairly close.
    """
    listed: dict[int, Tally] = {}
    posts: set[int] = set()
    for tally in sorted(ranked, key=lambda t: (-min(t.weights), -sum(t.weights))):
        repeats = tally.voices.posts <= posts or any(o.group in listed for o in tally.opposites)
        is_close = max(tally.votes) <= _MAX_CONTESTED_ODDS * min(tally.votes)
        if tally.sides["against"].points or (tally.votes[1] and is_close and not repeats):
            listed[tally.group] = tally
            posts |= tally.voices.posts
    return list(listed.values())


def _unanswered(corpus: Corpus, ranked: list[Tally], claim_of: dict[int, Tally]) -> list[Objection]:
    """Objections of which no wording got an answer: first those that more people make or back,
    then those with a reason, those of some length, and those to claims that many answered.

    Where many wrote in and none replied to another, an objection had no way to be answered.
    """
    depths = Counter((entry.thread, min(entry.depth, 2)) for entry in corpus.entries)

    def is_discussed(bearing: Bearing) -> bool:
        thread = corpus.entry_of(bearing.line).thread
        return depths[thread, 1] < _MANY_REPLIES or depths[thread, 2] > 0

    def size(objection: Objection) -> int:
        return len(corpus.lines[objection.voices.lines[0]].text.encode(errors="replace"))

    def rank(objection: Objection) -> tuple[float, ...]:
        own = claim_of.get(objection.voices.lines[0])
        return (
            len(objection.voices.people) + (own.n_people("for") if own else 0),
            bool(own and own.sides["reasons"].points) + (size(objection) >= _FULL_BYTES),
            objection.claim.n_answers,
            objection.confidence,
        )

    found = [
        Objection(Voices.of(corpus, (b.line for b in same)), tally, max(b.confidence for b in same))
        for tally in ranked
        for same in _folds(tally.bearings)
        if all(bearing.unanswered for bearing in same) and any(map(is_discussed, same))
    ]
    listed: list[Objection] = []
    posts: set[int] = set()
    for objection in sorted(found, key=rank, reverse=True):
        n_alike = sum(other.claim is objection.claim for other in listed)
        is_new = n_alike < _OBJECTIONS_A_CLAIM and not objection.voices.posts <= posts
        if is_new and size(objection) >= _BARE_BYTES and len(listed) < _SHORT_LIST:
            listed.append(objection)
            posts |= objection.voices.posts
    return listed


def _few(corpus: Corpus, ranked: list[Tally]) -> list[Tally]:
    """Views that are outnumbered two to one. A question is not a view.

    Only replies and votes show that. How many use a wording, or its opposite, does not: the same
    view in other words is not matched.
    """

    def odds(tally: Tally) -> float:
        pro, con = tally.weights
        return con / pro if con >= max(2 * pro, _MIN_OUTNUMBERING) else 0

    listed: list[Tally] = []
    posts: set[int] = set()
    views = (t for t in ranked if not corpus.claim_text(t.voices.lines[0]).endswith(("?", "？")))
    for tally in sorted(filter(odds, views), key=odds, reverse=True):
        if not tally.voices.posts <= posts and len(listed) < _SHORT_LIST:
            listed.append(tally)
            posts |= tally.voices.posts
    return listed
