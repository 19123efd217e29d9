"""Which side is larger, if the evidence can say. A wrong majority is worse than none."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from ..thread.verdicts import side_of
from .findings import Findings
from .intervals import wilson
from .sample import Sample
from .verdicts import split

_UNCLEAR_TILT = 0.25  # how far from even those with no clear side may really divide
_MORE_CHECKS = 10
_FEWEST_SIDED = 0.8  # the share in whom a reader finds a side, however seldom the model does


def find_lead(findings: Findings, sample: Sample) -> dict[str, Any]:
    """The keys of the JSON's `proposal` that say so, and why, or what it would take."""
    counts = split(findings.sides.values())
    gap = counts["for"] - counts["against"]
    error = _share_error(findings)
    found = {"lead": None, "lead_basis": None, "checks_needed": None, "share_error": error}
    sure_gap, n_unsure = _sure_gap(findings)
    if abs(sure_gap) > n_unsure:
        return found | {"lead": side_of(sure_gap), "lead_basis": "count"}
    if not n_unsure:
        return found
    n_sided = counts["for"] + counts["against"]
    scale = max(n_sided / len(findings.sides), _FEWEST_SIDED) / max(n_sided, 1)
    shares = {side: counts[side] * scale for side in ("for", "against")}
    if estimates := (sample.figures or {}).get("shares"):
        for side, other in (("for", "against"), ("against", "for")):
            if estimates[side]["low"] > estimates[other]["high"]:
                return found | {"lead": side, "lead_basis": "sample"}
        shares = {side: own["share"] for side, own in estimates.items()}
    is_borne_out = gap * (shares["for"] - shares["against"]) > 0
    if error is not None and is_borne_out and _model_lead(findings, error) == side_of(gap):
        return found | {"lead": side_of(gap), "lead_basis": "model"}
    return found | {"checks_needed": _checks_needed(sample, shares) or n_unsure}


def is_beyond_error(counts: Mapping[str, int], share_error: float) -> bool:
    """Whether the share for, among those who take a side, is clearly not a half.

    The model's error between consultations, chance among few people, and the unknown leaning of
    those with no clear side are taken as independent.
    """
    if not (n := counts["for"] + counts["against"]):
        return False
    margin = math.hypot(share_error, 1 / math.sqrt(n), _UNCLEAR_TILT * counts["neither"] / n)
    return abs(counts["for"] / n - 0.5) > margin


def _sure_gap(findings: Findings) -> tuple[int, int]:
    """For less against among the people whose side is no guess, and the number of the others."""
    guesses, threads = findings.consultation.guesses, findings.corpus.threads
    entries = findings.corpus.entries
    unsure = findings.people(
        post
        for post in findings.verdicts.keys() - findings.checks.keys()
        if guesses[post].score is not None or threads[entries[post].thread].model
    )
    unsure -= findings.people(post for post, side in findings.checks.items() if side != "neither")
    sure = split(side for person, side in findings.sides.items() if person not in unsure)
    return sure["for"] - sure["against"], len(unsure)


def _share_error(findings: Findings) -> float | None:
    """The largest of the models that judged. None if any was not measured, in its language, or if
    they were guessing.
    """
    corpus = findings.corpus
    threads = {corpus.entries[post].thread for post in findings.consultation.guesses}
    errors: list[Any] = [(corpus.threads[n].model or {}).get("share_error") for n in threads]
    is_measured = errors and all(isinstance(error, float | int) for error in errors)
    is_measured = is_measured and not findings.consultation.is_misread
    return max(errors) if is_measured and not corpus.language_warnings() else None


def _model_lead(findings: Findings, error: float) -> str | None:
    """The error was measured with no checks. And a campaign's copies are all right or all wrong,
    so the lead must hold with each counted once too.
    """
    consultation = findings.consultation
    guesses = {p: own for p, own in consultation.guesses.items() if p not in findings.set_aside}
    once = {p: own for p, own in guesses.items() if consultation.originals.get(p, p) == p}
    counts = [split(findings.sides_by(own).values()) for own in (guesses, once)]
    leads = {side_of(own["for"] - own["against"]) for own in counts}
    is_clear = len(leads) == 1 and all(is_beyond_error(own, error) for own in counts)
    return leads.pop() if is_clear else None


def _checks_needed(sample: Sample, shares: Mapping[str, float]) -> int:
    """How many more steps would part the two intervals, if the shares stay as they seem."""
    size, done = len(sample.steps), sample.n_checked
    small, large = sorted((shares["for"], shares["against"]))

    def settles(n: int) -> bool:
        return wilson(size, n, large).low > wilson(size, n, small).high

    enough = bisect_left(range(size), True, lo=sample.n_needed, key=settles)
    return min(size - done, enough - done if enough > done else _MORE_CHECKS)
