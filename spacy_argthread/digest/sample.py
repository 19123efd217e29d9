"""A seeded random sample for a reviewer to check, and what it says of the model on this data.

The model learns from the very checks that measure it. So each checked comment is compared with a
guess that was made without its check, by cross-fitting.
"""

from __future__ import annotations

import hashlib
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ..privacy.ids import lasting_id, writer_key
from ..thread import Thread, tree
from ..thread.post import SIDES
from .intervals import Stratum, stratified, wilson
from .verdicts import lean_of

if TYPE_CHECKING:
    from .findings import Findings

MIN_CHECKED = 20
_FOLDS = 5

Step = list[int]  # posts that are checked together
T = TypeVar("T")


def draw_lots(threads: Iterable[Thread]) -> list[bytes]:
    """For each post in reading order. It comes from the text, so rows may move or be added."""
    posts = [
        (thread.question or "", thread.posts[position])
        for thread in threads
        for position, _ in tree.walk(thread.parents())
    ]

    def writer(number: int) -> tuple[Any, ...]:
        question, post = posts[number]
        return question, str(post.extra.get("row") or writer_key(post)), len(post.id), post.id

    seen: Counter[str] = Counter()
    lots = [b""] * len(posts)
    for number in sorted(range(len(posts)), key=writer):
        text = posts[number][1].text
        lots[number] = _hash(f"{seen[text]} {text}")
        seen[text] += 1
    return lots


class Sample:
    """`steps` are all that can be checked, in a random order, and the first `n_checked` are done.

    Sides are counted by person, so where a model judged them a step is one person's answers.
    """

    def __init__(self, findings: Findings, *, themes_alone: bool = False) -> None:
        self._findings, lots = findings, findings.consultation.lots
        guesses = {} if themes_alone else findings.consultation.guesses
        self.is_of_people = bool(guesses)
        steps: dict[int, Step] = defaultdict(list)
        for post in findings.answers:
            if post in guesses if guesses else findings.has_guessed_themes(post):
                steps[findings.person(post) if guesses else post].append(post)
        self._done = findings.checks if guesses else findings.edited.themes
        # Hashed again, or those who wrote more would come sooner.
        self.steps = sorted(steps.values(), key=lambda s: _hash(min(lots[p] for p in s).hex()))
        self.n_checked = self._run(self.steps)
        if self.n_checked < MIN_CHECKED <= len(self._done):
            earlier = sorted(steps.values(), key=self._lot_of_version_1)
            if (n_checked := self._run(earlier)) >= MIN_CHECKED:
                self.steps, self.n_checked = earlier, n_checked

    @property
    def n_needed(self) -> int:
        return min(MIN_CHECKED, len(self.steps))

    def unchecked(self) -> Iterator[Step]:
        return (step for step in self.steps if not all(map(self._findings.is_checked, step)))

    def most_doubted(self) -> list[Step]:
        """The steps that would teach most. Of a set of copies, one will do."""
        findings, originals = self._findings, self._findings.consultation.originals
        doubts = {post: d for own in findings.codings.values() for post, d in own.doubt.items()}

        def doubt(post: int) -> float:
            own = findings.verdicts.get(post)
            if own is None or post in findings.checks or originals.get(post, post) != post:
                return doubts.get(post, 0.0)
            sure = abs(lean_of(own)) if own.score is None else own.score
            return doubts.get(post, 0.0) + 2 * (1 - sure)

        return sorted(self.unchecked(), key=lambda step: -max(map(doubt, step)))

    @cached_property
    def figures(self) -> dict[str, Any] | None:
        """The `sample` of the JSON digest. None until enough has been checked."""
        checked = self.steps[: self.n_checked]
        if not checked or len(checked) < self.n_needed:
            may_have_themes = self.is_of_people and self._findings.edited.themes
            return Sample(self._findings, themes_alone=True).figures if may_have_themes else None
        found: dict[str, Any] = {
            "checked": len(checked),
            "of": len(self.steps),
            "comments": sum(map(len, checked)),
            "theme_accuracy": self._theme_accuracy(checked),
            "verdict_accuracy": None,
            "shares": None,
        }
        if self.is_of_people:
            guessed, people = self._guessed_sides(), [self._findings.person(s[0]) for s in checked]
            pairs = [(guessed[person], self._findings.sides[person]) for person in people]
            found["verdict_accuracy"] = self._accuracy([guess == truth for guess, truth in pairs])
            sizes, seen = Counter(guessed.values()), Counter(pairs)
            found["shares"] = {s: stratified(strata(s, sizes, seen))._asdict() for s in SIDES}
        return found

    def _run(self, steps: list[Step]) -> int:
        """Only an unbroken run from the first counts: without its hard cases it is not random."""
        undone = (n for n, step in enumerate(steps) if not all(p in self._done for p in step))
        return next(undone, len(steps))

    def _lot_of_version_1(self, step: Step) -> bytes:
        """The order in which release 0.3.0 offered them, for a sample that was checked then."""
        entry = self._findings.corpus.entries[step[0]]
        return _hash(f"{entry.thread} {lasting_id(entry.post.id)}")

    def _guessed_sides(self) -> dict[int, str]:
        """By person, each without the checks of that person's own answers."""
        findings = self._findings
        guesses = {post: findings.verdicts[post] for step in self.steps for post in step}
        for fold in _folds([s for s in self.steps if any(post in findings.checks for post in s)]):
            guesses |= findings.guesses_without({post for step in fold for post in step})
        return findings.sides_by(guesses)

    def _theme_accuracy(self, checked: list[Step]) -> dict[str, float] | None:
        findings = self._findings
        steps = [list(filter(findings.has_guessed_themes, step)) for step in checked]
        if not any(steps) or not all(p in findings.edited.themes for step in steps for p in step):
            return None
        folds = [{post for step in fold for post in step} for fold in _folds(steps)]
        pairs = (
            (guess, findings.assigned[p]) for p, guess in findings.themes_without(folds).items()
        )
        return self._accuracy([guess in truth if guess else not truth for guess, truth in pairs])

    def _accuracy(self, right: list[bool]) -> dict[str, float]:
        """It is said of the comments that nobody checked, so a small crowd does not narrow it."""
        size = self.n_checked if self.n_checked == len(self.steps) else sys.maxsize
        return wilson(size, self.n_checked, sum(right) / len(right))._asdict()


def strata(side: str, sizes: Counter[str], seen: Counter[tuple[str, str]]) -> list[Stratum]:
    """How many truly take `side`, by the model's guess. `seen` counts pairs of guess and truth."""
    checked = {guess: sum(seen[guess, truth] for truth in SIDES) for guess in SIDES}
    return [
        Stratum(sizes[guess], n, seen[guess, side] / n if n else float(guess == side))
        for guess, n in checked.items()
    ]


def _folds(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start::_FOLDS] for start in range(min(_FOLDS, len(items))))


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="backslashreplace")).digest()
