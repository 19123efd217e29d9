"""For, against or neither: of a person, from all their answers, and of a crowd."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..thread.post import SIDES, Verdict
from ..thread.verdicts import side_of

SIGN = {"support": 1, None: 0, "attack": -1}
LEAN = {"for": 1, "neither": 0, "against": -1}
_CLEAR_LEAN = 0.5  # what is needed of the sum where a person's answers take both sides


def lean_of(verdict: Verdict) -> float:
    return LEAN[verdict.side] if verdict.lean is None else verdict.lean


def side_of_person(verdicts: Sequence[Verdict]) -> str:
    """By the sum of the leans, if an answer takes that side outright."""
    taken = {verdict.side for verdict in verdicts} - {"neither"}
    lean = sum(map(lean_of, verdicts))
    is_clear = side_of(lean) in taken and (len(taken) == 1 or abs(lean) >= _CLEAR_LEAN)
    return side_of(lean) if is_clear else "neither"


def sides_of_people(said: Iterable[tuple[int, str]]) -> dict[int, str]:
    """From pairs of a person and a side that is not in doubt. Someone who took both has none."""
    taken: dict[int, set[str]] = defaultdict(set)
    for person, side in said:
        taken[person].add(side)
    return {person: side_of(("for" in own) - ("against" in own)) for person, own in taken.items()}


def split(sides: Iterable[str]) -> dict[str, int]:
    counts = Counter(sides)
    return {side: counts[side] for side in SIDES}
