"""This project's model labels for cmv-chains, which are kept without the corpus's text.

Each line is a thread: `group`, and `posts`, each with its Reddit `id`, its `parent`, the `crc32`
of its text and its `sentences`. A sentence is `[start, end, role]`, and with a link also
`[..., post, sentence, label]`, where `post` counts in the line. A null label takes no side.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import srsly

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.thread import Link, Post, Sentence, Thread

LABELS = Path("corpus/cmv-chains-labels.jsonl")  # in the project's folder
VERSION = 1


def join(labels: Path, chains: Iterable[Thread]) -> list[Thread]:
    """Lay the labels on the public corpus, as `cmv_chains.convert` gives it."""
    known = {(post.id, _crc(post)): post for chain in chains for post in chain.posts}
    threads = []
    for line in srsly.read_jsonl(labels):
        if line["version"] != VERSION:
            raise ArgthreadError(f"{labels} has format version {line['version']}, not {VERSION}")
        posts, ids = [], [row["id"] for row in line["posts"]]
        for row in line["posts"]:
            if (post := known.get((row["id"], row["crc32"]))) is None:
                raise ArgthreadError(
                    f"this copy of cmv-chains lacks post {row['id']}, or has another text for it "
                    f"than {labels} describes"
                )
            sentences = [_sentence(ids, *each) for each in row["sentences"]]
            posts.append(replace(post, parent=row["parent"], sentences=sentences))
        meta = {"source": "cmv-chains", "group": line["group"], "labels": "model-labelled"}
        threads.append(Thread(posts, id=line["id"], meta=meta))
    return threads


def strip_text(threads: Iterable[Thread]) -> Iterator[str]:
    """The lines of that file, for labelled threads whose posts have their Reddit ids."""
    for thread in threads:
        ids = [post.id for post in thread.posts]
        posts = [
            {
                "id": post.id,
                "parent": post.parent,
                "crc32": _crc(post),
                "sentences": [_row(ids, sentence) for sentence in post.sentences or ()],
            }
            for post in thread.posts
        ]
        line = {"version": VERSION, "id": thread.id, "group": thread.meta["group"], "posts": posts}
        yield json.dumps(line, separators=(",", ":")) + "\n"


def _crc(post: Post) -> int:
    return zlib.crc32(post.text.encode(errors="surrogatepass"))


def _row(ids: list[str], sentence: Sentence) -> list[Any]:
    link = sentence.link
    target = [ids.index(link.post), link.sentence, link.label] if link else []
    return [sentence.start, sentence.end, sentence.role, *target]


def _sentence(ids: list[str], start: int, end: int, role: str, *target: Any) -> Sentence:
    if not target:
        return Sentence(start, end, role=role, no_link=True)
    post, sentence, label = target
    link = Link(ids[post], sentence, label, neutral=label is None)
    return Sentence(start, end, role=role, link=link)
