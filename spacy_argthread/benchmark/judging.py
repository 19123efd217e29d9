"""Judging the posts beside the rest of their analysis."""

from __future__ import annotations

import time
from dataclasses import replace

from ..doc import make_doc
from ..running.analyzer import Analyzer
from ..thread import Thread
from .result import Ratio
from .samples import rounds, without_repeats
from .speed import one_core

_MAX_CHARS, _N_ROUNDS = 50_000, 4
_PROPOSAL = "Go ahead with the plan as it stands."


def measure_judging(analyzer: Analyzer, threads: list[Thread]) -> list[Ratio]:
    """In CPU time, after a part that only warms them up. Threads with no proposal are given one,
    so that every comment is judged."""
    name = analyzer.name_for(threads[0])
    nlp = analyzer.pipeline(name)
    judges = [n for n in nlp.pipe_names if nlp.pipe_factories[n] == "verdict_classifier"]
    if not judges:
        return []
    parts = rounds(without_repeats(threads, _MAX_CHARS), _N_ROUNDS + 1)
    judging = rest = 0.0
    with one_core():
        for number, part in enumerate(parts):
            started = time.process_time()
            asked = (make_doc(nlp, replace(t, proposal=t.proposal or _PROPOSAL)) for t in part)
            docs = list(nlp.pipe(asked, disable=judges))
            between = time.process_time()
            list(nlp.get_pipe(judges[0]).pipe(docs))  # type: ignore[attr-defined]
            if number or len(parts) == 1:
                rest += 1000 * (between - started)
                judging += 1000 * (time.process_time() - between)
    return [Ratio(f"judging, {name}", judging, "the rest of the analysis", rest, "ms of CPU")]
