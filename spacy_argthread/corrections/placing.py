"""Reviews laid on a run's threads. Of two that correct one thing, the later counts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import ArgthreadError, brief
from ..export.view import Place, segmented
from ..gold.edits import Edit, apply_edits
from ..privacy.ids import lasting_id
from ..sheet.matching import find_sentence
from ..thread import Post, Thread
from .matching import PostFinder
from .review import PostCorrection, Review, SentenceCorrection


class Placing:
    """`threads` have the corrected roles and links.

    `posts` has each corrected post that was found, with the number of its thread, for the digest
    to give it its themes and verdict. `report` is told of all that cannot be applied.
    """

    def __init__(
        self, reviews: Sequence[Review], threads: Sequence[Thread], report: Callable[[str], None]
    ) -> None:
        self.reviews, self.threads, self.report = reviews, list(threads), report
        self.posts: list[tuple[Review, PostCorrection, int, str]] = []
        self.changes_graph = False
        self.n_applied = self._n_refused = self._n_dropped = 0
        finder = PostFinder(threads)
        wanted: dict[int, dict[Place, Edit]] = defaultdict(dict)
        posts: dict[int, dict[str, Post]] = {}
        for review in reviews:
            for problem in review.problems:
                self.refuse(problem)
            for own in review.posts:
                try:
                    number, post = finder.find(own)
                except ArgthreadError as error:
                    if own.sentences or own.is_on_comment or any(own.added.values()):
                        self.refuse(f"{own.where}: {error}")
                    continue
                self.posts.append((review, own, number, post.id))
                if own.sentences and number not in posts:
                    if all(post.sentences is None for post in threads[number].posts):
                        self.threads[number] = segmented(threads[number])
                    posts[number] = {lasting_id(p.id): p for p in self.threads[number].posts}
                for sentence in own.sentences:
                    try:
                        edit = _edit(sentence, own.where, post.id, posts[number])
                        wanted[number][edit.place] = edit
                    except ArgthreadError as error:
                        self.refuse(f"{own.where}: {error}")
        for number, edits in wanted.items():
            self._correct(number, edits)

    def refuse(self, message: str) -> None:
        self._n_refused += 1
        self.report(message)

    def summary(self) -> str:
        if not (n_wanted := self.n_applied + self._n_refused):
            return "nothing was changed"
        dropped = f"; other links removed to keep the graph valid: {self._n_dropped:,}"
        return f"{self.n_applied:,} of {n_wanted:,} applied" + dropped * bool(self._n_dropped)

    def _correct(self, number: int, edits: dict[Place, Edit]) -> None:
        outcome = apply_edits(self.threads[number], edits.values())
        for edit, problem in outcome.refused:
            self.refuse(f"{edit.where}: {problem}")
        self.n_applied += len(edits) - len(outcome.refused)
        self._n_dropped += len(outcome.dropped)
        self.threads[number] = outcome.thread
        self.changes_graph |= bool(outcome.applied)


def _edit(wanted: SentenceCorrection, where: str, post: str, posts: dict[str, Post]) -> Edit:
    seen, target = wanted.sentence, wanted.target
    own = posts[lasting_id(post)]
    place = post, find_sentence(own, seen.index, seen.text)
    edit = Edit(place, where, seen.role, sets_role=True, sets_link=wanted.sets_link)
    if target is None:
        return edit
    other = own if target.post == seen.post else posts.get(lasting_id(target.post))
    if other is None:
        raise ArgthreadError(f"it links to post {brief(target.post)}, which is not in the thread")
    end = other.id, find_sentence(other, target.index, target.text)
    return replace(edit, target=end, stance=wanted.stance, target_role=target.role)
