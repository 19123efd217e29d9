"""Gives comments their codes by a linear model, which learns from checks.

A code starts as one vector. With no seeds, it then moves towards the comments that it attracts.
Checks train a logistic regression on what these vectors get wrong, in which "no theme" is one more
class. A comment's main code is the likeliest for the whole of it, and each point that clearly fits
another code adds that one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from .codebook import Code
from .embedding import draw, unit
from .encoder import Floats
from .points import Points

_SHARPNESS = 20.0  # turns a cosine into a logit
_NEW_NAME_WEIGHT = 0.5  # beside a found theme's seeds
_PRIOR_WEIGHT = 0.5
_OWN_SHARE = 0.6  # of a comment itself, beside its context, when an encoder reads a codebook
# A codebook's descriptions share a style, which their mean shows if there are more than a few.
_CENTRING, _FEW_CODES = 0.7, 3
_N_ROUNDS = 4
_MAX_SAMPLE = 2000
_MIN_FURTHER, _MIN_BARE = 0.35, 0.5  # the least cosines for a further code, and of a bare verdict
_FEW_CLASSES = 14
_UNFIT = -10.0  # the logit of a code that none of a comment's words fit, which checks can outweigh
_PENALTIES = (20.0, 2.0, 0.05)  # on the change of scale, the intercepts and the weights


class _Least(NamedTuple):
    """The least cosines that fit: with seeds, with a description, and as a share of its best
    match, since descriptions differ in how near they come to people's words."""

    seeded: float
    described: float
    share: float


# By words alone, texts on one subject have little in common, and unrelated ones have nothing.
_BY_MEANING, _BY_WORDS = _Least(0.18, 0.08, 0.28), _Least(0.05, 0.02, 0.1)


class Guess(NamedTuple):
    """`codes` and `doubt` go by post. `fits` are those of each distinct text to each code."""

    codes: list[list[int]]
    doubt: Floats
    fits: Floats


def prototype(points: Points, code: Code) -> Floats:
    """A found theme's name adds nothing while it is one of its own points."""
    text = code.former_text or code.text
    vector = points.embed(code.examples).sum(axis=0)
    if not code.seeds:
        return unit(vector + points.embed([text])[0])
    own_words = text.removesuffix(points.language.and_more).casefold().rstrip("…")
    if own_words not in " ".join(" ".join(code.seeds).split()).casefold():
        vector += _NEW_NAME_WEIGHT * points.embed([text])[0]
    return unit(vector + unit(points.embed(code.seeds).sum(axis=0)))


def classify(points: Points, codes: Sequence[Code], known: Mapping[int, list[int]]) -> Guess:
    """`known` has the codes of the checked posts. Both are given by their places."""
    n_posts, none = len(points.posts), len(codes)
    if not codes or not n_posts:
        fits = np.zeros((len(points.texts), len(codes)), np.float32)
        return Guess([[] for _ in range(n_posts)], np.zeros(n_posts, np.float32), fits)
    inputs = _inputs(points, codes)
    logits, fits = _untaught(points, inputs, codes)
    if known:
        logits, weights = _taught(inputs, logits, known)
        fits += points.vectors @ weights[:, :none] / _SHARPNESS
    chances = softmax(logits, axis=1)
    is_answer = ~np.isin(points.posts, list(points.set_aside))
    main = np.where(is_answer, chances.argmax(axis=1), none)

    assigned = [[code] if code != none else [] for code in main.tolist()]
    nearest, fit = fits.argmax(axis=1)[points.rows], fits.max(axis=1)[points.rows]
    has_others = np.bincount(points.owners, points.is_point)[points.owners] > 1
    further = np.flatnonzero(points.is_point & has_others & (fit >= _MIN_FURTHER))
    for piece in further[np.argsort(-fit[further], kind="stable")]:
        if nearest[piece] not in (own := assigned[points.owners[piece]]):
            own.append(int(nearest[piece]))
    second, first = np.sort(chances, axis=1)[:, -2:].T
    return Guess(assigned, (1 - first + second).astype(np.float32), fits)


def held_out(
    points: Points,
    codes: Sequence[Code],
    known: Mapping[int, list[int]],
    folds: Iterable[Collection[int]],
) -> dict[int, list[int]]:
    """For each checked post of a fold, the main code, if any, that the other checks teach."""
    places = sorted(known)
    guesses: dict[int, list[int]] = {}
    inputs = _inputs(points, codes)
    inputs, logits = inputs[places], _untaught(points, inputs, codes)[0][places]
    for fold in folds:
        seen = {row: known[place] for row, place in enumerate(places) if place not in fold}
        mains = (_taught(inputs, logits, seen)[0] if seen else logits).argmax(axis=1).tolist()
        pairs = zip(places, mains, strict=True)
        guesses |= {place: [main] * (main < len(codes)) for place, main in pairs if place in fold}
    return guesses


