"""Threads in, analysed threads out, each by the pipeline of its language."""

from __future__ import annotations

import gc
import json
import os
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import ArgthreadError
from ..thread import Post, Thread
from ..thread.subject import answers
from .mixed import by_language
from .routing import (
    MISMATCH,
    Identified,
    choose_pipeline,
    language_of,
    language_status,
    marked,
    trusted,
)

if TYPE_CHECKING:
    from spacy.language import Language

SIZES = ("sm", "trf")
BATCH_CHARS = 100_000
BATCH_THREADS = 256
# spaCy keeps every word that it has met, so a long run starts a new pipeline now and then.
_MAX_STRINGS = 250_000
# torch would keep an LSTM kernel for each of 1,024 shapes of batch, and hardly meet one again.
_KERNEL_CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")


@dataclass
class Analyzer:
    """`model` is one of SIZES, for that pipeline of each thread's language, or a pipeline."""

    model: str = "sm"
    gpu_id: int = -1
    min_score: float = 0.0
    _loaded: dict[str, Language] = field(default_factory=dict, init=False, repr=False)
    _judges: dict[str, Language] = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Analyzer, (self.model, self.gpu_id, self.min_score)

    def name_for(self, thread: Thread) -> str:
        return self._name_in(language_of(thread)) if self.model in SIZES else self.model

    def _name_in(self, language: str | None) -> str:
        if self.model not in SIZES:
            return self.model
        return choose_pipeline(language, self.model, self._bundled)

    @cached_property
    def _bundled(self) -> set[str]:
        from ..loading import bundled_names

        return set(bundled_names())

    def pipeline(self, name: str) -> Language:
        if name not in self._loaded or len(self._loaded[name].vocab.strings) > _MAX_STRINGS:
            from ..loading import load_for_analysis

            use_gpu(self.gpu_id)
            for variable in _KERNEL_CACHES:
                os.environ.setdefault(variable, "8")
            nlp = load_for_analysis(name)
            factories = {*nlp.pipe_factories.values()}
            if "thread_llm" in factories:  # it would send text, and the key, to a stored address
                raise ArgthreadError(
                    f"{name} sends text to a language model. Commands do that only with "
                    "--model llm --llm-url URL --llm-model NAME"
                )
            if not {"thread_senter", "discourse_classifier"} & factories:
                raise ArgthreadError(f"{name} is a spaCy pipeline with no thread components")
            replaces, self._loaded[name] = name in self._loaded, nlp
            if replaces:
                gc.unfreeze()
                gc.collect()
            gc.freeze()  # or each full collection would walk torch and spaCy, a tenth of the time
        return self._loaded[name]

    def meta_for(self, language: str | None) -> dict[str, Any]:
        """That of the language's pipeline. A bundled one is not loaded for it."""
        name = self._name_in(language)
        if name not in self._loaded and name in self._bundled:
            from ..loading import PIPELINES

            return _read_meta(PIPELINES / name)
        return (self._loaded.get(name) or self.pipeline(name)).meta

    def __call__(self, batch: list[Thread]) -> list[Thread]:
        return list(map(self.filtered, by_language(batch, self._analyze, self.meta_for, trusted)))

    def _analyze(self, batch: list[Identified]) -> list[Thread]:
        from ..doc import record

        languages = [thread.language for thread in batch]
        results: list[Thread] = list(batch)
        names = list(map(self._name_in, languages))
        for name in dict.fromkeys(names):
            places = [i for i, own in enumerate(names) if own == name]
            threads: list[Any] = [batch[i] for i in places]
            nlp = self.pipeline(name)
            docs, meta = nlp.pipe(threads, batch_size=len(threads)), nlp.meta
            for i, doc in zip(places, docs, strict=True):
                results[i] = marked(record.require(doc).thread, languages[i], meta)
                if results[i].proposal and _judge_of(nlp) is None:
                    results[i] = self._judged(results[i], languages[i])
        return results

    def judge(self, threads: Iterable[Thread]) -> list[Thread]:
        """Copies of analysed threads, with new verdicts on their `proposal` and no other change."""
        return by_language(
            threads,
            lambda parts: [self._judged(part, part.language) for part in parts],
            lambda language: self._judging_pipeline(language).meta,
            _with_trusted_verdict,
        )

    def _judged(self, thread: Thread, language: str | None) -> Thread:
        nlp = self._judging_pipeline(language)
        judged, asked = thread.map_sentences(copy), answers(thread) if thread.proposal else ()
        for post in judged.posts:
            post.verdict = None if post.id in asked else post.verdict
        status, model = language_status(language, nlp.meta), dict(thread.model or {})
        if status != MISMATCH:
            _judge_of(nlp).judge_proposal([judged])
        else:
            model["language"] = {"detected": language, "status": status}
        model.pop("share_error", None)
        if status is None and "share_error" in nlp.meta:
            model["share_error"] = nlp.meta["share_error"]
        named = {"name": f"{nlp.lang}_{nlp.meta['name']}", "version": nlp.meta["version"]}
        judged.model = named | model
        return judged

    def _judging_pipeline(self, language: str | None) -> Language:
        """One that has no verdict classifier borrows that of the bundled pipeline of its size."""
        from ..loading import load_for_analysis

        name = self._name_in(language)
        if name in self._loaded or name not in self._bundled:
            if _judge_of(nlp := self.pipeline(name)):
                return nlp
            size = "trf" if "trf" in nlp.meta["name"] else "sm"
            name = choose_pipeline(language, size, self._bundled)
        if name not in self._judges:
            use_gpu(self.gpu_id)
            self._judges[name] = load_for_analysis(
                name, config={"nlp.pipeline": ["verdict_classifier"]}
            )
        return self._judges[name]

    def filtered(self, thread: Thread) -> Thread:
        if not self.min_score:
            return thread
        kept = thread.without_weak_links(self.min_score)
        kept.model = kept.model and kept.model | {"min_score": self.min_score}
        return kept


def _with_trusted_verdict(post: Post, status: str) -> Post:
    is_guess = post.verdict and post.verdict.score is not None
    return replace(post, verdict=None) if status == MISMATCH and is_guess else post


@cache
def _read_meta(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "meta.json").read_bytes())


def _judge_of(nlp: Language) -> Any:
    return next((part for _, part in nlp.pipeline if hasattr(part, "judge_proposal")), None)


def batches(threads: Iterable[Thread], max_chars: int = BATCH_CHARS) -> Iterator[list[Thread]]:
    """Of about equal work, whatever the threads' sizes."""
    batch: list[Thread] = []
    n_chars = 0
    for thread in threads:
        batch.append(thread)
        n_chars += sum(len(post.text) for post in thread.posts)
        if n_chars >= max_chars or len(batch) == BATCH_THREADS:
            yield batch
            batch, n_chars = [], 0
    if batch:
        yield batch


def use_gpu(gpu_id: int) -> None:
    """As in spaCy's commands, -1 is the CPU."""
    if gpu_id >= 0:
        from thinc.api import require_gpu

        try:
            require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise ArgthreadError(
                f"--gpu-id {gpu_id}: {error}. It needs a GPU, CuPy and a CUDA build of torch"
            ) from error
