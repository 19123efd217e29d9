"""Names each group of points by one of its own sentences, or a clause of one."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ..meaning import plain_form, read_wording
from .embedding import unit
from .pieces import clauses
from .points import Points
from .text_scores import score

_N_CANDIDATES = 30
_LONGEST = 70  # columns
_SAME_MEANING = 0.75
_PERSONAL = re.compile(r"://|www\.|@|\[\w+\]|person_\d")


def choose_headings(
    points: Points, groups: Sequence[Sequence[str]], taken: Sequence[str] = ()
) -> list[str]:
    """No heading means the same as an earlier one, or as one that is `taken`, if it can be helped."""
    centres = unit(np.stack([points.embed(group).sum(axis=0) for group in groups]))
    headings = list(taken)
    for group, centre in zip(groups, centres, strict=True):
        texts = sorted(set(group))
        nearest = np.argsort(-points.embed(texts) @ centre, kind="stable")[:_N_CANDIDATES]
        candidates = sorted({part for n in nearest for part in clauses(texts[n])})
        vectors = points.embed(candidates)
        scores = vectors @ centre + 0.3 * score("heading", candidates)
        scores -= [len(text) / _LONGEST * 0.2 + bool(_PERSONAL.search(text)) for text in candidates]
        scores -= (vectors @ points.embed(headings).T).max(axis=1, initial=0) > _SAME_MEANING
        scores -= ["pronoun" in read_wording(text).kinds and 0.2 for text in candidates]
        name = " ".join(candidates[scores.argmax()].split()).rstrip(".!。！")
        name = name[:1].upper() + name[1:]
        if plain_form(name) in map(plain_form, headings):
            name = f"{name} ({len(headings) + 1})"
        headings.append(name)
    return headings[len(taken) :]
