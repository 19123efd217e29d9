"""How time and memory grow with the input, and what a second process gives."""

from __future__ import annotations

import multiprocessing
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..export.formats import FORMATS
from ..readers import read
from ..running.analyzer import Analyzer, batches
from ..running.processes import in_processes
from ..thread import Thread
from .result import Ratio
from .samples import one_thread, rounds

_FACTOR = 10
_WARM_UP = "Ready. Steady.\n\nWir fahren z. B. am 3. Mai."  # this loads the language identifier too


class _Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the main process
    megabytes: float


def measure_scale(analyzer: Analyzer, threads: list[Thread], n_posts: int) -> Iterator[Ratio]:
    """`n_posts` is the size of the small thread, and a third of that of the large file."""
    for shape in ("chain", "fan"):
        small, large = (
            _cost(analyzer, [one_thread(threads, n, shape)]) for n in (n_posts, _FACTOR * n_posts)
        )
        what, base = f"a {shape} of {_FACTOR * n_posts:,} posts", f"one of {n_posts:,}"
        yield Ratio(what, large.cpu_seconds, base, small.cpu_seconds, "s of CPU")
        yield Ratio(what, large.megabytes, base, small.megabytes, "MB at the peak")
    threads = [thread for part in rounds(threads, 2 * _FACTOR) for thread in part]
    n = max(1, n_posts * 3 * len(threads) // sum(len(t.posts) for t in threads) // _FACTOR)
    small, large, parallel = (
        _cost(analyzer, islice(cycle(threads), count), n_process)
        for count, n_process in ((n, 1), (_FACTOR * n, 1), (_FACTOR * n, 2))
    )
    what = f"a file of {_FACTOR * n:,} threads"
    yield Ratio(what, large.megabytes, f"one of {n:,}", small.megabytes, "MB at the peak")
    rates = (_FACTOR * n / cost.seconds for cost in (parallel, large))
    yield Ratio("--n-process 2", next(rates), "one process", next(rates), "threads/s")


def peak_megabytes() -> float:
    """This process's own. Linux's getrusage would count the process that started it too."""
    if sys.platform == "linux":
        found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        return int(found[1]) * 1024 / 1e6 if found else float("nan")
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _cost(analyzer: Analyzer, threads: Iterable[Thread], n_process: int = 1) -> _Cost:
    with TemporaryDirectory() as folder:
        path = Path(folder, "threads.jsonl")
        FORMATS["jsonl"].save(threads, path)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            return fresh.submit(_analyse, analyzer, path, n_process).result()


def _analyse(analyzer: Analyzer, path: Path, n_process: int) -> _Cost:
    """Reading, analysing and writing, without the time that loading takes."""
    import torch

    torch.set_num_threads(1)
    analyzer.pipeline(analyzer.name_for(next(read(path))))(_WARM_UP)
    started, cpu_started = time.perf_counter(), time.process_time()
    analysed = in_processes(analyzer, batches(read(path)), n_process)
    with open(os.devnull, "w", encoding="utf-8") as nowhere:
        FORMATS["jsonl"].write((thread for batch in analysed for thread in batch), nowhere)
    return _Cost(time.perf_counter() - started, time.process_time() - cpu_started, peak_megabytes())
