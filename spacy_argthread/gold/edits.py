"""Changing roles and links so that the graph stays valid."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import ThreadWarning
from ..export.stances import link_to
from ..export.view import ARGUING, Place, units_of
from ..thread import Sentence, Thread, Verdict, tree
from .verdicts import with_corrected_verdicts


@dataclass(frozen=True, slots=True)
class Edit:
    """What the analyst wants of one sentence. A new link also fixes the role that it goes with."""

    place: Place
    where: str  # for messages
    role: str | None
    sets_role: bool = False
    sets_link: bool = False
    target: Place | None = None
    stance: str | None = None
    target_role: str | None = None  # as the analyst saw it


@dataclass
class Outcome:
    thread: Thread
    applied: list[Edit] = field(default_factory=list)  # wholly or in part
    refused: list[tuple[Edit, str]] = field(default_factory=list)
    dropped: list[Place] = field(default_factory=list)  # unedited links that had to give way


def apply_edits(thread: Thread, edits: Iterable[Edit]) -> Outcome:
    """A copy of the thread with the edits that can hold. Unedited links give way to them."""
    graph = _Graph(thread)
    outcome = Outcome(thread)
    pinned: dict[Place, Place] = {}
    for edit in edits:
        if graph.is_quoted(edit.place) and (edit.role in ARGUING or edit.target):
            outcome.refused.append((edit, "quoted text and code always have the role none"))
            continue
        if problem := graph.link_problem(edit):
            outcome.refused.append((edit, problem))
            edit = replace(edit, sets_link=False, target=None)
        if edit.sets_role or edit.sets_link:
            outcome.applied.append(edit)
        if edit.target:
            pinned[edit.place] = edit.target

    order = {edit.place: i for i, edit in enumerate(outcome.applied)}
    for cycle in _cycles(pinned):
        last = max(order[place] for place in cycle)
        edit = outcome.applied[last]
        outcome.refused.append((edit, "its link would close a circle with other corrected links"))
        outcome.applied[last] = replace(edit, sets_link=False, target=None)
    outcome.applied = [edit for edit in outcome.applied if edit.sets_role or edit.sets_link]

    outcome.dropped = graph.change(outcome.applied)
    outcome.thread = with_corrected_verdicts(
        graph.to_thread(), {e.place[0] for e in outcome.applied}
    )
    return outcome


def as_gold(
    thread: Thread,
    edits: Iterable[Edit],
    *,
    unlabelled: Iterable[Place] = (),
    unlinked: Iterable[Place] = (),
) -> Thread:
    """The edited thread without a model's traces. An edit that cannot hold leaves no label.

    The label that stood there is one that the analyst rejected, so it must not count as gold.
    The same goes for edits that could not be read: `unlabelled` sentences lose their role and
    link, and `unlinked` ones their link.
    """
    outcome = apply_edits(thread, edits)
    graph = _Graph(outcome.thread)
    for edit, problem in outcome.refused:
        warn(f"{edit.where}: {problem}")
    for place in (*unlinked, *(edit.place for edit, _ in outcome.refused)):
        graph.update(place, link=None, no_link=False)
    for place in unlabelled:
        graph.update(place, role=None, link=None, no_link=False)
    for place, sentence in graph.sentences.items():
        link = sentence.link and replace(sentence.link, score=None)
        relation = sentence.relation if thread.model is None else None
        graph.update(place, score=None, link=link, relation=relation)
    gold = replace(graph.to_thread(), model=None)
    gold.posts = [
        replace(post, verdict=Verdict(post.verdict.side)) if post.verdict else post
        for post in gold.posts
    ]
    return gold


def warn(message: str) -> None:
    warnings.warn(message, ThreadWarning, stacklevel=3)


class _Graph:
    """A thread's sentences, open to change without touching the thread."""

    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        self.sentences: dict[Place, Sentence] = {
            place: unit.sentence for place, unit in units_of(thread).items()
        }
        # In reading order, a post's descendants are the posts that directly follow it.
        parents = thread.parents()
        order = [post for post, _ in tree.walk(parents)]
        sizes = [1] * len(order)
        for post in reversed(order):
            if parents[post] >= 0:
                sizes[parents[post]] += sizes[post]
        self.subtrees = {
            thread.posts[post].id: range(i, i + sizes[post]) for i, post in enumerate(order)
        }

    def update(self, place: Place, **changes: Any) -> None:
        self.sentences[place] = replace(self.sentences[place], **changes)

    def is_quoted(self, place: Place) -> bool:
        return self.sentences[place].quote or self.sentences[place].code

    def link_problem(self, edit: Edit) -> str | None:
        if edit.target is None:
            return None
        if edit.target == edit.place:
            return "a sentence cannot link to itself"
        if self.is_quoted(edit.target):
            return "it links to quoted text or code; link to the sentence that was quoted"
        return self._broken_rule(edit.place, edit.role, edit.target, edit.target_role)

    def change(self, edits: list[Edit]) -> list[Place]:
        """Make the edits, then remove the other links that they break, and list those."""
        changed = {edit.place for edit in edits}
        for edit in edits:
            self._correct(edit.place, edit.role)
            if edit.sets_link:
                link = link_to(edit.target, edit.stance) if edit.target else None
                extra = self.sentences[edit.place].extra | {"link_corrected": True}
                self.update(edit.place, link=link, no_link=link is None, extra=extra)
        for edit in edits:
            end = edit.target
            if end and end[0] == edit.place[0] and self.sentences[end].role not in ARGUING:
                self._correct(end, edit.target_role)
                changed.add(end)

        links = {p: (s.link.post, s.link.sentence) for p, s in self.sentences.items() if s.link}
        roles = {place: sentence.role for place, sentence in self.sentences.items()}
        dropped = [
            place
            for place, target in links.items()
            if (place in changed or (target in changed and target[0] == place[0]))
            and self._broken_rule(place, roles[place], target, roles[target])
        ]
        for place in dropped:
            del links[place]
        pinned = {edit.place for edit in edits if edit.target}
        for cycle in _cycles(links):
            if pinned.intersection(cycle):
                dropped.append(min((p for p in cycle if p not in pinned), key=self._link_score))
        for place in dropped:
            self.update(place, link=None, no_link=True)
        return dropped

    def to_thread(self) -> Thread:
        posts = [
            replace(post, sentences=[self.sentences[post.id, i] for i in range(len(given))])
            if (given := post.sentences)
            else post
            for post in self.thread.posts
        ]
        return replace(self.thread, posts=posts)

    def _correct(self, place: Place, role: str | None) -> None:
        extra = self.sentences[place].extra | {"corrected": True}
        self.update(place, role=role, score=None, extra=extra)

    def _link_score(self, place: Place) -> float:
        link = self.sentences[place].link
        return 1.0 if link is None or link.score is None else link.score

    def _broken_rule(
        self, source: Place, role: str | None, target: Place, target_role: str | None
    ) -> str | None:
        if source[0] == target[0]:
            if role != "premise":
                return "only a premise can link within its own post"
            if target_role not in ARGUING:
                return "within a post, a link must point to a claim or a premise"
        elif role != "claim":
            return "only a claim can link to another post"
        elif self.subtrees[source[0]].start not in self.subtrees[target[0]]:
            return "a claim can link only to the post that it replies to, or one above that"
        return None


def _cycles(links: Mapping[Place, Place]) -> Iterator[list[Place]]:
    """Each sentence has at most one link, so no two cycles share a sentence."""
    seen: set[Place] = set()
    for place in links:
        path = []
        while place in links and place not in seen:
            seen.add(place)
            path.append(place)
            place = links[place]
        if place in path:
            yield path[path.index(place) :]
