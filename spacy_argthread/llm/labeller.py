"""Threads in, model-labelled threads out. The model gives only numbers and labels."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..errors import ThreadError
from ..lang import sentences_of
from ..thread import Link, Thread
from .client import Client
from .excerpts import Excerpt, Outline, Place
from .scheme import INSTRUCTIONS, PROMPT_VERSION, Form, Label
from .server import AnswerError


def pipeline_name(model: str) -> str:
    """What follows the language, `xx`, in the name that the results carry."""
    return f"llm:{model}"


def prepare(thread: Thread) -> Thread:
    """A copy with sentences and no labels."""
    bare = thread.without_labels()
    bare.posts = [replace(post, sentences=sentences_of(post)) for post in bare.posts]
    return bare


@dataclass
class _Job:
    thread: Thread
    outline: Outline
    labels: dict[Place, Label] = field(default_factory=dict)
    shortened: set[int] = field(default_factory=set)
    error: AnswerError | None = None


class Labeller:
    """`n_shortened` counts the labelled posts that were not shown whole with their ancestors."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.n_shortened = 0

    def label(
        self, pairs: Iterable[tuple[Thread, Thread]]
    ) -> Generator[Thread | ThreadError, None, None]:
        """A result or a refusal for each pair, in order.

        A pair is a thread and the prepared copy whose text is sent, which may be pseudonymized.
        """
        for (job, series), _ in self.client.map(self._ask, self._work(pairs)):
            if series:
                continue
            if job.error:
                yield ThreadError(str(job.error), job.thread.source, job.thread.id)
            else:
                self.n_shortened += len(job.shortened)
                yield self._labelled(job)

    def _work(self, pairs: Iterable[tuple[Thread, Thread]]) -> Iterator[tuple[_Job, list[Excerpt]]]:
        """An empty series ends each thread."""
        for thread, sent in pairs:
            job = _Job(thread, Outline(sent, self.client.room(INSTRUCTIONS)))
            yield from ((job, series) for series in job.outline.series())
            yield job, []

    def _ask(self, work: tuple[_Job, list[Excerpt]]) -> None:
        job, series = work
        known: dict[Place, Label] = {}
        for excerpt in series:
            if job.error:
                return
            try:
                known |= self.client.ask(Form(job.outline, excerpt, known).question())
            except AnswerError as error:
                job.error = error
            job.shortened.update(job.outline.shortened(excerpt))
        job.labels.update(known)

    def _labelled(self, job: _Job) -> Thread:
        thread = prepare(job.thread)
        for position, post in enumerate(thread.posts):
            shown = zip(post.sentences or (), job.outline.lines[position], strict=True)
            for i, (sentence, line) in enumerate(shown):
                role, target, side = (
                    job.labels[position, i] if line.kind == "own" else Label("none")
                )
                sentence.role, sentence.no_link = role, target is None
                if target:
                    target_id = thread.posts[target[0]].id
                    sentence.link = Link(target_id, target[1], side, neutral=side is None)
        thread.model = {
            "name": f"xx_{pipeline_name(self.client.model)}",
            "version": PROMPT_VERSION,
            "model_labelled": True,
        }
        return thread
