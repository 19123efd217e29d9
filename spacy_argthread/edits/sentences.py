"""Edits of roles and links, laid on threads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..errors import ArgthreadError, brief
from ..export.view import Place, segmented
from ..gold.edits import Edit, apply_edits
from ..privacy.ids import lasting_id
from ..sheet.matching import find_sentence
from ..thread import Post, Thread
from .locating import Locator
from .schema import Sentence


@dataclass
class Outcome:
    """How many edits held, why each of the others did not, and how many links gave way."""

    n_applied: int = 0
    problems: list[str] = field(default_factory=list)
    n_dropped: int = 0

    def __add__(self, other: Outcome) -> Outcome:
        problems = self.problems + other.problems
        return Outcome(self.n_applied + other.n_applied, problems, self.n_dropped + other.n_dropped)

    def summary(self, n_unread: int = 0) -> str:
        if not (n_wanted := self.n_applied + len(self.problems) + n_unread):
            return "nothing was changed"
        dropped = f"; other links removed to keep the graph valid: {self.n_dropped:,}"
        return f"{self.n_applied:,} of {n_wanted:,} applied" + dropped * bool(self.n_dropped)


def correct_sentences(locator: Locator, edits: Iterable[Sentence]) -> tuple[list[Thread], Outcome]:
    """Copies of the locator's threads. Of two edits of a sentence, the later counts."""
    threads, outcome = list(locator.threads), Outcome()
    wanted: dict[int, dict[Place, Edit]] = defaultdict(dict)
    posts: dict[int, dict[str, Post]] = {}
    for own in edits:
        try:
            number, post = locator.places[locator.find(own.comment)]
            if number not in posts:
                if all(post.sentences is None for post in threads[number].posts):
                    threads[number] = segmented(threads[number])
                posts[number] = {lasting_id(post.id): post for post in threads[number].posts}
            edit = _placed(own, post.id, posts[number], locator)
        except ArgthreadError as error:
            outcome.problems.append(f"{own.where}: {error}")
            continue
        earlier = wanted[number].get(edit.place)
        if earlier is None or edit.sets_link or edit.role != earlier.role:
            wanted[number][edit.place] = edit
    for number, placed in wanted.items():
        result = apply_edits(threads[number], placed.values())
        threads[number] = result.thread
        outcome.problems += (f"{edit.where}: {problem}" for edit, problem in result.refused)
        outcome.n_applied += len(placed) - len(result.refused)
        outcome.n_dropped += len(result.dropped)
    return threads, outcome


def _placed(wanted: Sentence, id: str, posts: dict[str, Post], locator: Locator) -> Edit:
    post, link = posts[lasting_id(id)], wanted.link
    place = id, find_sentence(post, wanted.sentence, wanted.text)
    edit = Edit(place, wanted.where, wanted.role, sets_role=True, sets_link=wanted.sets_link)
    if link is None:
        return edit
    if link.post != wanted.comment.post:
        id = locator.places[locator.find(link.comment)][1].id if link.comment else link.post
    if (other := posts.get(lasting_id(id))) is None:
        raise ArgthreadError(f"it links to post {brief(id)}, which is not in the thread")
    target = other.id, find_sentence(other, link.sentence, link.text)
    return replace(edit, sets_link=True, target=target, stance=link.stance, target_role=link.role)
