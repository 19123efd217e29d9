"""95% intervals from a random sample of a finite crowd."""

from __future__ import annotations

import math
from collections.abc import Sequence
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
    return stratified([Stratum(size, checked, share)])


def stratified(strata: Sequence[Stratum]) -> Estimate:
    """The strata's shares, weighted by their sizes.

    Their margins are added in squares, each side on its own: Zou and Donner's method of variance
    estimates recovery. Unlike a normal interval, it holds when the sample has few or no errors.
    """
    total = sum(own.size for own in strata)
    share = sum(own.size * own.share for own in strata) / total

    def margin(sign: int) -> float:
        """A stratum of which nobody was checked may be wholly wrong, so it is added in full."""
        sampled = math.hypot(*(own.size * _margin(own, sign) for own in strata if own.checked))
        unseen = sum(own.size * abs((sign > 0) - own.share) for own in strata if not own.checked)
        return (sampled + unseen) / total

    # What was seen is certain. Bounding each stratum by it first would make the sum too narrow.
    least = sum(own.checked * own.share for own in strata) / total
    most = 1 - sum(own.checked * (1 - own.share) for own in strata) / total
    low, high = max(least, share - margin(-1)), min(most, share + margin(1))
    return Estimate(share, min(share, low), max(share, high))


def _margin(stratum: Stratum, sign: int) -> float:
    size, checked, share = stratum
    if checked == size:
        return 0.0
    n = checked * (size - 1) / (size - checked)
    p = min(1.0, max(0.0, share + sign * _CONTINUITY / checked))
    spread = _Z * math.sqrt(p * (1 - p) / n + (_Z / n / 2) ** 2)
    return (p + _Z**2 / n / 2 + sign * spread) / (1 + _Z**2 / n) - share
