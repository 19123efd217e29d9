"""Finds a question's themes by clustering a bounded sample of its points."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ...errors import ArgthreadError, brief
from .classifier import classify
from .clustering import MAX_DISTANCE, cluster
from .codebook import Code
from .coding import Coding, merged
from .embedding import draw, unit
from .encoder import Floats
from .headings import choose_headings
from .points import Points

MIN_COMMENTS = 8
_MAX_SAMPLE = 1500
_SPLIT_FROM = 120  # comments
_MAX_SUBTHEMES = 6
_MAX_DISTANCE_BY_WORDS, _JAPANESE_MAX_DISTANCE = 0.92, 0.75
_COMMENT_WEIGHT = 0.5  # of the rest of a comment, which tells what a point's "it" is


def find_themes(points: Points, n_themes: int | None = None, first: int = 1) -> list[Code]:
    """Themes are numbered from `first`, the largest first. Their sub-themes follow them."""
    if n_themes is not None and n_themes < 1:
        raise ArgthreadError(f"--n-themes must be at least 1, not {n_themes}")
    if len(points.posts) - len(points.set_aside) < MIN_COMMENTS or not len(points.distinct):
        return []
    pieces = points.sample(points.distinct, _MAX_SAMPLE)
    texts = [points.pieces[piece].text for piece in pieces]
    comments = points.post_vectors[points.owners[pieces]]
    vectors = unit(points.embed(texts) + _COMMENT_WEIGHT * comments)
    groups = _groups(texts, vectors, n_themes, _max_distance(points))
    if n_themes is None:
        groups = _attracting(points, groups) or groups
    names = choose_headings(points, groups)
    themes = [
        Code(f"t{number}", name, question=points.question, seeds=tuple(group))
        for number, (name, group) in enumerate(zip(names, groups, strict=True), first)
    ]
    codes = list(themes)
    for theme in themes:
        n_comments = len(theme.seeds) / len(texts) * len(points.distinct)
        if n_comments >= _SPLIT_FROM:
            n_parts = min(_MAX_SUBTHEMES, round(math.sqrt(n_comments) / 4))
            parts = _groups(theme.seeds, points.embed(theme.seeds), n_parts)
            if len(parts) < 2:
                continue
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
    halves = _groups(texts, points.embed(texts), 2)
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


def _attracting(points: Points, groups: list[list[str]]) -> list[list[str]]:
    """Stray points can end in one group, which then hardly a comment fits."""
    codes = [Code("", group[0], seeds=tuple(group)) for group in groups]
    sizes = Counter(chain.from_iterable(classify(points, codes, {}).codes))
    return [group for place, group in enumerate(groups) if sizes[place] > 1]


def _max_distance(points: Points) -> float:
    """Words alone set like points further apart, and in Japanese the encoder sets unlike ones
    closer together."""
    if points.encoder is None:
        return _MAX_DISTANCE_BY_WORDS
    return _JAPANESE_MAX_DISTANCE if points.corpus.languages[0] == "ja" else MAX_DISTANCE


def _groups(
    texts: Sequence[str], vectors: Floats, n_groups: int | None, max_distance: float = MAX_DISTANCE
) -> list[list[str]]:
    return [[texts[row] for row in rows] for rows in cluster(vectors, n_groups, max_distance)]
