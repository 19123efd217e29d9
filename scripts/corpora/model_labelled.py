"""Real threads that a language model labelled, one file a language."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from spacy_argthread.thread import Thread

from .sources import read_lines


def convert(source: Path, lang: str) -> list[Thread]:
    """In these files a link with no label takes no side."""
    threads = list(map(Thread.from_dict, read_lines(source, rf"(?<!unlabelled/){lang}\.jsonl")))
    for sentence in (s for thread in threads for p in thread.posts for s in p.sentences or ()):
        if sentence.link and sentence.link.label is None:
            sentence.link = replace(sentence.link, neutral=True)
    return threads


def unlabelled(source: Path, lang: str) -> list[Thread]:
    return list(map(Thread.from_dict, read_lines(source, rf"unlabelled/{lang}-[\w-]+\.jsonl")))
