"""The `meta` of posts and threads as columns of text, to filter, break down or group by."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..errors import ArgthreadError, brief
from ..io.column_names import fold
from .corpus import Corpus

MAX_GROUPS = 500
_N_NAMED = 20

Fields = dict[str, list[str]]


def fields_of(corpus: Corpus) -> list[Fields]:
    """For each post. A thread's fields hold for all its posts."""
    shared = [dict(_flatten(thread.meta)) for thread in corpus.threads]
    return [shared[entry.thread] | dict(_flatten(entry.post.meta)) for entry in corpus.entries]


def column_values(corpus: Corpus, column: str) -> tuple[str, list[list[str]]]:
    """The column's own name, and each post's values. `thread` gives the title of its thread."""
    fields = fields_of(corpus)
    if len(corpus.threads) > 1:
        titles = [corpus.title(number) for number in range(len(corpus.threads))]
        for entry, own in zip(corpus.entries, fields, strict=True):
            own.setdefault("thread", [titles[entry.thread]])
    names = list(dict.fromkeys(name for own in fields for name in own))
    matches = [column] if column in names else [n for n in names if fold(n) == fold(column)]
    if not matches:
        known = ", ".join(map(brief, names[:_N_NAMED])) + ", ..." * (len(names) > _N_NAMED)
        raise ArgthreadError(
            f"--group-by: the input has no column {brief(column)}. "
            + (f"It can be grouped by {known}" if names else "It has none to group by")
        )
    values = [own.get(matches[0], []) for own in fields]
    if (n_values := len({value for own in values for value in own})) > MAX_GROUPS:
        raise ArgthreadError(
            f"--group-by: the column {brief(column)} has {n_values:,} different values, and at "
            f"most {MAX_GROUPS} can be themes"
        )
    return matches[0], values


def _flatten(meta: Mapping[Any, Any]) -> Iterator[tuple[str, list[str]]]:
    """A list has several values; an object gives `outer.inner`."""
    for key, value in meta.items():
        inner = value.items() if isinstance(value, Mapping) else [(None, value)]
        for subkey, item in inner:
            texts = [
                str(one).lower() if isinstance(one, bool) else str(one).strip()
                for one in (item if isinstance(item, list | tuple) else [item])
                if not isinstance(one, Mapping | list | tuple | None)
            ]
            if values := list(dict.fromkeys(filter(None, texts))):
                yield str(key) if subkey is None else f"{key}.{subkey}", values
