"""`thread_llm`: roles and links from a language model, as a spaCy component."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..doc import record
from ..doc.sentences import adopt_sentences
from ..errors import ThreadError
from ..privacy.pseudonyms import pseudonymize
from ..thread import Thread
from .client import DEFAULT_CONTEXT, DEFAULT_REQUESTS, Client
from .connection import check_url
from .labeller import Labeller, prepare


@Language.factory(
    "thread_llm",
    assigns=["doc._.thread", "span._.role", "span._.link"],
    default_config={
        "context": DEFAULT_CONTEXT,
        "requests": DEFAULT_REQUESTS,
        "cache": None,
        "pseudonymize": False,
    },
)
def make_thread_llm(
    nlp: Language,
    name: str,
    url: str,
    model: str,
    context: int,
    requests: int,
    cache: str | None,
    pseudonymize: bool,
) -> ThreadLLM:
    """`url`, `model`, `context`, `requests` and `cache` are those of `Client`. With `pseudonymize`,
    the people of each thread are hidden in what is sent; the Doc keeps its text."""
    check_url(url)
    settings = {"url": url, "model": model, "context": context, "requests": requests}
    return ThreadLLM(name, settings | {"cache": cache}, pseudonymize)


class ThreadLLM(Pipe):
    def __init__(self, name: str, settings: dict[str, Any], pseudonymize: bool) -> None:
        self.name = name
        self.settings = settings
        self.pseudonymize = pseudonymize

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Without the client, which holds the key."""
        return ThreadLLM, (self.name, self.settings, self.pseudonymize)

    @cached_property
    def client(self) -> Client:
        client = Client(**self.settings)
        print(f"{self.name} sends text to {client.model} at {client.url}", file=sys.stderr)
        return client

    def __call__(self, doc: Doc) -> Doc:
        ((_, error),) = self._label([doc])
        if error:
            raise error
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A refused thread goes to the pipeline's error handler, which by default raises."""
        for doc, error in self._label(stream):
            if error is None:
                yield doc
            else:
                self.get_error_handler()(self.name, self, [doc], error)

    def _label(self, docs: Iterable[Doc]) -> Iterator[tuple[Doc, ThreadError | None]]:
        waiting: deque[Doc] = deque()

        def pairs() -> Iterator[tuple[Thread, Thread]]:
            for doc in docs:
                waiting.append(doc)
                thread = adopt_sentences(doc, keep=True).thread
                sent = prepare(thread)
                if self.pseudonymize:
                    (sent,) = pseudonymize([sent])
                yield thread, sent

        for result in Labeller(self.client).label_pairs(pairs()):
            doc = waiting.popleft()
            if isinstance(result, ThreadError):
                yield doc, result
            else:
                record.store(doc, result)
                yield doc, None
