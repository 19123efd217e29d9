"""Precision, recall and F1 of predicted threads against gold ones, as fractions.

Both sides of a (gold, predicted) pair need the same sentences. Links are scored over links
alone: "no link" earns nothing, and a gold link that no candidate could reach is a miss. A post
that occurs in several threads counts once. Sentences with no gold label are left out, and a score
with nothing to count is None.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ..errors import ThreadError
from .post import LINK_LABELS, ROLES, SIDES, Link, Post, Sentence
from .schema import Thread
from .senses import RELATION_LABELS
from .verdicts import verdict

ThreadPairs = Iterable[tuple[Thread, Thread]]
Aligned = tuple[str, Sentence, Sentence]  # post id, gold, predicted
Scores = dict[str, float | None]


@dataclass
class _Tally:
    hits: int = 0
    gold: int = 0
    predicted: int = 0

    def add(self, gold: Hashable, predicted: Hashable) -> None:
        """Count one sentence. A false value means that a side has nothing here."""
        self.gold += bool(gold)
        self.predicted += bool(predicted)
        self.hits += bool(gold) and gold == predicted

    @property
    def f(self) -> float | None:
        total = self.gold + self.predicted
        return 2 * self.hits / total if total else None

    def scores(self, name: str) -> Scores:
        if self.f is None:
            return {f"{name}_{kind}": None for kind in "prf"}
        precision, recall = self.hits / max(self.predicted, 1), self.hits / max(self.gold, 1)
        return {f"{name}_p": precision, f"{name}_r": recall, f"{name}_f": self.f}


def score_threads(pairs: ThreadPairs) -> Scores:
    """The keys of relations are there only if the gold has any."""
    pairs = list(pairs)
    scores = score_sentences(list(align(pairs))) | score_verdicts(pairs)
    relations = score_relations(pairs)
    return scores if relations["relation_acc"] is None else scores | relations


def score_sentences(sentences: list[Aligned]) -> Scores:
    return _roles(sentences) | _intra(sentences) | _inter(sentences)


def score_roles(pairs: ThreadPairs) -> Scores:
    return _roles(align(pairs))


def score_intra(pairs: ThreadPairs) -> Scores:
    return _intra(align(pairs))


def score_inter(pairs: ThreadPairs) -> Scores:
    pairs = list(pairs)
    return _inter(align(pairs)) | score_verdicts(pairs)


def score_verdicts(pairs: ThreadPairs) -> Scores:
    """Of the posts whose gold has a verdict, or else every role and the side of every link to
    the parent."""
    found = [
        (_side(gold) if _is_given(gold) else verdict(gold), _side(guess))
        for _, gold, guess in _align_posts(pairs)
        if _is_given(gold) or (gold.parent is not None and _states_verdict(gold))
    ]
    opposite = [{*both} == {"for", "against"} for both in found]
    return {
        "verdict_macro_f": _score_classes(found, SIDES, "macro")["macro"],
        "verdict_acc": fmean(gold == guess for gold, guess in found) if found else None,
        "verdict_reversed": fmean(opposite) if found else None,
    }


def _is_given(post: Post) -> bool:
    """A verdict with a score is a model's, which gold that was made from its output may keep."""
    return post.verdict is not None and post.verdict.score is None


def _side(post: Post) -> str:
    return post.verdict.side if post.verdict else verdict(post)


def _states_verdict(post: Post) -> bool:
    return all(
        (s.role or s.quote or s.code)
        and not (s.link and s.link.post == post.parent and not (s.link.label or s.link.neutral))
        for s in post.sentences or ()
    )


def score_relations(pairs: ThreadPairs) -> Scores:
    """Macro averages are over the gold's classes. Micro ones give "no relation" no credit."""
    found = [
        (gold.relation, guess.relation)
        for thread, (_, gold, guess) in _align(pairs)
        if gold.relation or states_no_relation(thread)
    ]
    labels = [(a.label if a else None, b.label if b else None) for a, b in found]
    senses = [
        (gold and gold.sense, guess and guess.sense)
        for gold, guess in found
        if not gold or gold.sense
    ]
    each = _score_classes(labels, RELATION_LABELS, "relation_macro_f")
    return each | score_labels(labels, "relation") | score_labels(senses, "sense")


