"""Threads as the Docs and arrays that the models read."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from spacy.tokens import Doc

from spacy_argthread import lang
from spacy_argthread.doc import make_labelled_doc
from spacy_argthread.thread import Thread
from spacy_argthread.training.folds import split

blank = cache(lang.blank)


def unlabelled_docs(threads: list[Thread], lang: str) -> list[Doc]:
    """Docs with the threads' sentences and nothing of their labels."""
    return [make_labelled_doc(blank(lang), thread.without_labels()) for thread in threads]


def inner_split(threads: list[Thread]) -> tuple[list[Thread], list[Thread]]:
    """Hold out a fifth of the opening posts, whatever folds the threads came with."""
    return split([replace(thread, meta={**thread.meta, "fold": None}) for thread in threads], 0)
