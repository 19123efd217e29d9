"""The views of a thread that several writers need."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..errors import ThreadWarning
from ..lang import sentences_of
from ..thread import Post, Sentence, Thread, tree

Place = tuple[str, int]
"""A post's id and the number of a sentence in it."""

ARGUING = ("claim", "premise")


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence in its post."""

    post: Post
    index: int
    sentence: Sentence

    @property
    def place(self) -> Place:
        return self.post.id, self.index

    @property
    def text(self) -> str:
        return self.post.text[self.sentence.start : self.sentence.end]

    @property
    def target(self) -> Place | None:
        link = self.sentence.link
        return (link.post, link.sentence) if link else None

    @property
    def side(self) -> str | None:
        """The link's label, if there is a link and it has one."""
        return self.sentence.link.label if self.sentence.link else None

    @property
    def corrected(self) -> bool:
        return self.sentence.extra.get("corrected") is True


def segmented(thread: Thread) -> Thread:
    """The thread with sentences in every post, so that raw threads can be exported too."""
    if all(post.sentences is not None for post in thread.posts):
        return thread
    posts = [
        replace(post, sentences=sentences_of(post)) if post.sentences is None else post
        for post in thread.posts
    ]
    return replace(thread, posts=posts)


def reading_order(thread: Thread) -> list[Post]:
    """Each post, then its replies."""
    return [thread.posts[i] for i, _ in tree.walk(thread.parents())]


def units_of(thread: Thread) -> dict[Place, Unit]:
    """The thread's sentences in reading order."""
    return {
        (post.id, i): Unit(post, i, sentence)
        for post in reading_order(thread)
        for i, sentence in enumerate(post.sentences or ())
    }


def arguments_of(thread: Thread) -> dict[Place, Unit]:
    """The claims, the premises, and any other sentence at either end of a link."""
    units = units_of(thread)
    targets = {unit.target for unit in units.values()}
    return {
        place: unit
        for place, unit in units.items()
        if unit.sentence.role in ARGUING or unit.target or place in targets
    }


def argument_maps(threads: Iterable[Thread], format: str) -> Iterator[tuple[Thread, list[Unit]]]:
    """Each thread's arguments, for a format in which every edge is a support or an attack."""
    n_units = n_unlabelled = 0
    for thread in threads:
        units = list(arguments_of(thread).values())
        n_unlabelled += sum(bool(unit.target and not unit.side) for unit in units)
        n_units += len(units)
        yield thread, units
    if n_unlabelled:
        message = (
            f"{format} draws no edge for links that are neither support nor attack: "
            f"{n_unlabelled:,}. Each is in its sentence's data, as `answers`"
        )
        warnings.warn(message, ThreadWarning, stacklevel=2)
    if not n_units:
        message = f"the {format} map is empty: the threads have no claims. Were they analysed?"
        warnings.warn(message, ThreadWarning, stacklevel=2)


def model_of(thread: Thread) -> tuple[str, str]:
    """The name and version of the pipeline that labelled the thread; empty where unknown."""
    model = thread.model or {}
    return str(model.get("name") or ""), str(model.get("version") or "")


def describe_models(models: Iterable[tuple[str, str]]) -> dict[str, str]:
    """`model` and `model_version` for a whole file. Several models are joined by commas."""
    distinct = [model for model in dict.fromkeys(models) if any(model)]
    if not distinct:
        return {}
    names, versions = zip(*distinct, strict=True)
    return {"model": ", ".join(names), "model_version": ", ".join(versions)}


class UniqueNames:
    """Tells apart what has the same name: the second `a` becomes `a~2`."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, wanted: str) -> str:
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}~{self._uses[wanted]}"
        self._uses[name] = 1
        return name
