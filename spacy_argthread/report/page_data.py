"""What the page's script reads. assets/data.js names the fields of each row."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from ..digest.claims import SIDES, Claims
from ..digest.corpus import Corpus, Entry, Line
from ..digest.tally import FEW_SHARE
from ..thread import Post, tree
from .words import all_words, provenance

_MAX_VALUE_CHARS = 300
_MANY_VALUES = 100
_POST_STATES = ("deleted", "notice", "placeholder")


def page_data(claims: Claims) -> dict[str, Any]:
    corpus = claims.corpus
    fields, values = _meta_values(corpus)
    return {
        "words": all_words(),
        "provenance": {lang: provenance(corpus, lang) for lang in all_words()},
        "totals": corpus.totals(),
        "fewShare": FEW_SHARE,
        "sides": SIDES,
        "threads": [corpus.title(number) for number in range(len(corpus.threads))],
        "fields": fields,
        "posts": [_post(entry, own) for entry, own in zip(corpus.entries, values, strict=True)],
        "lines": [row for entry in corpus.entries for row in _lines(corpus, entry)],
        "groups": [
            [
                group.lines,
                group.opposites,
                [
                    [b.line, b.claim, SIDES.index(b.side), b.confidence, +b.unanswered, b.fold]
                    for b in group.bearings
                ],
            ]
            for group in claims.groups
        ],
        "topics": [[topic.name, topic.members] for topic in claims.topics],
        "copies": claims.copies,
        "standIns": sorted(claims.stand_ins),
    }


def _post(entry: Entry, values: list[int]) -> list[Any]:
    post = entry.post
    return [
        post.id,
        entry.thread,
        entry.parent,
        entry.depth,
        post.author,
        entry.person,
        _time(post),
        post.text,
        values,
        next((state for state in _POST_STATES if post.meta.get(state) is True), None),
        post.meta.get("parent_inferred") is True,
        entry.url,
        entry.votes,
    ]


def _time(post: Post) -> str | None:
    """A string as its author's platform gave it, and a number of seconds as a date."""
    if isinstance(post.time, str | None):
        return post.time
    try:
        return f"{datetime.fromtimestamp(tree.timestamp(post.time) or 0, UTC):%Y-%m-%dT%H:%MZ}"
    except (OverflowError, OSError, ValueError):
        return str(post.time)


def _lines(corpus: Corpus, entry: Entry) -> Iterator[list[Any]]:
    # JavaScript counts a character beyond the first 65,536 as two.
    text = entry.post.text
    is_narrow = max(text, default="") <= "\uffff"
    units = None if is_narrow else [0, *accumulate(1 + (char > "\uffff") for char in text)]
    for line in (corpus.lines[i] for i in entry.lines):
        sentence = line.sentence
        start, end = (units[i] if units else int(i) for i in (sentence.start, sentence.end))
        relation = sentence.relation
        row = [
            line.entry,
            start,
            end,
            _role(line),
            line.target,
            line.label,
            _score(sentence.score),
            _score(sentence.link and sentence.link.score),
            sentence.extra.get("corrected") is True or None,
            relation and [relation.label, relation.sense, _score(relation.score)],
        ]
        while row[-1] is None:
            row.pop()
        yield row


def _role(line: Line) -> str:
    sentence = line.sentence
    return "quote" if sentence.quote else "code" if sentence.code else sentence.role or "none"


def _score(score: Any) -> float | None:
    return None if score is None else float(score)


def _meta_values(corpus: Corpus) -> tuple[list[tuple[str, str]], list[list[int]]]:
    """The (field, value) pairs that are worth a filter, and for each post the numbers of its own.

    A thread's fields hold for all its posts. A value that every post has is left out, and so is a
    field that is different for nearly every one of many posts, such as a URL or an id.
    """
    shared = [dict(_flatten(thread.meta)) for thread in corpus.threads]
    owned = [
        [
            (name, value)
            for name, values in (shared[entry.thread] | dict(_flatten(entry.post.meta))).items()
            for value in values
        ]
        for entry in corpus.entries
    ]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for pairs in owned:
        for name, value in pairs:
            counts[name][value] += 1
    fields = [
        (name, value)
        for name, seen in counts.items()
        if len(seen) <= max(_MANY_VALUES, seen.total() / 2) and name not in ("url", "title")
        for value, n_posts in seen.items()
        if n_posts < len(owned)
    ]
    numbers = {pair: number for number, pair in enumerate(fields)}
    return fields, [[numbers[pair] for pair in pairs if pair in numbers] for pairs in owned]


def _flatten(meta: Mapping[Any, Any]) -> Iterator[tuple[str, list[str]]]:
    """Each field's short values as text. A list has several; an object gives `outer.inner`."""
    for key, value in meta.items():
        inner = value.items() if isinstance(value, Mapping) else [(None, value)]
        for subkey, item in inner:
            texts = [
                str(one).lower() if isinstance(one, bool) else str(one)
                for one in (item if isinstance(item, list | tuple) else [item])
                if not isinstance(one, Mapping | list | tuple | None)
            ]
            if short := [text for text in texts if 0 < len(text) <= _MAX_VALUE_CHARS]:
                yield str(key) if subkey is None else f"{key}.{subkey}", list(dict.fromkeys(short))
