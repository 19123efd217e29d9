"""The options that choose and run a pipeline."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import ArgthreadError
from ..thread import Thread
from .inputs import Inputs
from .progress import track

if TYPE_CHECKING:
    from spacy.language import Language

BATCH_THREADS = 16


@dataclass
class Analysis:
    model: Annotated[
        str,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME",
            help="A bundled pipeline, an installed pipeline package or a folder.",
            rich_help_panel="Analysis",
        ),
    ] = "en_sm"
    n_process: Annotated[
        int,
        typer.Option(
            min=1, metavar="N", help="How many processes to use.", rich_help_panel="Analysis"
        ),
    ] = 1
    min_score: Annotated[
        float,
        typer.Option(
            min=0.0,
            max=1.0,
            metavar="P",
            help="Drop the links whose probability is lower: fewer links, more of them right.",
            rich_help_panel="Analysis",
        ),
    ] = 0.0

    @cached_property
    def nlp(self) -> Language:
        from ..loading import load

        nlp = load(self.model)
        if "thread_senter" not in nlp.pipe_factories.values():
            raise ArgthreadError(f"{self.model} is a spaCy pipeline with no thread components")
        return nlp

    def run(
        self, inputs: Inputs, *, keep_analysed: bool = False, shown: bool = False
    ) -> Iterator[Thread]:
        """Analyse the input in order. With `keep_analysed`, labelled threads pass as they are."""

        def passes(thread: Thread) -> bool:
            labelled = thread.model or any(post.is_labelled for post in thread.posts)
            return keep_analysed and bool(labelled)

        def results() -> Iterator[Thread]:
            for passing, threads in groupby(inputs.threads(), passes):
                if passing:
                    yield from map(self._filtered, threads)
                else:
                    yield from self.analyse(self._checked(threads, inputs))

        return track(results(), inputs.fraction_read, shown=shown)

    def analyse(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        from ..doc import to_thread

        sources: deque[str | None] = deque()

        def feed() -> Iterator[Any]:
            for thread in threads:
                sources.append(thread.source)
                yield thread

        for doc in self.nlp.pipe(feed(), batch_size=BATCH_THREADS, n_process=self.n_process):
            thread = to_thread(doc)
            thread.source = sources.popleft()
            yield self._filtered(thread)

    def _filtered(self, thread: Thread) -> Thread:
        return thread.without_weak_links(self.min_score) if self.min_score else thread

    def _checked(self, threads: Iterable[Thread], inputs: Inputs) -> Iterator[Thread]:
        for thread in threads:
            inputs.check_language(thread, self.nlp.lang or "")
            yield thread
