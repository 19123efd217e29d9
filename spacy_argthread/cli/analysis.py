"""The options that choose and run a pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import TYPE_CHECKING, Annotated

import typer

from ..languages import NO_SUDACHI, can_tokenize_japanese
from ..readers.language import detect_language
from ..running.analyser import SIZES, Analyser, batches
from ..thread import Thread
from .inputs import Inputs
from .progress import track

if TYPE_CHECKING:
    from spacy.language import Language


@dataclass
class Analysis:
    model: Annotated[
        str,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME",
            help="sm or trf, for that pipeline of each thread's language; a bundled pipeline such "
            "as en_sm or ja_trf; an installed pipeline package; or a folder.",
            rich_help_panel="Analysis",
        ),
    ] = "sm"
    n_process: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="How many processes to use. The default is 1, and on Ray one for each CPU.",
            rich_help_panel="Analysis",
        ),
    ] = None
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
    gpu_id: Annotated[
        int,
        typer.Option(
            min=-1, metavar="N", help="The GPU to use, or -1 for none.", rich_help_panel="Analysis"
        ),
    ] = -1

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser(self.model, self.gpu_id, self.min_score)

    @property
    def nlp(self) -> Language:
        """The named pipeline, or the English one of the size."""
        return self.pipeline_for(Thread([]))

    def pipeline_for(self, thread: Thread) -> Language:
        return self.analyser.pipeline(self.analyser.name_for(thread))

    def run(
        self,
        inputs: Inputs,
        *,
        keep_analysed: bool = False,
        shown: bool = False,
        skip: Callable[[Iterator[Thread]], Iterator[Thread]] = iter,
    ) -> Iterator[Thread]:
        """Analyse the input in order. With `keep_analysed`, labelled threads pass as they are."""

        has_sudachi = can_tokenize_japanese()

        def passes(thread: Thread) -> bool:
            labelled = thread.model or any(post.is_labelled for post in thread.posts)
            return keep_analysed and bool(labelled)

        def refusal(thread: Thread) -> str | None:
            """One Japanese thread in a large input should not end the run."""
            is_detected = self.model in SIZES and not has_sudachi and not passes(thread)
            return NO_SUDACHI if is_detected and detect_language(thread) == "ja" else None

        def results() -> Iterator[Thread]:
            for passing, threads in groupby(skip(inputs.threads(refusal)), passes):
                if passing:
                    yield from map(self.analyser.filtered, threads)
                else:
                    yield from self.analyse(self._checked(threads, inputs))

        return track(results(), inputs.fraction_read, shown=shown)

    def analyse(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        from ..running.processes import in_processes

        return chain.from_iterable(
            in_processes(self.analyser, batches(threads), self.n_process or 1)
        )

    def _checked(self, threads: Iterable[Thread], inputs: Inputs) -> Iterator[Thread]:
        named = None if self.model in SIZES else self.nlp.lang
        for thread in threads:
            inputs.check_language(thread, named or self.analyser.name_for(thread)[:2])
            yield thread
