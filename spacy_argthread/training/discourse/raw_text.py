"""Raw text and threads as a stream of passages, which no triple may cross."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby

from ...errors import ThreadError
from ...io.sources import Source
from ...lang import sentences_of
from ...readers import read
from ...readers.detect import detect, is_corpus
from ...readers.paths import find_sources, resolve
from ...readers.run import Run
from ...thread import MAX_POST_CHARS, Post, Thread

Passage = list[str]  # sentences that follow one another
_PART = 50


def read_passages(
    paths: Iterable[str],
    *,
    encoding: str | None = None,
    on_error: Callable[[ThreadError], object] | None = None,
) -> Iterator[Passage]:
    """Plain text files may be of any size, and a blank line in one ends a document."""
    run, others = Run(on_error=on_error), []
    with ExitStack() as cleanup:
        for name in [name for path in paths for name in resolve(path)]:
            for source in find_sources(name, encoding, cleanup, is_corpus):
                with run.reading(source):
                    if detect(source, None, run.quiet()) == "text":
                        yield from _text_passages(source)
                    else:
                        others.append(source.path)
        yield from thread_passages(read(others, encoding=encoding, on_error=on_error))


def thread_passages(threads: Iterable[Thread]) -> Iterator[Passage]:
    return (passage for thread in threads for post in thread.posts for passage in passages_of(post))


def passages_of(post: Post) -> Iterator[Passage]:
    """The author's own sentences. A quote or a piece of code interrupts them."""
    for is_other, sentences in groupby(sentences_of(post), lambda s: s.quote or s.code):
        if not is_other:
            yield [post.text[s.start : s.end] for s in sentences]


def _text_passages(source: Source) -> Iterator[Passage]:
    """A long document comes in parts, so that some of it can be held out."""
    for text in _documents(source):
        for passage in passages_of(Post(text)):
            yield from (passage[i : i + _PART] for i in range(0, len(passage), _PART))


def _documents(source: Source) -> Iterator[str]:
    text = ""
    for line in source.lines(limit=MAX_POST_CHARS):
        source.check_decoded(line)
        if not line.strip() or len(text) + len(line) > MAX_POST_CHARS:
            yield text
            text = ""
        text += line
    yield text
