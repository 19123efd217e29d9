"""What a link is worth when the graph is chosen."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import ArgthreadError
from ..ml.layout import Floats, Ints
from .encoder import Encoding


class Option(NamedTuple):
    """A link that beats having none by `gain`. `support` and `attack` are those labels' shares."""

    source: int
    target: int
    gain: float
    probability: float
    support: float
    attack: float


def check_temperature(temperature: float) -> None:
    if not temperature > 0:
        raise ArgthreadError(f"temperature must be above 0, not {temperature}")


@dataclass(frozen=True)
class Decoding:
    """A link gains its probability less `threshold`, or, if that is None, less the self-loop's.

    With `role_trade` above 0, roles and links are decided together: each sentence takes the role
    and link with the greatest `P(role) + role_trade * gain`, so a likely link can overturn a
    doubtful role.

    A link leans to support if that label's share of the two sides exceeds `support_threshold`. It
    has no side unless the probability of the side that it leans to reaches `side_threshold`.

    The pointer's logits are divided by `temperature` first.
    """

    threshold: float | None = None
    role_trade: float = 0.0
    support_threshold: float = 0.5
    side_threshold: float = 0.0
    temperature: float = 1.0

    def __post_init__(self) -> None:
        for name in ("threshold", "support_threshold", "side_threshold"):
            if not 0 <= (getattr(self, name) or 0) <= 1:
                raise ArgthreadError(f"{name} must be from 0 to 1, not {getattr(self, name)}")
        if self.role_trade < 0:
            raise ArgthreadError(f"role_trade must be at least 0, not {self.role_trade}")
        check_temperature(self.temperature)

    def gains(self, sources: Ints, targets: Ints, probability: Floats) -> Floats:
        if self.threshold is not None:
            return probability - np.float32(self.threshold)
        loops = np.flatnonzero(sources == targets)
        loops = loops[np.argsort(sources[loops])]
        return probability - probability[loops[np.searchsorted(sources[loops], sources)]]

    def role_costs(self, encoding: Encoding, roles: Ints, wanted: int) -> Floats:
        """The gain that a link needs for each sentence to take the role `wanted`."""
        costs = np.full(len(roles), np.inf, dtype=np.float32)
        if self.role_trade and encoding.roles is not None:
            held = encoding.roles[np.arange(len(roles)), roles]
            held[list(encoding.link_gains)] += list(encoding.link_gains.values())
            costs = (held - encoding.roles[:, wanted]) / np.float32(self.role_trade)
        costs[roles == wanted] = 0
        return costs

    def label(self, support: float, attack: float) -> str | None:
        supports = support > self.support_threshold * (support + attack)
        if (support if supports else attack) < self.side_threshold:
            return None
        return "support" if supports else "attack"
