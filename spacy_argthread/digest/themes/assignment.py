"""Gives each comment its themes. Every function returns them by comment, the main one first."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .clustering import cluster
from .old_encoder import Floats
from .space import Ints, Mix, Space, chunks, sample, unit
from .theme import MAX_THEMES_EACH

MAX_SAMPLE = 1500
_FEWEST, _MOST = 8, 25
_PER_THEME = 4  # comments, at the least on average
_MIN_FIT = 0.17
_MAX_UNASSIGNED = 0.05
_CODEBOOK_MIX = Mix(words=0.7, wording=0.4)
_N_NEIGHBOURS = 6
_NEIGHBOURS_SAY = 0.5
_SECOND_QUANTILE = 0.35
_MIN_SECOND_FIT = 0.28


def count_themes(space: Space) -> int:
    """A debate on one subject has fewer points than a consultation on a whole town."""
    n = space.n_comments
    wanted = round(math.sqrt(n) * (0.62 if space.has_one_subject else 1.15))
    return max(2, min(max(wanted, _FEWEST), _MOST, n // _PER_THEME))


def discover(space: Space, numbers: Ints, n_posts: Ints, n_themes: int, n_sampled: int) -> Ints:
    """The main theme of each of these comments, or -1. `n_posts` counts their copies.

    Themes are found in a sample, and the other comments go to the nearest theme's centre.
    """
    some = sample(numbers, n_sampled)
    views = [space.texts(some, mix) for mix in space.mixes]
    labels = cluster(views, n_themes, min_size=2 + len(some) // 200)
    if labels.max() < 0:
        return np.full(len(numbers), -1)
    sums = np.eye(labels.max() + 2, dtype=np.float32)[labels, :-1].T @ views[0]
    fits = np.concatenate([space.texts(part, Mix()) @ unit(sums).T for part in chunks(numbers)])

    # A comment is not its own evidence: it is measured against the rest of its group.
    rows, own = np.searchsorted(numbers, some)[labels >= 0], labels[labels >= 0]
    vectors = views[0][labels >= 0]
    main = fits.argmax(axis=1)
    if not space.has_one_subject:
        own = main[rows]
    main[rows] = own
    is_member = own == labels[labels >= 0]
    fits[rows, own] = (unit(sums[own] - vectors * is_member[:, None]) * vectors).sum(axis=1)
    fit = fits[np.arange(len(main)), main]

    worst = np.argsort(fit, kind="stable")
    spared = np.cumsum(n_posts[worst]) <= _MAX_UNASSIGNED * n_posts.sum()
    main[worst[spared & (fit[worst] < _MIN_FIT)]] = -1
    main[~fits.any(axis=1)] = -1
    return main


def match(space: Space, descriptions: Ints, examples: Sequence[Ints]) -> Ints:
    """For each comment the closest description, or -1. All are numbers of the space's texts.

    A comment's nearest neighbours have a say, since one of them may use the description's words.
    """
    # A codebook has a style of its own, which its mean takes away if it has themes enough.
    own_mean = max(0.0, 1 - 3 / len(descriptions))
    targets = space.texts(descriptions, _CODEBOOK_MIX, own_mean)
    for target, own in zip(targets, examples, strict=True):
        if len(own):
            target += space.texts(own, _CODEBOOK_MIX).sum(axis=0)
    targets = unit(targets)

    numbers = np.arange(space.n_comments)
    some = sample(numbers, MAX_SAMPLE)
    known = space.texts(some, _CODEBOOK_MIX)
    known_fits = known @ targets.T
    say = _NEIGHBOURS_SAY * (1 + space.has_one_subject)
    main, best = [], []
    for part in chunks(numbers):
        vectors = space.texts(part, _CODEBOOK_MIX)
        fits = vectors @ targets.T
        likeness = (vectors @ known.T).clip(0) * (part[:, None] != some)
        farthest = np.sort(likeness, axis=1)[:, -min(_N_NEIGHBOURS, len(some)), None]
        likeness *= likeness >= farthest
        heard = likeness @ known_fits / likeness.sum(axis=1, keepdims=True).clip(1)
        fits += say * heard
        main.append(fits.argmax(axis=1))
        best.append(fits.max(axis=1))
    fit = np.concatenate(best)
    least = _least_fit(space, float(np.median(fit)), all(map(len, examples)))
    return np.where(fit >= least, np.concatenate(main), -1)


def _least_fit(space: Space, median: float, has_examples: bool) -> float:
    """The less of the input a codebook covers, the likelier it is that a weak match is wrong.

    That cannot be told in a debate on one subject, whose points are all close together.
    """
    least = 0.02 if space.has_one_subject else min(max(0.42 - median, 0.08), 0.27)
    return max(least, 0.2 * has_examples) * (1 if space.has_meaning else 0.6)


def centres(space: Space, members: Sequence[Ints]) -> Floats:
    """Of each theme's comments. A theme with none has a centre of zeros."""
    return unit(np.stack([space.texts(sample(own, 500), Mix()).sum(axis=0) for own in members]))


def add_further_themes(space: Space, main: Ints, n_themes: int) -> list[list[int]]:
    """A comment also has a theme that one of its sentences fits as well as most members do."""
    members = [np.flatnonzero(main == theme) for theme in range(n_themes)]
    middles = centres(space, members)
    fits = []
    for part in chunks(np.arange(len(main))):
        by_sentence = space.sentences(part, Mix()) @ middles.T
        fits.append(np.maximum.reduceat(by_sentence, space.starts[part] - space.starts[part[0]]))
    fit = np.concatenate(fits)
    usual = [
        np.quantile(fit[own, theme], _SECOND_QUANTILE) if len(own) else 1
        for theme, own in enumerate(members)
    ]
    margins = fit - np.maximum(usual, _MIN_SECOND_FIT)
    assigned = []
    for first, margin in zip(main.tolist(), margins, strict=True):
        further = sorted(np.flatnonzero(margin >= 0).tolist(), key=lambda theme: -margin[theme])
        themes = list(dict.fromkeys([first, *further]))[:MAX_THEMES_EACH]
        assigned.append(themes if first >= 0 else [])
    return assigned
