"""The posts and sentences that the page shows. assets/model.js names the fields of each row."""

from __future__ import annotations

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from ..digest.corpus import Corpus, Entry, Line
from ..digest.fields import fields_of
from ..thread import Post, tree
from ..thread.verdicts import verdict

_POST_STATES = ("rejected", "deleted", "notice", "placeholder")


def page_corpus(corpus: Corpus, columns: Collection[str]) -> dict[str, Any]:
    """Of the posts' `meta`, only the values of `columns` enter the page."""
    numbers: dict[tuple[str, str], int] = {}
    posts = []
    for entry, fields in zip(corpus.entries, fields_of(corpus), strict=True):
        pairs = [(column, value) for column in columns for value in fields.get(column, ())]
        posts.append(_post(entry, [numbers.setdefault(pair, len(numbers)) for pair in pairs]))
    return {
        "threads": [corpus.title(number) for number in range(len(corpus.threads))],
        "fields": list(numbers),
        "posts": posts,
        "lines": [_line(line) for line in corpus.lines],
    }


def _post(entry: Entry, fields: list[int]) -> list[Any]:
    post = entry.post
    reply_side = post.verdict.side if post.verdict else verdict(post)
    return [
        post.id,
        entry.thread,
        entry.parent,
        entry.depth,
        post.author,
        _time(post),
        post.text,
        fields,
        next((state for state in _POST_STATES if post.meta.get(state) is True), None),
        post.meta.get("parent_inferred") is True,
        entry.url,
        entry.votes,
        reply_side if entry.parent >= 0 else None,
    ]


def _time(post: Post) -> str | None:
    """A string as its author's platform gave it, and a number of seconds as a date."""
    if isinstance(post.time, str | None):
        return post.time
    try:
        return f"{datetime.fromtimestamp(tree.timestamp(post.time) or 0, UTC):%Y-%m-%dT%H:%MZ}"
    except (OverflowError, OSError, ValueError):
        return str(post.time)


def _line(line: Line) -> list[Any]:
    sentence, relation = line.sentence, line.sentence.relation
    return [
        line.entry,
        int(sentence.start),
        int(sentence.end),
        "quote" if sentence.quote else "code" if sentence.code else sentence.role or "none",
        line.score,
        line.target,
        line.label,
        line.link_score,
        line.is_corrected,
        relation and [relation.label, relation.sense],
    ]
