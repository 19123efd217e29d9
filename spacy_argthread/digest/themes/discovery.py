"""Finds a question's themes by clustering a bounded sample of its points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import ArgthreadError, brief
from ..meaning import read_wording
from .clustering import MAX_DISTANCE, cluster, cohesion, cores
from .codebook import Code
from .coding import Coding, merged
from .embedding import Ints, draw, unit
from .encoder import Floats
from .headings import choose_headings
from .points import Points

MIN_COMMENTS = 8
_MAX_SAMPLE = 1500
_SPLIT_FROM = 120  # comments
_MAX_SUBTHEMES = 6
_MAX_DISTANCE_BY_WORDS, _JAPANESE_MAX_DISTANCE = 0.92, 0.62
_LEAST_COHESION, _NO_STRAYS = 0.27, 0.04  # a group with that share of the points needs none
_SAME_NAME = 0.75  # a cosine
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
    found = _groups(points, vectors, n_themes)
    if n_themes is None:
        found = _shared_concerns(found, points.embed(texts), points.owners[pieces]) or found
    groups = [[texts[row] for row in rows] for rows in found]
    names = choose_headings(points, groups)
    while n_themes is None and len(joined := _join_namesakes(points, groups, names)) < len(groups):
        groups, names = joined, choose_headings(points, joined)
    themes = [
        Code(f"t{number}", name, question=points.question, seeds=tuple(group))
        for number, (name, group) in enumerate(zip(names, groups, strict=True), first)
    ]
    codes = list(themes)
    for theme in themes:
        n_comments = len(theme.seeds) / len(texts) * len(points.distinct)
        if n_comments >= _SPLIT_FROM:
            n_parts = min(_MAX_SUBTHEMES, round(math.sqrt(n_comments) / 4))
            parts = _parts(points, theme.seeds, n_parts)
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
    halves = _parts(points, texts, 2)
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


def _shared_concerns(groups: list[Ints], vectors: Floats, owners: Ints) -> list[Ints]:
    """Strays can form a group of their own, and so can the sentences of one comment."""
    many = _NO_STRAYS * sum(map(len, groups))
    return [
        rows
        for rows, alike in zip(groups, cohesion(vectors, groups), strict=True)
        if len(set(owners[rows])) > 1 and (alike >= _LEAST_COHESION or len(rows) >= many)
    ]


def _join_namesakes(points: Points, groups: list[list[str]], names: list[str]) -> list[list[str]]:
    """Where most people say one thing, centring leaves only their wordings to tell apart. The
    encoder alone still sees that "Longer journeys" are "Extended journey times"."""
    if points.encoder is None:
        return groups
    vectors = points.encoder.encode([name.removesuffix(points.language.and_more) for name in names])
    signs = [read_wording(name).sign for name in names]
    joined: dict[int, list[str]] = {}
    for n, group in enumerate(groups):
        same = (m for m in joined if signs[m] == signs[n] and vectors[m] @ vectors[n] > _SAME_NAME)
        joined.setdefault(next(same, n), []).extend(group)
    return sorted(joined.values(), key=len, reverse=True)


def _groups(points: Points, vectors: Floats, n_groups: int | None) -> list[Ints]:
    """Words alone set like points so far apart that a theme needs all of its group. In Japanese
    the encoder sets unlike ones closer together."""
    if points.encoder is None:
        return cluster(vectors, n_groups, _MAX_DISTANCE_BY_WORDS, by_words=True)
    distance = _JAPANESE_MAX_DISTANCE if points.corpus.languages[0] == "ja" else MAX_DISTANCE
    return cores(vectors, cluster(vectors, n_groups, distance))


def _parts(points: Points, texts: Sequence[str], n_parts: int) -> list[list[str]]:
    return [[texts[row] for row in rows] for rows in cluster(points.embed(texts), n_parts)]
