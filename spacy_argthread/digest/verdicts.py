"""For, against or neither: of a person, from all their answers, and of a crowd."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import median

from ..thread.post import SIDES, Verdict
from ..thread.verdicts import side_of

SIGN = {"support": 1, None: 0, "attack": -1}
LEAN = {"for": 1, "neither": 0, "against": -1}
_CLEAR_LEAN = 0.5  # what is needed of the sum where a person's answers take both sides
_SURE_LEAN, _FEWEST_JUDGED = 0.6, 20


def lean_of(verdict: Verdict) -> float:
    return LEAN[verdict.side] if verdict.lean is None else verdict.lean


def is_guessing(verdicts: Iterable[Verdict]) -> bool:
    """Whether the model is unsure of most sides that it gives. It has then not understood the
    proposal, and its errors do not cancel out: they fall one way, the sure ones too."""
    leans = [_sureness(verdict) for verdict in verdicts if verdict.side != "neither"]
    return len(leans) >= _FEWEST_JUDGED and median(leans) < _SURE_LEAN


def without_side(verdict: Verdict) -> Verdict:
    """A guess keeps its lean, from which checks can learn. What a person gave stands."""
    if verdict.score is None:
        return verdict
    return Verdict("neither", round(p_neither(verdict), 4), verdict.lean)


def _sureness(verdict: Verdict) -> float:
    """The lean, given that a side is taken at all."""
    if verdict.lean is None or verdict.score is None:
        return 1.0
    return abs(verdict.lean) / max(1 - p_neither(verdict), 1e-4)


def p_neither(verdict: Verdict) -> float:
    score, lean = verdict.score or 0.0, abs(verdict.lean or 0.0)
    return score if verdict.side == "neither" else max(0.0, 1 - 2 * score + lean)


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
