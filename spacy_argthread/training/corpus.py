"""Gold threads as spaCy examples."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..doc import make_doc, make_labelled_doc, to_thread
from ..errors import ArgthreadError
from ..thread import Post, Sentence, Thread


@registry.readers("argthread.ThreadCorpus.v1")
def make_thread_corpus(
    path: str | Path | None, repeats: bool = True
) -> Callable[[Language], Iterable[Example]]:
    """Read labelled threads from anything that `read` opens.

    Without `repeats`, a post that occurs in several threads is learned from once.
    """
    return partial(_read_examples, path, repeats)


def to_examples(nlp: Language, threads: Iterable[Thread]) -> Iterator[Example]:
    for thread in threads:
        yield Example(make_doc(nlp, thread), make_labelled_doc(nlp, thread))


def require_labels(threads: list[Thread], source: object) -> None:
    posts = (post for thread in threads for post in thread.posts)
    if not any(
        p.is_labelled or p.verdict or any(s.relation for s in p.sentences or ()) for p in posts
    ):
        raise ArgthreadError(
            f'{source} holds no gold labels: its posts need a "verdict", or "sentences" with a '
            '"role", a "link" or a "relation"'
        )


def _read_examples(path: str | Path | None, repeats: bool, nlp: Language) -> Iterator[Example]:
    from ..readers import read

    if path is None:
        raise ArgthreadError("no corpus was given: set --paths.train and --paths.dev")
    threads = list(read(path))
    require_labels(threads, path)
    return to_examples(nlp, threads if repeats else label_once(threads))


def label_once(threads: Iterable[Thread]) -> Iterator[Thread]:
    """Keep a post's labels only in the first thread that has it."""
    seen = set()
    for thread in threads:
        posts = []
        for post in thread.posts:
            if post.sentences and (post.id, post.text) in seen:
                post = as_context(post)
            elif post.is_labelled:
                seen.add((post.id, post.text))
            posts.append(post)
        yield replace(thread, posts=posts)


def as_context(post: Post) -> Post:
    """With its sentences, so that links to them hold, and with no labels."""
    bare = [Sentence(s.start, s.end, quote=s.quote, code=s.code) for s in post.sentences or ()]
    return replace(post, sentences=post.sentences and bare)


def training_examples(nlp: Language, threads: Iterable[Thread]) -> list[Example]:
    """The components read only the references, and spaCy copies `predicted` at every step."""
    return [Example(Doc(nlp.vocab), make_labelled_doc(nlp, t)) for t in label_once(threads)]


def predict(nlp: Language, threads: list[Any]) -> list[tuple[Thread, Thread]]:
    """Each thread, and the pipeline's result for it."""
    return list(zip(threads, map(to_thread, nlp.pipe(threads)), strict=True))
