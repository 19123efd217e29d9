"""The cmv-chains corpus (Habernal et al. 2018): unlabelled reply chains, and their quotes."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from spacy_argthread.lang import split_sentences
from spacy_argthread.thread import Link, Post, Sentence, Thread

from .sources import read_files

_FOOTER = re.compile(r"_+\s+> \*Hello, users of CMV!.*", re.DOTALL)
_MIN_QUOTE_WORDS = 4


def convert(source: Path, excluded: Collection[str]) -> list[Thread]:
    """Leave out the chains under the `excluded` opening posts: some are also in cmv-modes."""
    threads = []
    for name, data in read_files(source, r"\d+_(?:ah|delta)_\w+\.json").items():
        records = [json.loads(line) for line in data.splitlines() if line.strip()]
        group = (records[-1].get("link_id") or records[0]["name"]).removeprefix("t3_")
        if group in excluded:
            continue
        posts: list[Post] = []
        for record in records:
            text = html.unescape(f"{record.get('title') or ''}\n\n{record['body']}")
            post = Post(
                _FOOTER.sub("", text).strip(),
                id=record["name"][3:],
                parent=posts[-1].id if posts else None,
                author=record["author_name"],
            )
            posts.append(post)
        threads.append(Thread(posts, id=name.removesuffix(".json"), meta={"group": group}))
    return threads


def hide_quotes(threads: list[Thread]) -> Iterator[Thread]:
    """Quotes as free labels: the sentence after a quote answers the quoted sentence.

    The quotes are removed, so that the pointer has to find the target by meaning. Threads with no
    such link are left out.
    """
    for thread in threads:
        # Most chains begin at a comment. A stand-in keeps its first sentence from being a title.
        posts = [Post("", id="top", meta={"placeholder": True})]
        for post in thread.posts:
            posts.append(_without_quotes(post, posts[-1]))
        if any(post.is_labelled for post in posts):
            yield Thread(posts, id=thread.id, meta={**thread.meta, "supervises": ["inter"]})


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _without_quotes(post: Post, parent: Post) -> Post:
    candidates = [_words(parent.text[s.start : s.end]) for s in parent.sentences or ()]
    text, sentences, link, previous_end = "", [], None, 0
    for sentence in split_sentences(post.text):
        words = post.text[sentence.start : sentence.end]
        if not sentence.quote:
            text += post.text[previous_end : sentence.start] if text else ""
            sentences.append(Sentence(len(text), len(text) + len(words), link=link))
            text, link = text + words, None
        elif len((quoted := _words(words)).split()) >= _MIN_QUOTE_WORDS:
            found = [i for i, candidate in enumerate(candidates) if quoted in candidate]
            link = Link(parent.id, found[0]) if found else link
        previous_end = sentence.end
    return Post(
        text,
        id=post.id,
        parent=parent.id,
        author=post.author,
        meta=post.meta,
        sentences=sentences,
    )
