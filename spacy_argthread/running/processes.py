"""Batches on several processes, in order, with a bounded number under way."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice

from ..errors import ArgthreadError
from ..thread import Thread
from .analyzer import Analyzer

_AHEAD = 3  # batches for each process
_analyzer = Analyzer()  # a worker's own


def in_processes(
    analyzer: Analyzer, batches: Iterator[list[Thread]], n_process: int
) -> Iterator[list[Thread]]:
    """`nlp.pipe(n_process=...)` would wait for ever for a worker that died."""
    first = list(islice(batches, 2 if n_process > 1 else 0))
    if len(first) < 2:
        yield from map(analyzer, chain(first, batches))
        return
    analyzer.pipeline(analyzer.name_for(first[0][0]))  # forked workers start with it loaded
    can_fork = sys.platform == "linux" and analyzer.gpu_id < 0
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(n_process, context, _start_worker, (analyzer,))
    others = set(multiprocessing.active_children())
    waiting: deque[Future[list[Thread]]] = deque()
    try:
        for batch in chain(first, batches):
            waiting.append(pool.submit(_work, batch))
            if len(waiting) >= _AHEAD * n_process:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
        pool.shutdown()
    except BrokenProcessPool as error:
        raise ArgthreadError(
            "a worker process died. If memory ran out, use a lower --n-process"
        ) from error
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(analyzer: Analyzer) -> None:
    import torch

    global _analyzer
    _analyzer = analyzer
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to report
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(batch: list[Thread]) -> list[Thread]:
    return _analyzer(batch)
