"""Scores over seeds, paired tests, and scores by depth."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from scipy.stats import spearmanr, wilcoxon

from spacy_argthread.thread import Thread, tree
from spacy_argthread.thread.scoring import Scores, score_threads
from spacy_argthread.training.folds import group_of

MIN_BIN_THREADS = 10


class Result:
    """One model's predictions for the gold threads: a list for each seed."""

    def __init__(self, title: str, gold: list[Thread], seeds: list[list[Thread]]) -> None:
        self.title, self.gold, self.seeds = title, gold, seeds

    def score(self, members: Iterable[int]) -> Scores:
        """The pooled scores of these threads, averaged over the seeds. A score is None where the
        gold threads have nothing of its kind, whatever was predicted."""
        members = list(members)
        each = [score_threads((self.gold[i], seed[i]) for i in members) for seed in self.seeds]
        possible = score_threads((self.gold[i], self.gold[i]) for i in members)
        return {
            key: None if best is None else fmean(scores[key] or 0.0 for scores in each)
            for key, best in possible.items()
        }

    @cached_property
    def overall(self) -> Scores:
        return self.score(range(len(self.gold)))

    @cached_property
    def by_group(self) -> list[Scores]:
        """For each opening post. Threads that share one are not independent of each other."""
        groups: dict[str, list[int]] = {}
        for i, thread in enumerate(self.gold):
            groups.setdefault(group_of(thread), []).append(i)
        return [self.score(members) for members in groups.values()]


class Comparison(NamedTuple):
    """`difference` is between the pooled scores. The rest is over the opening posts."""

    difference: float
    wins: int
    losses: int
    p: float


def compare(first: Result, second: Result, key: str) -> Comparison | None:
    """The two-sided Wilcoxon signed-rank test, on the two models' scores for each opening post."""
    pairs = [(a[key], b[key]) for a, b in zip(first.by_group, second.by_group, strict=True)]
    # Rounded, so that equal scores and equal differences are ties.
    gaps = [round(a - b, 9) for a, b in pairs if a is not None and b is not None]
    if not gaps:
        return None
    gaps = [gap for gap in gaps if gap]
    return Comparison(
        (first.overall[key] or 0.0) - (second.overall[key] or 0.0),
        sum(gap > 0 for gap in gaps),
        sum(gap < 0 for gap in gaps),
        float(wilcoxon(gaps).pvalue) if gaps else 1.0,
    )


def depth_of(thread: Thread) -> int:
    """The longest chain of replies: 0 for an opening post alone."""
    return max(tree.depths(thread.parents()), default=0)


def depth_bins(threads: list[Thread]) -> dict[str, list[int]]:
    """The threads that have a reply, by depth. Rare depths are joined with their neighbours."""
    depths = [depth_of(thread) for thread in threads]
    least = min(MIN_BIN_THREADS, len(threads) // 4)
    bins: list[list[int]] = []
    for depth in sorted(set(depths) - {0}):
        if not bins or len(bins[-1]) >= least:
            bins.append([])
        bins[-1] += [i for i, own in enumerate(depths) if own == depth]
    if len(bins) > 1 and len(bins[-1]) < least:
        bins[-2:] = [bins[-2] + bins[-1]]
    return {
        "–".join(map(str, sorted({depths[members[0]], depths[members[-1]]}))): members
        for members in bins
    }


def depth_trend(result: Result, key: str) -> tuple[float, float] | None:
    """Spearman's rho between a thread's depth and its own score, and its p."""
    points = [
        (depth, score)
        for i, thread in enumerate(result.gold)
        if (depth := depth_of(thread)) and (score := result.score([i])[key]) is not None
    ]
    if len(points) < 3 or any(len(set(values)) < 2 for values in zip(*points, strict=True)):
        return None
    rho, p = spearmanr(*zip(*points, strict=True))
    return float(rho), float(p)
