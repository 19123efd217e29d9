"""`--model llm` within one command: what is sent, what is said about it, and what is refused."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

import typer

from ..errors import ThreadError
from ..lang import blank
from ..llm.client import Client
from ..llm.labeller import Labeller, pipeline_name
from ..thread import Thread
from . import messages
from .inputs import Inputs

if TYPE_CHECKING:
    from spacy.language import Language


class LanguageModel:
    """`--pseudonymize` is read from the running command, so that no command can forget it."""

    def __init__(self, client: Client, context: typer.Context) -> None:
        self.client = client
        self._context = context
        self._pseudonymize = bool(context.params.get("pseudonymize"))
        self._labeller = Labeller(client)
        self._is_announced = False
        self._n_done = self._n_threads = 0

    @cached_property
    def blank_pipeline(self) -> Language:
        """It has the results' name and no component, so nothing can be sent through it."""
        nlp = blank("xx")
        nlp.meta["name"] = pipeline_name(self.client.model)
        return nlp

    def announce(self) -> None:
        """Say once where the text is going, and at the command's end what it took."""
        if not self._is_announced:
            self._is_announced = True
            what = "pseudonymized text" if self._pseudonymize else "text"
            messages.say(f"Sending the posts' {what} to {self.client.model} at {self.client.url}")
            self._context.call_on_close(self._sum_up)

    def run(self, inputs: Inputs) -> Iterator[Thread]:
        """The input's threads, less those that are refused. All are read before one is sent."""
        threads = list(inputs.threads())
        self._labeller.on_refusal = partial(_refuse_post, inputs)
        n_refused = n_kept = 0
        for thread, result in zip(threads, self.label(threads), strict=True):
            if isinstance(result, Thread):
                n_kept += 1
                yield result
                continue
            refuse(inputs, thread, result)
            n_refused += 1
        if n_refused and not n_kept:
            inputs.finish()  # ends the command, before an output file is replaced

    def label(self, threads: list[Thread]) -> Iterator[Thread | ThreadError]:
        self._n_threads += len(threads)
        self.announce()
        for result in self._labeller.label(threads, pseudonymize=self._pseudonymize):
            self._n_done += 1
            yield result

    def note(self) -> str:
        usage = self.client.usage
        return f"{usage.prompt_tokens + usage.answer_tokens:,} tokens"

    def fraction_done(self) -> float | None:
        return self._n_done / self._n_threads if self._n_threads else None

    def _sum_up(self) -> None:
        if n := self._labeller.n_shortened:
            messages.warn(
                f"{n:,} post{'s were' if n > 1 else ' was'} read in parts, or with only part of "
                "the posts above. If the server has room, raise --llm-context"
            )
        messages.say(f"{self.client.model}: {self.client.usage}.")


def _refuse_post(inputs: Inputs, error: ThreadError) -> None:
    """It stays in its thread, so no post is missing."""
    inputs.reading.receipt.refuse(error, 0)
    messages.error(error)


def refuse(inputs: Inputs, thread: Thread, error: ThreadError) -> None:
    inputs.reading.receipt.take_back(thread, error)
    messages.error(error)
