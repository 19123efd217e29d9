"""Putting stand-ins into a text, and knowing it again afterwards."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from .contacts import KINDS, Mention
from .ids import PSEUDONYM

STAND_IN = re.compile("|".join([PSEUDONYM.pattern, *map(re.escape, KINDS)]))


def rewrite(
    text: str, mentions: Iterable[Mention], bounds: Sequence[int] = ()
) -> tuple[str, dict[int, int]]:
    """The text with each mention's label in its place, and where the sorted `bounds` now are."""
    parts, ends, shifts = [], [0], [0]
    for mention in mentions:
        # A name that a sentence ends in, as in "J. Smith", is replaced on both sides.
        inner = bounds[bisect_right(bounds, mention.start) : bisect_left(bounds, mention.end)]
        for start, end in pairwise([mention.start, *inner, mention.end]):
            if not text[start:end].isspace():
                parts += [text[ends[-1] : start], mention.label]
                shifts.append(shifts[-1] + len(mention.label) - (end - start))
                ends.append(end)
    moved = {at: at + shifts[bisect_right(ends, at) - 1] for at in bounds}
    return "".join(parts) + text[ends[-1] :], moved


def could_stand_for(rewritten: str, text: str) -> bool:
    """Could `text` have become `rewritten`, whatever numbers people were given?"""
    first, *rest = STAND_IN.split(rewritten)
    if not rest or not text.startswith(first):
        return False
    position = len(first)
    for piece in rest[:-1]:
        position = text.find(piece, position + 1)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(rest[-1]) and position < len(text) - len(rest[-1])