def _inputs(points: Points, codes: Sequence[Code]) -> Floats:
    """An encoder needs less help from neighbours, who outvote a codebook's small themes."""
    if points.encoder is None or any(code.seeds for code in codes):
        return points.contexts
    return _OWN_SHARE * points.post_vectors + (1 - _OWN_SHARE) * points.contexts


def _untaught(points: Points, inputs: Floats, codes: Sequence[Code]) -> tuple[Floats, Floats]:
    """Each post's logits, of which the last is for no theme, and each text's fit to each code."""
    is_seeded = np.array([bool(code.seeds) for code in codes])
    stated = np.stack([prototype(points, code) for code in codes])
    if (n_described := (~is_seeded).sum()) > _FEW_CODES:
        style = (1 - _FEW_CODES / n_described) * stated[~is_seeded].mean(axis=0)
        stated[~is_seeded] = unit(stated[~is_seeded] - _CENTRING * style)
    vectors, priors = _adapted(points, inputs, stated, is_seeded)
    fits = points.vectors @ vectors.T
    for place, code in enumerate(codes):
        fits[points.denying(code.former_text or code.name), place] = -1

    is_fit = _fitting(points, fits, is_seeded)
    logits = _SHARPNESS * inputs @ vectors.T + priors + _UNFIT * ~is_fit
    fitting = np.where(is_fit, logits, -np.inf).max(axis=1)
    no_theme = np.where(is_fit.any(axis=1), fitting - 4, logits.max(axis=1) + 1)
    return np.column_stack([logits, no_theme]), fits


def _least(points: Points) -> _Least:
    return _BY_MEANING if points.encoder else _BY_WORDS


def _fitting(points: Points, fits: Floats, is_seeded: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each post and code, whether some of the post's own words fit.

    A bare verdict makes no theme, but a codebook may have one for it: "Opposed, with no reason".
    """
    counts = points.is_point | ~points.has_point[points.owners]
    best = np.maximum.reduceat(np.where(counts[:, None], fits[points.rows], -1), points.starts[:-1])
    least = _least(points)
    described = np.maximum(least.described, least.share * best.max(axis=0))
    by_point = best >= np.where(is_seeded, least.seeded, described)
    return np.where(points.has_point[:, None], by_point, (best >= _MIN_BARE) & ~is_seeded)


def _adapted(
    points: Points, inputs: Floats, stated: Floats, is_seeded: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Each code's vector, and the log of how common it is, by expectation maximisation."""
    sample = inputs[draw(points.distinct, _MAX_SAMPLE)]
    vectors = stated
    for _ in range(_N_ROUNDS):
        shares = softmax(_SHARPNESS * sample @ vectors.T, axis=1)
        shares *= sample @ stated.T >= _least(points).described
        sums = shares.T @ sample
        # A code with few comments moves little, so that a stray one cannot capture it.
        moved = unit(stated + sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 2))
        vectors = np.where(is_seeded[:, None], stated, moved)
    return vectors, _PRIOR_WEIGHT * np.log(shares.sum(axis=0) + 1)


def _taught(
    inputs: Floats, logits: Floats, known: Mapping[int, list[int]]
) -> tuple[Floats, Floats]:
    """The logits after learning, and the weights that were learned: (width, n_classes)."""
    places, n_classes = sorted(known), logits.shape[1]
    targets = np.zeros((len(places), n_classes), np.float32)
    for row, place in enumerate(places):
        own = known[place] or [n_classes - 1]
        targets[row, own] = 1
        targets[row, own[0]] = 2
    targets /= targets.sum(axis=1, keepdims=True)
    logits = logits - logits.mean(axis=1, keepdims=True)
    x, offsets = inputs[places], logits[places]
    penalties = np.repeat(_PENALTIES, [1, n_classes, x.shape[1] * n_classes])
    # In a long codebook a code's absence from a few checks says little.
    penalties *= max(1, n_classes / _FEW_CLASSES) ** 2

    def parts(theta: NDArray[np.float64]) -> tuple[float, Floats, Floats]:
        rest = theta[1:].astype(np.float32).reshape(-1, n_classes)
        return 1 + theta[0], rest[0], rest[1:]

    def loss(theta: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scale, intercepts, weights = parts(theta)
        chances = softmax(scale * offsets + intercepts + x @ weights, axis=1)
        errors = chances - targets
        gradient = np.r_[(errors * offsets).sum(), errors.sum(axis=0), (x.T @ errors).ravel()]
        value = -(targets * np.log(chances + 1e-12)).sum() + penalties @ theta**2 / 2
        return value, gradient + penalties * theta

    options = {"maxiter": 30, "maxcor": 5}
    best = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B", options=options)
    scale, intercepts, weights = parts(best.x)
    return scale * logits + intercepts + inputs @ weights, weights
