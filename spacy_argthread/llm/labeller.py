"""Threads in, model-labelled threads out. The model gives only numbers and labels."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from ..errors import ThreadError, ThreadWarning
from ..lang import sentences_of
from ..thread import Link, Thread, Verdict
from ..thread.subject import answers
from ..thread.verdicts import verdict
from .client import Client
from .excerpts import Outline, Place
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
    refused: dict[int, AnswerError] = field(default_factory=dict)  # by post
    tried_without: dict[int, set[int]] = field(default_factory=dict)


def _warn(error: ThreadError) -> None:
    warnings.warn(str(error), ThreadWarning, stacklevel=2)


class Labeller:
    """A post that gets no usable answer stays without labels, and `on_refusal` is told. Only a
    thread in which no post gets one is refused as a whole.

    `n_shortened` counts the labelled posts that were not shown whole with their ancestors.
    """

    def __init__(self, client: Client, on_refusal: Callable[[ThreadError], None] = _warn) -> None:
        self.client, self.on_refusal = client, on_refusal
        self.n_shortened = 0

    def label(
        self,
        threads: Sequence[Thread],
        *,
        pseudonymize: bool = False,
        passes: Callable[[Thread], bool] = lambda _: False,
    ) -> Iterator[Thread | ThreadError]:
        """A thread that `passes` comes back unsent, though the others may name its authors."""
        copies: Iterator[Thread] = map(prepare, threads)
        if pseudonymize:
            from ..privacy.pseudonyms import Pseudonymizer

            copies = Pseudonymizer().apply(copies)
        pairs = (pair for pair in zip(threads, copies, strict=True) if not passes(pair[0]))
        with closing(self.label_pairs(pairs)) as results:
            yield from (thread if passes(thread) else next(results) for thread in threads)

    def label_pairs(
        self, pairs: Iterable[tuple[Thread, Thread]]
    ) -> Generator[Thread | ThreadError, None, None]:
        """A pair is a thread and the prepared copy whose text is sent. Results come in order."""
        for (job, batch), _ in self.client.map(self._ask, self._work(pairs)):
            if batch:
                continue
            self._ask_below_refused(job)
            thread, refused = job.thread, sorted(job.refused.items())
            if refused and not job.labels:
                yield ThreadError(str(refused[0][1]), thread.source, thread.id)
                continue
            for post, error in refused:
                reason = f"has no labels: {error}"
                self.on_refusal(
                    ThreadError(reason, thread.source, thread.id, thread.posts[post].id)
                )
            self.n_shortened += len(job.shortened)
            yield self._labelled(job)

    def _work(self, pairs: Iterable[tuple[Thread, Thread]]) -> Iterator[tuple[_Job, list[int]]]:
        """An empty batch ends each thread."""
        for thread, sent in pairs:
            job = _Job(thread, Outline(sent, self.client.room(INSTRUCTIONS)))
            yield from ((job, batch) for batch in job.outline.batches())
            yield job, []

    def _ask(self, work: tuple[_Job, list[int]]) -> None:
        job, batch = work
        results = self.client.split(partial(self._labels_of, job), batch) if batch else ()
        for (post, *_), result in results:
            if isinstance(result, AnswerError):
                job.refused[post] = result
            else:
                job.labels.update(result)

    def _labels_of(self, job: _Job, batch: Sequence[int]) -> dict[Place, Label]:
        """A refused post is not shown again, or it would cost its replies their labels too."""
        hidden = job.tried_without[batch[0]] = set(job.refused)
        excerpts = job.outline.excerpts(batch, hidden)
        known: dict[Place, Label] = {}
        for excerpt in excerpts:
            known |= self.client.ask(Form(job.outline, excerpt, known).question())
        if not hidden:
            job.shortened.update(*map(job.outline.shortened, excerpts))
        return known

    def _ask_below_refused(self, job: _Job) -> None:
        """Replies that were asked about before their parent's refusal was known."""
        for post in sorted(job.refused, key=job.outline.order.__getitem__):
            if job.refused.keys() & set(job.outline.ancestors[post]) - job.tried_without[post]:
                del job.refused[post]
                self._ask((job, [post]))

    def _labelled(self, job: _Job) -> Thread:
        thread = prepare(job.thread)
        on_proposal = answers(thread) if thread.proposal else ()
        for position, post in enumerate(thread.posts):
            if position in job.refused:
                continue
            for i, sentence in enumerate(post.sentences or ()):
                role, target, side = job.labels.get((position, i), Label("none"))
                sentence.role, sentence.no_link = role, target is None
                if target:
                    target_id = thread.posts[target[0]].id
                    sentence.link = Link(target_id, target[1], side, neutral=side is None)
            parent = job.outline.parents[position]
            saw_parent = parent >= 0 and parent not in job.refused and job.outline.own(parent)
            if saw_parent and post.is_labelled and post.id not in on_proposal:
                post.verdict = Verdict(verdict(post))
        thread.model = {
            "name": f"xx_{pipeline_name(self.client.model)}",
            "version": PROMPT_VERSION,
            "model_labelled": True,
        }
        return thread
