"""Where a quoted post or sentence stands, as the JSON digest gives it."""

from __future__ import annotations

from typing import Any

from .corpus import Corpus


def post_source(corpus: Corpus, number: int) -> dict[str, Any]:
    entry = corpus.entries[number]
    return {
        "number": number + 1,
        "thread": corpus.threads[entry.thread].id,
        "post": entry.post.id,
        "author": entry.post.author,
        "url": entry.url,
    }


def sentence_source(corpus: Corpus, number: int) -> dict[str, Any]:
    line = corpus.lines[number]
    return post_source(corpus, line.entry) | {
        "sentence": corpus.entry_of(number).lines.index(number),
        "start": int(line.sentence.start),
        "end": int(line.sentence.end),
        "text": line.text,
        "score": None if line.sentence.score is None else line.confidence,
    }
