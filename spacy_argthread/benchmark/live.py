"""One new reply beside a run over its whole thread."""

from __future__ import annotations

import time
from itertools import cycle, islice

from ..doc import make_doc
from ..pipeline import analyze_post
from ..running.analyzer import Analyzer
from ..thread import Post, Thread
from .result import Ratio
from .speed import one_core

_N_POSTS, _N_REPLIES, _N_TURNS = 300, 10, 2


def measure_live(analyzer: Analyzer, threads: list[Thread]) -> list[Ratio]:
    """In CPU time. The input's posts form a chain, where a reply has the most ancestors to read.

    As on a live forum, the pipeline has met the earlier posts: here it has met them all, once.
    The two take turns, so that a busy moment slows both alike.
    """
    name = analyzer.name_for(threads[0])
    nlp = analyzer.pipeline(name)
    texts = cycle(post.text for thread in threads for post in thread.posts if post.text.strip())
    posts = [
        Post(text, id=str(i), parent=str(i - 1) if i else None)
        for i, text in enumerate(islice(texts, _N_POSTS))
    ]
    thread = Thread(posts)
    one = whole = 0.0
    with one_core():
        nlp(make_doc(nlp, thread))
        for turn in range(_N_TURNS):
            started = time.process_time()
            for post_id in range(_N_POSTS - 1 - turn, 0, -_N_POSTS // _N_REPLIES):
                analyze_post(nlp, thread, post_id)
            between = time.process_time()
            nlp(make_doc(nlp, thread))
            one += 1000 * (between - started) / _N_REPLIES / _N_TURNS
            whole += 1000 * (time.process_time() - between) / _N_TURNS
    return [Ratio(f"a new post, {name}", one, f"all {_N_POSTS}", whole, "ms of CPU")]
