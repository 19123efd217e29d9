"""Gives threads their roles and links, and their verdicts on a proposal, where they lack them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ..edits.schema import proposal_key
from ..errors import ThreadError
from ..running.analyzer import batches
from ..running.mixed import recounted
from ..running.routing import OtherLanguages, identified
from ..thread import Thread
from ..thread.post import Verdict
from ..thread.subject import answers, opening_post
from ..thread.verdicts import verdict as verdict_by_links
from .models import Models, is_labelled
from .run import Run
from .stored import Store

if TYPE_CHECKING:
    from ..llm.coder import Coder


class Labelling:
    """Labelled threads are used as they are, and so are their verdicts on the same proposal."""

    def __init__(self, models: Models, run: Run, *, pseudonymize: bool) -> None:
        self._models, self._run, self._pseudonymize = models, run, pseudonymize
        self._store = Store(run, (models.analyzer.model, models.min_score))
        self._is_announced = False

    def analyse(self, threads: list[Thread], proposal: str | None) -> list[Thread]:
        threads = [_with_proposal(thread, proposal) for thread in threads]
        threads = [self._models.analyzer.filtered(t) if is_labelled(t) else t for t in threads]
        if self._models.client:
            threads = list(self._ask(threads))
        else:
            threads = list(identified(batches(filter(self._is_accepted, threads))))
            threads = _through(
                threads, lambda t: is_labelled(t) and _lacks_verdicts(t), self._judge
            )
            threads = _through(threads, lambda thread: not is_labelled(thread), self._analyse)
        languages = OtherLanguages()
        for thread in threads:
            languages.add(thread)
        for message in languages.warnings():
            self._run.warn(message)
        return threads

    def judge(self, threads: list[Thread]) -> list[Thread]:
        """A language model is asked last, so that it sees no more than a reader will."""
        if not (self._models.client and any(map(_lacks_verdicts, threads))):
            return threads
        judged = _through(threads, _lacks_verdicts, self.coder.judge)
        for thread in judged:
            model = {k: v for k, v in (thread.model or {}).items() if k != "share_error"}
            thread.model = model or {"name": self._models.client.model}
        return judged

    @cached_property
    def coder(self) -> Coder:
        from ..llm.coder import Coder

        assert self._models.client
        self._announce()
        return Coder(self._models.client, self._run.warn, partial(self._run.progress, "asking"))

    def sum_up(self) -> None:
        if self._is_announced and (client := self._models.client):
            self._run.note(f"{client.model}: {client.usage}.")

    def _analyse(self, threads: list[Thread]) -> list[Thread]:
        done = self._store.analyse(threads, self._in_processes, self._judge_batches)
        return [recounted(thread, self._models.analyzer.meta_for) for thread in done]

    def _judge(self, threads: list[Thread]) -> list[Thread]:
        return self._store.judge(threads, self._judge_batches)

    def _judge_batches(self, work: Iterator[list[Thread]]) -> Iterable[list[Thread]]:
        return map(self._models.analyzer.judge, work)

    def _in_processes(self, work: Iterator[list[Thread]]) -> Iterable[list[Thread]]:
        from ..running.processes import in_processes

        return in_processes(self._models.analyzer, work, self._models.n_process or 1)

    def _is_accepted(self, thread: Thread) -> bool:
        if reason := None if is_labelled(thread) else self._models.refusal(thread):
            self._run.refuse(ThreadError(reason, thread.source, thread.id), thread)
        return not reason

    def _ask(self, threads: list[Thread]) -> Iterator[Thread]:
        from ..llm.labeller import Labeller

        assert self._models.client
        if not all(map(is_labelled, threads)):
            self._announce()
        labeller = Labeller(self._models.client)
        labeller.on_refusal = self._run.refuse
        results = labeller.label(threads, pseudonymize=self._pseudonymize, passes=is_labelled)
        for done, (thread, result) in enumerate(zip(threads, results, strict=True), 1):
            self._run.progress("analysing", done, len(threads))
            if isinstance(result, ThreadError):
                self._run.refuse(result, thread)
            else:
                yield result
        if n := labeller.n_shortened:
            self._run.warn(
                f"{n:,} post{'s were' if n > 1 else ' was'} read in parts, or with only part of "
                "the posts above. If the server has room, raise --llm-context"
            )

    def _announce(self) -> None:
        if not self._is_announced and (client := self._models.client):
            self._is_announced = True
            what = "pseudonymized text" if self._pseudonymize else "text"
            self._run.note(f"Sending the posts' {what} to {client.model} at {client.url}")


def _with_proposal(thread: Thread, proposal: str | None) -> Thread:
    """A copy without the verdicts that were on something else."""
    thread = copy(thread)
    thread.posts = [post.with_sentences(post.sentences) for post in thread.posts]
    if proposal is None:
        return thread
    opener, asked = opening_post(thread), answers(thread)
    subject = thread.proposal or (opener.text if opener else None)
    is_same = proposal_key(subject) == proposal_key(proposal)
    for post in (post for post in thread.posts if post.id in asked):
        if not is_same:
            post.verdict = None
        elif post.verdict is None and thread.proposal is None and post.is_labelled:
            post.verdict = Verdict(verdict_by_links(post))
    thread.proposal = proposal
    return thread


def _lacks_verdicts(thread: Thread) -> bool:
    asked = answers(thread) if thread.proposal else ()
    posts = [post for post in thread.posts if post.id in asked and not post.is_skipped]
    return bool(posts) and all(post.verdict is None for post in posts)


def _through(
    threads: list[Thread],
    is_wanted: Callable[[Thread], bool],
    change: Callable[[list[Thread]], list[Thread]],
) -> list[Thread]:
    wanted = list(map(is_wanted, threads))
    chosen = [thread for thread, own in zip(threads, wanted, strict=True) if own]
    changed = iter(change(chosen) if chosen else ())
    return [next(changed) if own else t for t, own in zip(threads, wanted, strict=True)]
