"""The options that choose what labels the comments: a pipeline, or a language model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ..errors import ArgthreadError
from ..lang import LANGUAGES, identify
from ..llm.client import DEFAULT_CONTEXT, DEFAULT_REQUESTS, Client
from ..llm.connection import check_url
from ..running.analyzer import SIZES, Analyzer
from ..thread import Thread

LLM = "llm"


@dataclass
class Models:
    model: str | None = None
    n_process: int | None = None
    min_score: float = 0.0
    gpu_id: int = -1
    llm_url: str | None = None
    llm_model: str | None = None
    llm_context: int = DEFAULT_CONTEXT
    llm_requests: int = DEFAULT_REQUESTS
    llm_cache: str | None = None

    def __post_init__(self) -> None:
        if self.model != LLM:
            if self.llm_url is not None or self.llm_model is not None:
                raise ArgthreadError("--llm-url and --llm-model go with --model llm")
            return
        if not (self.llm_url and self.llm_model):
            raise ArgthreadError("--model llm needs --llm-url URL and --llm-model NAME")
        check_url(self.llm_url)
        if self.n_process or self.gpu_id >= 0:
            raise ArgthreadError(
                "with --model llm the server does the work: in place of --n-process or --gpu-id, "
                "use --llm-requests"
            )
        if self.min_score:
            raise ArgthreadError("--min-score needs probabilities, and --model llm gives none")

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.model or "trf", self.gpu_id, self.min_score)

    @cached_property
    def client(self) -> Client | None:
        if not (self.llm_url and self.llm_model):
            return None
        return Client(
            self.llm_url,
            self.llm_model,
            context=self.llm_context,
            requests=self.llm_requests,
            cache=self.llm_cache,
        )

    @property
    def may_download(self) -> bool:
        return (self.model or "").rpartition("_")[2] != "sm"

    def refusal(self, thread: Thread) -> str | None:
        """Why it cannot be analysed. One Japanese thread should not end a long run."""
        is_at_risk = self._missing and self.analyzer.model in SIZES
        return self._missing.get(identify(thread) or "") if is_at_risk else None

    @cached_property
    def _missing(self) -> dict[str, str]:
        return {code: text for code, lang in LANGUAGES.items() if (text := lang.missing())}


def is_labelled(thread: Thread) -> bool:
    return bool(thread.model) or any(post.is_labelled for post in thread.posts)
