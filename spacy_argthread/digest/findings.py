"""Each comment's themes and verdict, once the edits are in and have taught the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from ..thread.post import Verdict
from .claims import Claims
from .consultation import UNJUDGED, Consultation
from .replay import Edited
from .themes import Code, Coding, assign_themes
from .themes.coding import cross_fit
from .verdicts import side_of_person, sides_of_people


class Findings:
    """`claims` are those of the corpus with its sentences corrected.

    A question whose themes and checks are those of the `earlier` findings is not coded again.
    """

    def __init__(
        self,
        consultation: Consultation,
        edited: Edited,
        claims: Claims,
        earlier: Findings | None = None,
    ) -> None:
        self.consultation, self.edited, self.claims = consultation, edited, claims
        self.corpus = claims.corpus
        self._aside = {post for post, is_aside in edited.set_aside.items() if is_aside}
        self._inputs = {text: self._coding_inputs(text) for text in consultation.questions}
        self.codings: dict[str | None, Coding] = {
            text: earlier.codings[text]
            if earlier and earlier._inputs[text] == inputs
            else assign_themes(consultation.questions[text].points, *inputs)
            for text, inputs in self._inputs.items()
        }
        codings = self.codings.values()
        self.assigned = {post: ids for own in codings for post, ids in own.assigned.items()}
        self.themes = {code.id: code for own in codings for code in own.themes}
        answered = {post for post, is_aside in edited.set_aside.items() if not is_aside}
        answered |= {post for post, side in edited.verdicts.items() if side != "neither"}
        self.set_aside = {
            post for own in codings for post in own.set_aside
        } - answered | self._aside
        self.answers = [post for post in self.corpus.comments() if post not in self.set_aside]
        self.checks = {p: side for p, side in edited.verdicts.items() if p not in self.set_aside}
        self.verdicts = self.guesses_without(())
        self.verdicts |= {post: Verdict(side) for post, side in self.checks.items()}

    def themes_without(self, folds: list[set[int]]) -> dict[int, str | None]:
        """The main theme of each post of a fold, as taught by the checks outside that fold."""
        found: dict[int, str | None] = {}
        for text, question in self.consultation.questions.items():
            if self.codings[text].themes:
                found |= cross_fit(question.points, *self._inputs[text], folds)
        return found

    def guesses_without(self, unseen: Collection[int]) -> dict[int, Verdict]:
        """The model's verdicts on the `unseen` posts, taught by the checks of all the others.

        With none unseen, on every post.
        """
        consultation, floor = self.consultation, self.consultation.min_confidence
        posts = [p for p in unseen or consultation.guesses if p not in self.set_aside]
        guesses = {p: consultation.guesses[p] for p in posts if p in consultation.guesses}
        if checks := {post: side for post, side in self.checks.items() if post not in unseen}:
            for learner in consultation.learners:
                guesses |= learner.learn(checks, posts)
        unsure = (p for p, own in guesses.items() if own.score is not None and own.score < floor)
        return guesses | dict.fromkeys(unsure, Verdict("neither"))

    def sides_by(self, verdicts: Mapping[int, Verdict]) -> dict[int, str]:
        """By person."""
        said: dict[int, list[Verdict]] = defaultdict(list)
        for post, verdict in verdicts.items():
            said[self.person(post)].append(verdict)
        return {person: side_of_person(own) for person, own in said.items()}

    @cached_property
    def sides(self) -> dict[int, str]:
        """By person. A side that was set by hand outweighs any guess, and even a tick."""
        given = sides_of_people((self.person(post), side) for post, side in self.checks.items())
        if ticks := self.consultation.ticks:
            return ticks.people | given
        taken = {self.person(post) for post, side in self.checks.items() if side != "neither"}
        return self.sides_by(self.verdicts) | {person: given[person] for person in taken}

    def person(self, post: int) -> int:
        return self.corpus.entries[post].person

    def people(self, posts: Iterable[int]) -> set[int]:
        entries = self.corpus.entries
        return {entries[post].person for post in posts}

    def is_judged(self, post: int) -> bool:
        if ticks := self.consultation.ticks:
            return post in self.checks or self.person(post) in ticks.people
        is_guessed = self.consultation.guesses.get(post) is not UNJUDGED
        return post in self.checks or (is_guessed and post in self.verdicts)

    def verdict(self, post: int) -> str | None:
        """None if sides are not counted, or for a non-answer with no tick."""
        if post in self.verdicts:
            return self.verdicts[post].side
        if self.is_judged(post):
            return self.sides[self.person(post)]
        return None if self.consultation.subject is None or post in self.set_aside else "neither"

    def has_guessed_themes(self, post: int) -> bool:
        is_guessed = self.consultation.method["source"] != "column"
        return is_guessed and bool(self.codings[self.corpus.question_of(post)].themes)

    def is_checked(self, post: int) -> bool:
        """Whether a person has seen all that was guessed about it."""
        edited = self.edited
        if post not in self._edited_posts or post in self._aside:
            return post in self._aside
        has_themes = post in edited.themes or not self.has_guessed_themes(post)
        return has_themes and (post in edited.verdicts or post not in self.verdicts)

    @cached_property
    def _edited_posts(self) -> set[int]:
        return self.edited.posts

    def _coding_inputs(
        self, question: str | None
    ) -> tuple[list[Code], dict[int, list[str]], dict[int, list[str]]]:
        edited, posts = self.edited, self.consultation.questions[question].points.posts
        checks: dict[int, list[str]] = edited.themes | {post: [] for post in self._aside}
        return (
            edited.codes[question],
            {post: checks[post] for post in posts if post in checks},
            {post: edited.given[post] for post in posts if post in edited.given},
        )
