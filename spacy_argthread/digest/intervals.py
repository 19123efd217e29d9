"""95% intervals from a random sample of a finite crowd. assets/sample.js has the same formulas."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

_Z = 1.96
_CONTINUITY = 0.5


class Estimate(NamedTuple):
    share: float
    low: float
    high: float


class Stratum(NamedTuple):
    """Of `size` members, `checked` were looked at. If none was, `share` is a guess."""

    size: int
    checked: int
    share: float


def wilson(size: int, checked: int, share: float) -> Estimate:
    """Wilson's interval, corrected for continuity and for the part of the crowd that was seen."""
    if checked == size:
        return Estimate(share, share, share)
    if not checked:
        return Estimate(share, 0.0, 1.0)
    n = checked * (size - 1) / (size - checked)

    def bound(sign: int) -> float:
        p = min(1.0, max(0.0, share + sign * _CONTINUITY / n))
        spread = _Z * math.sqrt(p * (1 - p) / n + (_Z / n / 2) ** 2)
        return (p + _Z**2 / n / 2 + sign * spread) / (1 + _Z**2 / n)

    seen = share * checked / size
    return Estimate(share, max(bound(-1), seen), min(bound(1), seen + 1 - checked / size))


def stratified(strata: Iterable[Stratum]) -> Estimate:
    """The strata's shares, weighted by their sizes.

    Their margins are added in squares, each side on its own: Zou and Donner's method of variance
    estimates recovery. Unlike a normal interval, it holds when the sample has few or no errors.
    """
    parts = [(stratum.size, wilson(*stratum)) for stratum in strata]
    total = sum(size for size, _ in parts)
    share = sum(size * own.share for size, own in parts) / total
    below = math.hypot(*(size * (own.share - own.low) for size, own in parts)) / total
    above = math.hypot(*(size * (own.high - own.share) for size, own in parts)) / total
    return Estimate(share, max(0.0, share - below), min(1.0, share + above))
