"""Finds a question's themes by clustering a bounded sample of its points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ...errors import ArgthreadError, brief
from .codebook import Code
from .coding import Coding, merged
from .headings import choose_headings
from .points import Points, draw

MIN_COMMENTS = 8
_MAX_SAMPLE = 1500
_SPLIT_FROM = 120  # comments
_MAX_SUBTHEMES = 6


def find_themes(points: Points, n_themes: int | None = None, first: int = 1) -> list[Code]:
    """Themes are numbered from `first`, the largest first. Their sub-themes follow them."""
    if n_themes is not None and n_themes < 1:
        raise ArgthreadError(f"--n-themes must be at least 1, not {n_themes}")
    if len(points.posts) - len(points.set_aside) < MIN_COMMENTS or not len(points.distinct):
        return []
    pieces = points.sample(points.distinct, _MAX_SAMPLE)
    texts = [points.pieces[piece].text for piece in pieces]
    wanted = n_themes or max(2, min(round(0.6 * math.sqrt(len(points.distinct))), 25))
    groups = _groups(points, texts, wanted)
    names = choose_headings(points, groups)
    themes = [
        Code(f"t{number}", name, question=points.question, seeds=tuple(group))
        for number, (name, group) in enumerate(zip(names, groups, strict=True), first)
    ]
    codes = list(themes)
    for theme in themes:
        n_comments = len(theme.seeds) / len(texts) * len(points.distinct)
        if n_comments >= _SPLIT_FROM:
            parts = _groups(
                points, theme.seeds, min(_MAX_SUBTHEMES, round(math.sqrt(n_comments) / 4))
            )
            names = choose_headings(points, parts, [code.name for code in codes])
            codes += [
                replace(theme, id=f"{theme.id}.{n}", name=name, parent=theme.id, seeds=tuple(part))
                for n, (name, part) in enumerate(zip(names, parts, strict=True), 1)
            ]
    return codes


def split_theme(
    points: Points, codes: Sequence[Code], coding: Coding, id: str, new_id: str
) -> list[Code]:
    """The codes, with this theme as two: `id` is the larger half and `new_id` the other."""
    whole = next((same for same in merged(codes) if any(code.id == id for code in same)), None)
    if whole is None:
        raise ArgthreadError(f"there is no theme {brief(id)} to split")
    texts = sorted(quote.text for quote in coding.quotes[whole[0].id])
    texts = [texts[number] for number in draw(np.arange(len(texts)), _MAX_SAMPLE)]
    halves = _groups(points, texts, 2)
    if len(halves) < 2:
        raise ArgthreadError(f"{brief(whole[0].name, 60)} has too few different points to split")
    gone = {code.id for code in whole}
    others = [code for code in codes if gone.isdisjoint({code.id, code.parent})]
    names = choose_headings(points, halves, [code.name for code in others])
    parts = [
        Code(own_id, name, question=whole[0].question, seeds=tuple(half))
        for own_id, name, half in zip((id, new_id), names, halves, strict=True)
    ]
    place = sum(code in others for code in codes[: codes.index(whole[0])])
    return [*others[:place], *parts, *others[place:]]


def _groups(points: Points, texts: Sequence[str], n_groups: int) -> list[list[str]]:
    """The largest first."""
    if len(set(texts)) < 2:
        return [list(texts)]
    labels = fcluster(linkage(points.embed(texts), "ward"), n_groups, "maxclust")
    groups = [[texts[n] for n in np.flatnonzero(labels == label)] for label in np.unique(labels)]
    return sorted(groups, key=len, reverse=True)
