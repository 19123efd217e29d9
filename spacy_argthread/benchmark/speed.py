"""A pipeline beside its baselines, on one core."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from spacy.language import Language

from ..doc import make_labelled_doc
from ..lang import blank
from ..ml.base import Base
from ..ml.layout import Layout
from ..pipeline.base import ThreadPipe
from ..running.analyzer import Analyzer, batches
from ..thread import Thread
from .result import Ratio
from .samples import rounds, without_repeats

_N_ROUNDS = 8
_SMALL_CHARS, _TRANSFORMER_CHARS = 1_500_000, 200_000
_BASELINE_BATCH = 32

_Contender = Callable[[list[Thread], list[str]], object]  # takes threads, and their sentences


def measure_speed(analyzer: Analyzer, threads: list[Thread]) -> list[Ratio]:
    """In CPU time. They take turns on parts of the text, so that a busy moment slows all alike.
    The first part only warms them up, and nothing meets the same text twice."""
    name = analyzer.name_for(threads[0])
    nlp = analyzer.pipeline(name)
    encoder, splitter = _encoder_of(nlp), blank(nlp.lang or "en")
    contenders: dict[str, _Contender] = {name: lambda part, _: list(map(analyzer, batches(part)))}
    contenders |= _transformer(encoder) if encoder else _spacy(nlp.lang or "en")
    limit = _TRANSFORMER_CHARS if encoder else _SMALL_CHARS
    parts = rounds(without_repeats(threads, limit), _N_ROUNDS + 1)
    seconds, n_sentences = dict.fromkeys(contenders, 0.0), 0
    with one_core():
        for number, part in enumerate(parts):
            layout = Layout.join([Layout(make_labelled_doc(splitter, thread)) for thread in part])
            own = [text for text, is_own in zip(layout.texts, layout.is_own, strict=True) if is_own]
            counts = number > 0 or len(parts) == 1
            n_sentences += counts * len(layout)
            for contender, run in contenders.items():
                started = time.process_time()
                run(part, list(dict.fromkeys(own)))
                seconds[contender] += counts * (time.process_time() - started)
    speed = {contender: max(n_sentences, 1) / taken for contender, taken in seconds.items()}
    ours = speed.pop(name)
    return [Ratio(name, ours, other, value, "sentences/s") for other, value in speed.items()]


@contextmanager
def one_core() -> Iterator[None]:
    n_threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(n_threads)


def _encoder_of(nlp: Language) -> Base | None:
    nodes = (
        n for _, part in nlp.pipeline if isinstance(part, ThreadPipe) for n in part.model.walk()
    )
    return next((node.attrs["base"] for node in nodes if "base" in node.attrs), None)


def _spacy(lang: str) -> dict[str, _Contender]:
    tokenizer, tok2vec = blank(lang), blank(lang)
    tok2vec.add_pipe("tok2vec")
    tok2vec.initialize()

    def on_posts(nlp: Language) -> _Contender:
        def run(threads: list[Thread], _: list[str]) -> None:
            texts = (post.text for thread in threads for post in thread.posts if post.text)
            for _doc in nlp.pipe(texts, batch_size=_BASELINE_BATCH):
                pass

        return run

    return {"stock tok2vec": on_posts(tok2vec), "bare tokenizer": on_posts(tokenizer)}


def _transformer(encoder: Base) -> dict[str, _Contender]:
    """It is given the sentences ready split, and none that the pipeline would skip."""
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    model = AutoModel.from_pretrained(encoder.folder, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(encoder.folder)
    longest = min(256, model.config.max_position_embeddings - 2)

    @torch.inference_mode()
    def run(_: list[Thread], sentences: list[str]) -> None:
        texts = [text.encode(errors="replace").decode() for text in sentences]
        pieces: Any = tokenizer(texts, truncation=True, max_length=longest) if texts else None
        ordered = sorted(pieces["input_ids"] if texts else [], key=len)
        for start in range(0, len(ordered), _BASELINE_BATCH):
            batch = {"input_ids": ordered[start : start + _BASELINE_BATCH]}
            model(**tokenizer.pad(batch, return_tensors="pt").to(model.device))

    return {f"{encoder.name.rpartition('/')[2]} in torch": run}
