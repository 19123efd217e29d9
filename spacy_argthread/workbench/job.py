"""An analysis in a process of its own, which fills a project's cache and then ends.

So the server stays responsive and holds no pipeline, and to cancel is to kill.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError
from .store import Store

_ONE_AT_A_TIME = threading.Lock()
_REPORTS_IN_PACE = 20


@dataclass
class Outcome:
    """Why the analysis failed, or else the edits that keep the themes which it found."""

    problem: str | None = None
    themes: list[dict[str, Any]] = field(default_factory=list)


class Job:
    """`finish` is called when it ends, unless it was cancelled."""

    def __init__(
        self, store: Path, options: dict[str, Any], finish: Callable[[Job, Outcome], None]
    ) -> None:
        self.progress: dict[str, Any] = {"stage": "waiting"}
        self._arguments = store, options
        self._finish = finish
        self._lock = threading.Lock()
        self._process: BaseProcess | None = None
        self._is_cancelled = False
        self._reports: deque[tuple[float, int]] = deque(maxlen=_REPORTS_IN_PACE)
        threading.Thread(target=self._run, daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            if self._process:
                self._process.kill()
                self._process.join()

    def _run(self) -> None:
        with _ONE_AT_A_TIME:
            try:
                outcome = self._analyse()
            except OSError as error:
                outcome = Outcome(str(error))
        if not self._is_cancelled:
            self._finish(self, outcome)

    def _analyse(self) -> Outcome:
        context = multiprocessing.get_context("spawn")
        reports, sender = context.Pipe(duplex=False)
        with self._lock, sender:
            if self._is_cancelled:
                return Outcome()
            process = context.Process(target=_work, args=(*self._arguments, sender))
            process.start()
            self._process, self.progress = process, {"stage": "starting"}
        outcome = None
        with reports, suppress(EOFError):
            while not isinstance(report := reports.recv(), Outcome):
                self._note(*report)
            outcome = report
        process.join()
        return outcome or Outcome(f"it ended with status {process.exitcode}; memory may be short")

    def _note(self, stage: str, done: int, total: int) -> None:
        """The time left goes by the recent pace, as what is known already takes no time."""
        if stage != self.progress["stage"] or (self._reports and done < self._reports[-1][1]):
            self._reports.clear()
        self._reports.append((time.monotonic(), done))
        (start, first), (now, _) = self._reports[0], self._reports[-1]
        left = (total - done) * (now - start) / (done - first) if done > first else None
        self.progress = {"stage": stage, "done": done, "total": total, "seconds_left": left}


def _work(store: Path, options: dict[str, Any], reports: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    from ..api.making import make_digest

    try:
        digest = make_digest(
            **options,
            cache=Store(store),
            on_error=lambda error: None,
            progress=lambda *report: reports.send(report),
        )
    except (ArgthreadError, OSError) as error:
        reports.send(Outcome(str(error)))
    else:
        digest.keep_themes()
        reports.send(Outcome(themes=[edit for edit in digest.edits if edit["edit"] == "keep"]))


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
