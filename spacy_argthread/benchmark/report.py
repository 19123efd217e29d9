"""What themes and the page add to the analysis of a large consultation, in time and memory."""

from __future__ import annotations

import multiprocessing
import random
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from ..api.making import make_digest
from ..export.formats import FORMATS
from ..readers import read
from ..running.analyzer import Analyzer, batches
from ..thread import Thread
from .result import Ratio
from .samples import consultation
from .scale import peak_megabytes

_N_TIMED = 2  # threads of the consultation
_MEMORY_LIMIT = 2000.0


def measure_report(
    analyzer: Analyzer, threads: list[Thread], n_comments: int, by_words: bool
) -> Iterator[Ratio]:
    """In CPU time. The analysis is timed on the first comments and scaled up, and `sm` labels the
    rest, since a `trf` pipeline would take hours. The report is built whole, in a new process.
    """
    comments = consultation(threads, n_comments, random.Random(0))
    timed, name = comments[:_N_TIMED], analyzer.name_for(comments[0])
    analyzer.pipeline(name)("Ready. Steady.")
    started = time.process_time()
    labelled = analyzer(timed)
    analysis = (time.process_time() - started) * n_comments / sum(len(t.posts) for t in timed)
    rest = chain.from_iterable(map(Analyzer("sm"), batches(comments[_N_TIMED:])))
    with TemporaryDirectory() as folder:
        path = Path(folder, "threads.jsonl")
        FORMATS["jsonl"].save(chain(labelled, rest), path)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            seconds, megabytes = fresh.submit(_build, path, by_words).result()
    what = f"themes{' by words' * by_words} and the page, {n_comments:,} comments"
    yield Ratio(what, seconds, f"analysis by {name}", analysis, "s of CPU")
    yield Ratio(what, megabytes, "the limit", _MEMORY_LIMIT, "MB at the peak")


def _build(path: Path, by_words: bool) -> tuple[float, float]:
    """As for the analysis, reading is not timed."""
    import torch

    torch.set_num_threads(1)
    threads, encoder = list(read(path)), "words" if by_words else None
    started = time.process_time()
    make_digest(threads, theme_encoder=encoder).to_bytes("html")
    return time.process_time() - started, peak_megabytes()
