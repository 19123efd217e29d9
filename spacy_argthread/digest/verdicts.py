"""For, against or neither: of one comment, and of a crowd in which each person counts once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..thread import Post

VERDICTS = ("for", "against", "neither")
SIGN = {"support": 1, None: 0, "attack": -1}


class Verdict(NamedTuple):
    """`score` is the model's probability, 1 from a language model, and None if it was given."""

    side: str
    score: float | None = None

    def side_at(self, min_confidence: float) -> str:
        return self.side if self.score is None or self.score >= min_confidence else "neither"


def side_of(lead: int) -> str:
    return "for" if lead > 0 else "against" if lead < 0 else "neither"


def verdict_on(target: str, reply: Post) -> Verdict:
    """By the majority of the reply's links to that post. Its score is the surest such link's."""
    links = [s.link for s in reply.sentences or () if s.link and s.link.post == target]
    side = side_of(sum(SIGN[link.label] for link in links))
    scores = [link.score for link in links if side_of(SIGN[link.label]) == side]
    known = [float(score) for score in scores if score is not None]
    return Verdict(side, max(known) if known and len(known) == len(scores) else None)


def sides_of_people(said: Iterable[tuple[int, str]]) -> dict[int, str]:
    """From pairs of a person and a side. Someone who took both has no clear side."""
    taken: dict[int, set[str]] = {}
    for person, side in said:
        taken.setdefault(person, set()).add(side)
    return {person: side_of(("for" in own) - ("against" in own)) for person, own in taken.items()}


def split(sides: dict[int, str]) -> dict[str, int]:
    counts = Counter(sides.values())
    return {side: counts[side] for side in VERDICTS}
