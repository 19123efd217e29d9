"""The `meta` of posts and threads as columns of text, to break down or group by."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import ArgthreadError, brief
from ..io.column_names import fold
from .corpus import Corpus

_N_NAMED = 20
_MAX_CATEGORIES = 100
_MAX_VALUE_CHARS = 100
_NO_CATEGORIES = {"url", "title", "agrees", "disagrees", "moderated", "parent_inferred"}
_NO_CATEGORIES |= {
    "rejected",
    "deleted",
    "notice",
    "placeholder",
    "attachments",
    "has_opening_post",
}

Fields = dict[str, list[str]]


class Column(NamedTuple):
    """The values of each post, and of each person who ticked boxes and wrote nothing."""

    name: str
    values: list[list[str]]
    silent: list[list[str]]


def fields_of(corpus: Corpus) -> list[Fields]:
    """For each post. A thread's fields hold for all its posts."""
    shared = [dict(_flatten(thread.meta)) for thread in corpus.threads]
    return [shared[entry.thread] | dict(_flatten(entry.post.meta)) for entry in corpus.entries]


class Table:
    """`left_out` names the input's columns that may not be shown."""

    def __init__(self, corpus: Corpus, left_out: Iterable[str] = ()) -> None:
        self.corpus, self.left_out = corpus, list(left_out)
        self.fields = fields_of(corpus)
        ticks = (own for thread in corpus.threads for own in thread.extra.get("ticks", ()))
        self._silent = [dict(_flatten(own["meta"])) for own in ticks]
        self._columns: dict[str, Column] = {}

    def column(self, wanted: str, option: str) -> Column:
        """`thread` gives the title of each post's thread. `option` is named in an error."""
        if wanted not in self._columns:
            self._columns[wanted] = self._column(wanted, option)
        return self._columns[wanted]

    def categories(self) -> list[str]:
        """The columns with a few short values, which several people share."""
        people: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for post in self.corpus.comments():
            for name, values in self.fields[post].items():
                for value in values:
                    people[name][_spelling(value)].add(self.corpus.entries[post].person)
        return [
            name
            for name, groups in people.items()
            if name not in _NO_CATEGORIES
            and 1 < len(groups) <= min(_MAX_CATEGORIES, sum(map(len, groups.values())) / 2)
            and max(map(len, groups)) <= _MAX_VALUE_CHARS
        ]

    def _column(self, wanted: str, option: str) -> Column:
        corpus, rows = self.corpus, [*self.fields, *self._silent]
        names = list(dict.fromkeys(name for own in rows for name in own))
        names += ["thread"] * (len(corpus.threads) > 1 and "thread" not in names)
        name = _name(wanted, list(dict.fromkeys([*names, *self.left_out])), option)
        if name not in names:
            raise ArgthreadError(
                f"{option}: the column {brief(name)} could identify people, so it was left out. "
                "--keep-meta brings it back"
            )
        values = [own.get(name, []) for own in rows]
        if name == "thread" and not any(values):
            titles = [[corpus.title(number)] for number in range(len(corpus.threads))]
            values[: len(self.fields)] = [titles[entry.thread] for entry in corpus.entries]
        usual: dict[str, str] = {}
        counts = Counter(value for own in values for value in own)
        for value in sorted(counts, key=lambda value: (-counts[value], value)):
            usual.setdefault(_spelling(value), value)
        spelt = {value: usual[_spelling(value)] for value in counts}
        values = [list(dict.fromkeys(map(spelt.__getitem__, own))) for own in values]
        return Column(name, values[: len(self.fields)], values[len(self.fields) :])


def _name(wanted: str, names: list[str], option: str) -> str:
    """A question's heading is long, so its start will do where no other has it."""
    for matches in (
        [name for name in names if name == wanted],
        [name for name in names if fold(name) == fold(wanted)],
        [name for name in names if fold(wanted) and fold(name).startswith(fold(wanted))],
    ):
        if len(matches) == 1:
            return matches[0]
    known = ", ".join(map(brief, names[:_N_NAMED])) + ", ..." * (len(names) > _N_NAMED)
    raise ArgthreadError(
        f"{option}: the input has no column {brief(wanted)}. "
        + (f"Its columns are {known}" if names else "It has none besides the comments")
    )


def _spelling(value: str) -> str:
    return " ".join(value.casefold().split())


def _flatten(meta: Mapping[Any, Any]) -> Iterator[tuple[str, list[str]]]:
    """A list has several values; an object gives `outer.inner`."""
    for key, value in meta.items():
        if isinstance(value, str):  # nearly all are, and a survey has millions
            if text := value.strip():
                yield str(key), [text]
            continue
        inner = value.items() if isinstance(value, Mapping) else [(None, value)]
        for subkey, item in inner:
            texts = [
                str(one).lower() if isinstance(one, bool) else str(one).strip()
                for one in (item if isinstance(item, list | tuple) else [item])
                if not isinstance(one, Mapping | list | tuple | None)
            ]
            if values := list(dict.fromkeys(filter(None, texts))):
                yield str(key) if subkey is None else f"{key}.{subkey}", values
