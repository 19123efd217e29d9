"""One row of a benchmark."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """`value` and `baseline_value` are in `unit`."""

    what: str
    value: float
    baseline: str
    baseline_value: float
    unit: str

    @property
    def ratio(self) -> float:
        return self.value / self.baseline_value
