"""A seeded random sample for a reviewer to check, and what it says of the model on this data.

assets/sample.js works out the same figures as the reviewer goes. A browser test compares the two.
"""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from typing import Any

from ..privacy.ids import lasting_id
from .findings import Findings
from .intervals import Stratum, stratified, wilson
from .verdicts import VERDICTS, sides_of_people

MIN_CHECKED = 20
MAX_OFFERED = 1000

Draw = list[int]  # posts that are checked together


def draw(findings: Findings) -> list[Draw]:
    """All that can be checked, in a random order that new comments do not disturb.

    Sides are counted by person, so with a proposal a draw has all of a person's judged comments.
    """
    guessed = findings.as_guessed
    entries = guessed.corpus.entries
    if guessed.proposal is not None:
        people: dict[int, Draw] = defaultdict(list)
        for post in sorted(guessed.verdicts):
            people[entries[post].person].append(post)
        draws = list(people.values())
    else:
        draws = [[post] for post in guessed.corpus.comments() if guessed.themes.are_guessed]

    def lot(posts: Draw) -> bytes:
        first = entries[posts[0]]
        return hashlib.sha256(f"{first.thread} {lasting_id(first.post.id)}".encode()).digest()

    return sorted(draws, key=lot)


def side_of_draw(findings: Findings, posts: Draw) -> str:
    return sides_of_people((0, findings.side(post) or "neither") for post in posts)[0]


def guessed_sides(findings: Findings, draws: list[Draw]) -> Counter[str]:
    return Counter(side_of_draw(findings.as_guessed, own) for own in draws)


def count_checked(findings: Findings, draws: list[Draw]) -> int:
    """Only an unbroken run from the first counts: with the hard ones skipped, it is not random."""
    changes = findings.changes
    done = changes.checked.intersection(
        changes.themes if findings.proposal is None else changes.verdicts
    )
    offered = draws[:MAX_OFFERED]
    return next((n for n, posts in enumerate(offered) if not done.issuperset(posts)), len(offered))


def check_sample(findings: Findings) -> dict[str, Any] | None:
    """The `sample` of the JSON digest. None until enough has been checked."""
    draws = draw(findings) if findings.changes.checked else []
    checked = draws[: count_checked(findings, draws)]
    if not checked or len(checked) < min(MIN_CHECKED, len(draws)):
        return None
    guessed, posts = findings.as_guessed, [post for own in checked for post in own]

    def accuracy(right: list[bool]) -> dict[str, float]:
        return wilson(len(draws), len(checked), sum(right) / len(right))._asdict()

    found: dict[str, Any] = {"checked": len(checked), "of": len(draws), "comments": len(posts)}
    found |= dict.fromkeys(("theme_accuracy", "verdict_accuracy", "shares"))
    if guessed.themes.are_guessed and all(post in findings.changes.themes for post in posts):
        pairs = ((guessed.themes.assigned.get(p), findings.changes.themes[p]) for p in posts)
        found["theme_accuracy"] = accuracy([a[0] in b if a else not b for a, b in pairs])
    if findings.proposal is not None:
        sides = [(side_of_draw(guessed, own), side_of_draw(findings, own)) for own in checked]
        sizes = guessed_sides(findings, draws)
        found["verdict_accuracy"] = accuracy([guess == truth for guess, truth in sides])
        found["shares"] = {
            side: stratified(strata(side, sizes, Counter(sides)))._asdict() for side in VERDICTS
        }
    return found


def strata(side: str, sizes: Counter[str], seen: Counter[tuple[str, str]]) -> list[Stratum]:
    """How many truly take `side`, by the model's guess. `seen` counts pairs of guess and truth."""
    checked = {guess: sum(seen[guess, truth] for truth in VERDICTS) for guess in VERDICTS}
    return [
        Stratum(sizes[guess], n, seen[guess, side] / n if n else float(guess == side))
        for guess, n in checked.items()
    ]