def score_labels(labels: Sequence[tuple[Any, Any]], name: str) -> Scores:
    """Of (gold, predicted) labels, where None means that there is none."""
    micro, stated = _Tally(), [gold == guess for gold, guess in labels if gold]
    for gold, guess in labels:
        micro.add(gold, guess)
    classes = tuple(sorted({gold for gold, _ in labels if gold}))
    return {
        f"{name}_acc": fmean(stated) if stated else None,
        f"{name}_macro_f": _score_classes(labels, classes, "macro")["macro"],
        f"{name}_micro_f": micro.f,
    }


def states_no_relation(thread: Thread) -> bool:
    """Whether a gold sentence with no relation is known to have none."""
    taught = thread.meta.get("supervises")
    return isinstance(taught, list | tuple) and "no_relation" in taught


def _roles(sentences: Iterable[Aligned]) -> Scores:
    labels = [(gold.role, guess.role) for _, gold, guess in sentences if gold.role]
    return _score_classes(labels, ROLES, "role_macro_f")


def _intra(sentences: Iterable[Aligned]) -> Scores:
    return _score_links(list(_links(sentences, within=True)), "intra")


def _inter(sentences: Iterable[Aligned]) -> Scores:
    """Also the sides, which are judged on the reply links that were found."""
    links = list(_links(sentences, within=False))
    found = [(a, b) for a, b in links if a and b and place(a) == place(b)]
    stances = [(gold.label, guess.label) for gold, guess in found if gold.label]
    given = [a.label == b.label for a, b in found if b.label and (a.label or a.neutral)]
    return {
        **_score_links(links, "inter"),
        **_score_classes(stances, LINK_LABELS, "stance_macro_f"),
        "side_p": fmean(given) if given else None,
    }


def _score_classes(
    labels: Iterable[tuple[str | None, str | None]], classes: tuple[str, ...], macro: str
) -> Scores:
    tallies = {name: _Tally() for name in classes}
    for gold, guess in labels:
        for name, tally in tallies.items():
            tally.add(gold == name, guess == name)
    each = [tally.f for tally in tallies.values()]
    scores: Scores = {macro: None if set(each) <= {None} else fmean(f or 0.0 for f in each)}
    for name, tally in tallies.items():
        scores |= tally.scores(name)
    return scores


def _score_links(links: list[tuple[Link | None, Link | None]], name: str) -> Scores:
    plain, labelled = _Tally(), _Tally()
    for gold, guess in links:
        plain.add(place(gold), place(guess))
        labelled.add(gold and (place(gold), gold.label), guess and (place(guess), guess.label))
    return plain.scores(name) | {f"{name}_labelled_f": labelled.f}


def place(link: Link | None) -> tuple[str, int] | None:
    return (link.post, link.sentence) if link else None


def _links(
    sentences: Iterable[Aligned], *, within: bool
) -> Iterator[tuple[Link | None, Link | None]]:
    for post_id, gold, guess in sentences:
        if gold.role or gold.link or gold.no_link:
            wanted, got = (
                link if link and (link.post == post_id) == within else None
                for link in (gold.link, guess.link)
            )
            yield wanted, got


def align(pairs: ThreadPairs) -> Iterator[Aligned]:
    return (aligned for _, aligned in _align(pairs))


def _align(pairs: ThreadPairs) -> Iterator[tuple[Thread, Aligned]]:
    for thread, gold, guess in _align_posts(pairs):
        for pair in zip(gold.sentences or (), guess.sentences or (), strict=True):
            yield thread, (gold.id, *pair)


def _align_posts(pairs: ThreadPairs) -> Iterator[tuple[Thread, Post, Post]]:
    seen = set()
    for gold, predicted in pairs:
        guesses = {post.id: post for post in predicted.posts}
        for post in gold.posts:
            if post.sentences is None or (post.id, post.text) in seen:
                continue
            seen.add((post.id, post.text))
            guess = guesses.get(post.id) or Post("")
            if _bounds(post) != _bounds(guess):
                reason = "cannot be scored: its predicted sentences are not the gold ones"
                raise ThreadError(reason, gold.source, gold.id, post.id)
            yield gold, post, guess


def _bounds(post: Post) -> list[tuple[int, int]]:
    return [(sentence.start, sentence.end) for sentence in post.sentences or ()]
