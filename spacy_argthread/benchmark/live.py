"""One new reply beside a run over its whole thread."""

from __future__ import annotations

import time
from itertools import cycle, islice

from ..pipeline import analyze_post
from ..running.analyser import Analyser
from ..thread import Thread
from .result import Ratio
from .speed import one_core

_N_POSTS, _N_REPLIES = 300, 20


def measure_live(analyser: Analyser, threads: list[Thread]) -> list[Ratio]:
    """In CPU time. The input's posts form a chain, where a reply has the most ancestors to read.

    The replies are timed first, so that they gain nothing from what the full run has cached.
    """
    name = analyser.name_for(threads[0])
    nlp = analyser.pipeline(name)
    texts = cycle(post.text for thread in threads for post in thread.posts if post.text.strip())
    posts = [
        {"id": str(i), "parent": str(i - 1) if i else None, "text": text}
        for i, text in enumerate(islice(texts, _N_POSTS))
    ]
    with one_core():
        analyze_post(nlp, posts, 1)
        started = time.process_time()
        for post_id in range(_N_POSTS - 1, 0, -_N_POSTS // _N_REPLIES):
            analyze_post(nlp, posts, post_id)
        between = time.process_time()
        nlp(posts)
        one, whole = (between - started) / _N_REPLIES, time.process_time() - between
    return [Ratio(f"a new post, {name}", 1000 * one, f"all {_N_POSTS}", 1000 * whole, "ms of CPU")]
