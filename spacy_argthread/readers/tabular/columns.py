"""Which column holds which field of a post."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import ArgthreadError, brief
from ...io.column_names import KNOWN, NAMES, fold, hints_at_text
from ...io.sources import NotADiscussion
from ..dates import CLOCK, to_time
from ..values import is_null, to_id
from .table import Table

FIELDS = ("text", "id", "parent", "thread", "author", "time", "title", "replies")

_PLAIN_TEXT_NAMES = {"text", "body", "comment", "本文", "コメント"}
_PATH_STEP = re.compile(r"[./]")
_NOT_WORDS = re.compile(r"[\W\d_]*|https?://\S*|\S+@\S+|true|false", re.IGNORECASE)


@dataclass
class Columns:
    """Field to column. `is_named` says that the text was found by its name, not by its looks."""

    names: dict[str, str]
    other_texts: list[str]
    is_named: bool


def choose_columns(table: Table, given: Mapping[str, str]) -> Columns:
    names = {
        field: given_column(table, name)
        for field, name in given.items()
        if name and field != "replies"
    }
    free = {k: v for k, v in table.sample.items() if k not in names.values()}
    texts, is_named = ([names["text"]], True) if "text" in names else _find_text(table, free)
    names["text"] = texts[0]

    def claim(field: str, kind: str, fits: Callable[[list[Any]], object] | None = None) -> None:
        if field in names or field in given:
            return
        taken = {*names.values(), *texts}
        found = [n for n in free if n not in taken and rank(n, kind) is not None]
        found = [n for n in found if not any(isinstance(v, dict | list) for v in free[n])]
        found.sort(key=lambda name: (not free[name], rank(name, kind)))
        if found := [name for name in found if fits is None or fits(free[name])]:
            names[field] = found[0]

    claim("parent", "parent")
    has_parents = "parent" in names
    claim("id", "id")
    claim("id", "id or thread", None if has_parents else _is_unique)
    claim("id", "number", None if has_parents else _is_unique)
    claim("thread", "thread")
    if has_parents:
        claim("thread", "topic")
    claim("author", "author")
    claim("time", "time", has_dates)
    claim("time", "time")
    claim(
        "clock",
        "time",
        lambda values: values and all(CLOCK.fullmatch(str(v).strip()) for v in values),
    )
    claim("title", "title")
    claim("deleted", "deleted")
    if (
        has_parents
        and "id" not in names
        and "id" not in given
        and (key := _key_column(table, names))
    ):
        names["id"] = key
    if "id" in names and not has_parents and "parent" not in given:
        ids = set(map(to_id, filter(_is_plain, table.sample[names["id"]])))
        if paths := [n for n, values in free.items() if _holds_paths(n, values, ids)]:
            names["path"] = paths[0]
    return Columns(names, texts[1:], is_named)


def given_column(table: Table, name: str) -> str:
    columns = list(table.sample)
    for matches in (
        [column for column in columns if column == name.strip()],
        [column for column in columns if fold(column) == fold(name)],
        [column for column, label in table.labels.items() if fold(label) == fold(name)],
        columns[int(name) - 1 : int(name)] if name.isdecimal() else [],
    ):
        if matches:
            return matches[0]
    raise ArgthreadError(f"has no column {brief(name)}. {_listing(table)}")


def rank(name: str, kind: str) -> int | None:
    """How usual a name is for the field, with or without a note as in `Date (UTC)`."""
    bare = re.sub(r"\s*[(（\[][^()]*[)）\]]$|^(?:attributes|snippet|fields|data|node)\.", "", name)
    for key in (fold(name), fold(bare)):
        if key in NAMES[kind]:
            return NAMES[kind].index(key)
    return None


def _find_text(table: Table, free: dict[str, list[Any]]) -> tuple[list[str], bool]:
    worded = {name: words for name, values in free.items() if (words := words_in(values))}
    named = [name for name in free if rank(name, "text") is not None]
    prose = [name for name, words in worded.items() if is_prose(words) and not is_other_field(name)]
    likely = [name for name in named if name in worded]
    if len(likely) > 1:
        likely = [name for name in likely if name in prose] or likely
    elif likely and prose and likely[0] not in prose and fold(likely[0]) not in _PLAIN_TEXT_NAMES:
        likely = []  # such as "Response": yes or no, beside a column of reasons
    hinted = [name for name in prose if hints_at_text(name)]
    if len(likely) > 1 and table.are_alternatives(likely):
        return likely, True
    blank = [name for name, values in free.items() if not values and hints_at_text(name)]
    others = [name for name in worded if not is_other_field(name)]
    fallback = (
        [name for name in others if hints_at_text(name)]
        or named
        or blank
        or (others if len(others) == 1 else [])
    )
    found = likely or hinted or prose or fallback
    if len(found) == 1:
        return found, bool(likely or hinted or named)
    if found:
        raise ArgthreadError(
            f"more than one column could be the text: {', '.join(map(brief, found[:8]))}. "
            f"Choose with --column {brief('text=' + found[0])}, or read each as a thread with "
            f"--format survey. {_listing(table)}"
        )
    raise NotADiscussion(
        f"no column looks like a post's text; name one with --column text=NAME. {_listing(table)}"
    )


def is_other_field(name: str) -> bool:
    return fold(name) in KNOWN and fold(name) not in NAMES["text"] + NAMES["title"]


def words_in(values: list[Any]) -> list[str]:
    words = [
        v.strip()
        for v in values
        if isinstance(v, str) and not _NOT_WORDS.fullmatch(v.strip()[:300])
    ]
    return words if 2 * len(words) >= len(values) else []


def is_prose(texts: list[str]) -> bool:
    """Mostly different from one another, and some words long."""
    sizes = [size_in_words(text) for text in texts]
    is_dates = all(to_time(text, "dmy") or to_time(text, "mdy") for text in texts[:3])
    return (
        sum(sizes) >= 3.5 * len(sizes)
        and 2 * len(set(texts)) > min(len(texts), 40)
        and not is_dates
    )


def size_in_words(text: str) -> float:
    return len(text[:1000].split()) + len(re.findall("[\u3041-\u9fff]", text[:1000])) / 2.5


def parent_in(path: Any) -> str | None:
    """The last step but one of a path from the top to a post, such as `0.12.34`."""
    above = _PATH_STEP.split(str(path or "").strip("/"))[:-1]
    return above[-1] if above else None


def _holds_paths(name: str, values: list[Any], ids: set[str | None]) -> bool:
    paths = [_PATH_STEP.split(str(value).strip("/")) for value in values]
    return (
        fold(name).endswith("path")
        and all(path[-1] in ids for path in paths)
        and any(len(path) > 1 and path[-2] in ids for path in paths)
    )


def _is_plain(value: Any) -> bool:
    return type(value) in (str, int, float)


def _is_unique(values: list[Any]) -> bool:
    return len(set(values)) == len(values)


def has_dates(values: list[Any]) -> bool:
    return any(to_time(value, "dmy") or to_time(value, "mdy") for value in values[:20])


def _key_column(table: Table, names: dict[str, str]) -> str | None:
    """The column of distinct values that the parents refer to."""
    parents = {
        to_id(v)
        for v in table.sample[names["parent"]]
        if isinstance(v, str | int | float) and not is_null(v)
    }
    for name, values in table.sample.items():
        if name not in names.values() and all(map(_is_plain, values)):
            ids = set(map(to_id, values))
            if len(ids) == len(values) and 2 * len(parents & ids) > len(parents):
                return name
    return None


def _listing(table: Table) -> str:
    names = [brief(name, 60) for name in table.sample]
    more = f" and {len(names) - 40:,} more" if len(names) > 40 else ""
    return f"The columns are {', '.join(names[:40])}{more}" if names else "It has no columns"
