"""The options that choose and run a pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..api.models import Models
from ..errors import ArgthreadError, ThreadError
from ..llm.client import DEFAULT_CONTEXT, DEFAULT_REQUESTS, MIN_CONTEXT
from ..llm.connection import KEY_VARIABLE, OPENAI_KEY_VARIABLE
from ..running.analyzer import Analyzer, batches
from ..running.routing import MISMATCH, OtherLanguages, identified
from ..thread import Thread
from . import messages
from .inputs import Inputs
from .language_model import LanguageModel
from .progress import track

if TYPE_CHECKING:
    from spacy.language import Language


def _llm_option(metavar: str, help: str, **bounds: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="With --model llm", **bounds)


@dataclass
class Analysis:
    """`context` is the running command's, which Typer fills in."""

    context: typer.Context
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME",
            help="trf or sm, for that pipeline of each thread's language; a bundled pipeline such "
            "as en_sm or ja_trf; an installed pipeline package; a folder; or llm, for a language "
            "model. The default is trf.",
            rich_help_panel="Analysis",
        ),
    ] = None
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
    llm_url: Annotated[
        str | None,
        _llm_option(
            "URL",
            "The OpenAI-compatible server that is sent the text, such as "
            f"http://localhost:8080/v1. Its key is read from {KEY_VARIABLE}, and "
            f"OpenAI's from {OPENAI_KEY_VARIABLE}.",
        ),
    ] = None
    llm_model: Annotated[str | None, _llm_option("NAME", "The server's name for the model.")] = None
    llm_context: Annotated[
        int,
        _llm_option("TOKENS", "The most that a request and its answer may take.", min=MIN_CONTEXT),
    ] = DEFAULT_CONTEXT
    llm_requests: Annotated[
        int, _llm_option("N", "How many requests run side by side.", min=1, max=256)
    ] = DEFAULT_REQUESTS
    llm_cache: Annotated[
        str | None,
        _llm_option("FOLDER", "Where answers are kept, in place of ~/.cache/spacy-argthread/llm."),
    ] = None

    def __post_init__(self) -> None:
        self.models = Models(**{field.name: getattr(self, field.name) for field in fields(Models)})
        if self.models.client and self.context.params.get("engine") == "ray":
            raise ArgthreadError(
                "with --model llm the server does the work: in place of --engine ray, use "
                "--llm-requests"
            )

    @property
    def analyzer(self) -> Analyzer:
        return self.models.analyzer

    @cached_property
    def llm(self) -> LanguageModel | None:
        return LanguageModel(self.models.client, self.context) if self.models.client else None

    @property
    def nlp(self) -> Language:
        """The named pipeline, or the English one of the size."""
        return self.pipeline_for(Thread([]))

    def pipeline_for(self, thread: Thread) -> Language:
        if self.llm:
            return self.llm.blank_pipeline
        return self.analyzer.pipeline(self.analyzer.name_for(thread))

    def run(
        self,
        inputs: Inputs,
        *,
        shown: bool = False,
        skip: Callable[[Iterator[Thread]], Iterator[Thread]] = iter,
    ) -> Iterator[Thread]:
        """Analyse the input in order."""
        if self.llm:
            # Written threads come from the cache again, as refusals leave gaps among them.
            labelled = skip(self.llm.run(inputs))
            return track(labelled, self.llm.fraction_done, shown=shown, note=self.note)
        threads = skip(identified(batches(inputs.threads(self.models.refusal))))
        return track(self._locally(threads, inputs), inputs.fraction_read, shown=shown)

    def analyse(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """A thread that a language model cannot label ends this with its ThreadError."""
        for result in self.attempt(threads):
            if isinstance(result, ThreadError):
                raise result
            yield result

    def attempt(self, threads: Iterable[Thread]) -> Iterator[Thread | ThreadError]:
        """For each thread, its result or the reason why it has none."""
        if self.llm:
            return self.llm.label(list(threads))
        return self._locally(identified(batches(threads)))

    def note(self) -> str:
        """For the progress bar."""
        return self.llm.note() if self.llm else ""

    def _locally(self, threads: Iterable[Thread], inputs: Inputs | None = None) -> Iterator[Thread]:
        from ..running.processes import in_processes

        for batch in in_processes(self.analyzer, batches(threads), self.n_process or 1):
            for thread in batch:
                if self._other_languages.add(thread) == MISMATCH and inputs:
                    inputs.note_other_language(thread, self.pipeline_for(thread).lang or "")
                yield thread

    @cached_property
    def _other_languages(self) -> OtherLanguages:
        found = OtherLanguages()

        @self.context.call_on_close
        def warn() -> None:
            for message in found.warnings():
                messages.warn(message)

        return found
