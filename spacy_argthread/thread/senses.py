"""The discourse relations: four classes, and the corpora's names for the senses under them."""

from __future__ import annotations

from ..errors import ThreadError, brief
from .post import Relation

RELATION_LABELS = ("comparison", "contingency", "expansion", "temporal")

_MISSPELT = {"cmparison": "comparison"}  # once in GDTB


def parse_sense(name: str) -> Relation:
    """Keep two levels of a PDTB sense, as in `Contingency.Cause.Reason`."""
    label, *below = name.strip().lower().replace(" ", "-").split(".")
    label = _MISSPELT.get(label, label)
    if label not in RELATION_LABELS:
        raise ThreadError(unknown_label(name))
    return Relation(label, f"{label}.{below[0]}" if below and below[0] else None)


def unknown_label(name: str) -> str:
    return f"unknown relation label {brief(name)}: the classes are {', '.join(RELATION_LABELS)}"
