"""A link's side as one word, for formats that have no room for both `label` and `neutral`."""

from __future__ import annotations

from ..thread import LINK_LABELS, Link

SUPPORT, ATTACK = LINK_LABELS
NEITHER = "neither"
STANCES = (*LINK_LABELS, NEITHER)


def stance_of(link: Link | None) -> str | None:
    """None where the side is not known, as for a link that the model left without one."""
    if link is None:
        return None
    return NEITHER if link.neutral else link.label


def link_to(place: tuple[str, int], stance: str | None) -> Link:
    return Link(*place, neutral=True) if stance == NEITHER else Link(*place, stance)
