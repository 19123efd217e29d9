"""Checked verdicts improve the others.

A comment's score is its lean, plus what a ridge regression on the other comments' leans predicts
of it. Checked comments have their true side and more weight, and they set the thresholds.
Without checks the other comments pull towards the larger side, so then nothing is changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..thread.post import SIDES, Verdict
from .verdicts import LEAN, p_neither

MIN_CHECKS = 10
_CHECK_WEIGHT = 5.0
_NEIGHBOURS = 1.5
_RIDGE = 1.0
_SHARPNESS = 2.5  # log odds of `for`, for each unit of score
_THRESHOLD_SPREAD = 0.75  # of the priors, in log odds
_SILENCE_SPREAD = 1.5

Floats = NDArray[np.floating[Any]]


class SideLearner:
    """For the comments on one question. `vectors` gives unit rows for a list of posts."""

    def __init__(self, guesses: Mapping[int, Verdict], vectors: Callable[[list[int]], Any]) -> None:
        self._posts = [post for post, verdict in guesses.items() if verdict.lean is not None]
        self._rows = {post: row for row, post in enumerate(self._posts)}
        self._vectors = vectors
        verdicts = [guesses[post] for post in self._posts]
        self._leans = np.array([verdict.lean for verdict in verdicts], float)
        self._silence = _logit(np.array(list(map(p_neither, verdicts)), float))

    def learn(
        self, checks: Mapping[int, str], posts: Iterable[int] | None = None
    ) -> dict[int, Verdict]:
        """New verdicts for these posts, or for all. Empty until there are enough checks."""
        checks = {post: side for post, side in checks.items() if post in self._rows}
        if len(checks) < MIN_CHECKS:
            return {}
        checked = np.array([self._rows[post] for post in checks])
        truth = np.array([LEAN[side] for side in checks.values()])
        wanted = self._posts if posts is None else [post for post in posts if post in self._rows]
        rows = np.array([*checked, *(self._rows[post] for post in wanted)])
        odds = _SHARPNESS * (self._leans[rows] + _NEIGHBOURS * self._predict(checked, truth, rows))
        silence, n, took_side = self._silence[rows], len(checked), truth != 0
        odds += _shift(odds[:n][took_side], truth[took_side] > 0, _THRESHOLD_SPREAD)
        silence += _shift(silence[:n], ~took_side, _SILENCE_SPREAD)
        p_for, p_neither = _sigmoid(odds[n:]), _sigmoid(silence[n:])
        table = np.stack([p_for * (1 - p_neither), (1 - p_for) * (1 - p_neither), p_neither], 1)
        return {
            post: Verdict(SIDES[own.index(max(own))], max(own), own[0] - own[1])
            for post, own in zip(wanted, table.round(4).tolist(), strict=True)
        }

    def _predict(self, checked: NDArray[Any], truth: NDArray[Any], rows: NDArray[Any]) -> Floats:
        """What the regression says of each of `rows` when that row is left out."""
        features, gram = self._features
        targets, weights = self._leans.copy(), np.ones(len(self._leans))
        targets[checked], weights[checked] = truth, _CHECK_WEIGHT
        targets -= np.average(targets, weights=weights)
        inverse = np.linalg.inv(
            gram + (_CHECK_WEIGHT - 1) * features[checked].T @ features[checked]
        )
        own = features[rows] @ inverse
        fitted = own @ (features.T @ (weights * targets).astype(features.dtype))
        leverage = weights[rows] * (own * features[rows]).sum(1)
        return (fitted - leverage * targets[rows]) / (1 - leverage)

    @cached_property
    def _features(self) -> tuple[Floats, Floats]:
        """The vectors, and their Gram matrix with the ridge's penalty added."""
        features = self._vectors(self._posts)
        penalty = _RIDGE * np.eye(features.shape[1], dtype=features.dtype)
        return features, features.T @ features + penalty


def _shift(odds: Floats, truth: NDArray[np.bool_], spread: float) -> float:
    """The likeliest constant to add to these log odds, under a normal prior."""
    shifts = np.linspace(-8, 8, 321)
    margins = (odds + shifts[:, None]) * np.where(truth, 1, -1)
    losses = np.logaddexp(0, -margins).sum(1) + (shifts / spread) ** 2 / 2
    return float(shifts[losses.argmin()])


def _logit(p: Floats) -> Floats:
    p = p.clip(0.01, 0.99)
    return np.log(p / (1 - p))


def _sigmoid(odds: Floats) -> Floats:
    return (1 + np.tanh(odds / 2)) / 2
