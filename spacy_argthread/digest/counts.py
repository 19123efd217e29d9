"""Counts of people. In each, a person counts once, on the side of all their answers."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from .findings import Findings
from .verdicts import split

Item = dict[str, Any]


def share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def count_sides(findings: Findings, people: Collection[int]) -> Item:
    if findings.consultation.subject is None:
        return {"verdicts": None, "shares": None}
    sides = findings.sides
    counts = split([sides.get(person, "neither") for person in people])
    return {"verdicts": counts, "shares": {s: share(n, len(people)) for s, n in counts.items()}}


def one_of_each(findings: Findings, posts: Iterable[int]) -> Collection[int]:
    """The posts, with each mass campaign counted once."""
    originals = findings.consultation.originals
    return {originals.get(post, post): post for post in sorted(posts, reverse=True)}.values()


def count_crowd(
    findings: Findings, posts: Collection[int], out_of: int | None = None, more: Iterable[int] = ()
) -> Item:
    """The writers of these posts, and `more` people, as a share of `out_of` people."""
    people, once = findings.people(posts).union(more), one_of_each(findings, posts)
    return {
        "people": len(people),
        "posts": len(posts),
        "share": share(len(people), len(people) if out_of is None else out_of),
        **count_sides(findings, people),
        "copies": len(findings.consultation.originals.keys() & posts),
        "distinct": len(once),
        "distinct_verdicts": count_sides(findings, findings.people(once).union(more))["verdicts"],
    }


def everyone(findings: Findings) -> set[int]:
    """Those whose sides are counted: who gave a real answer, or ticked a box."""
    return findings.people(findings.answers) | findings.sides.keys()
