"""What the user says of a table's columns, which overrules what is found."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...errors import ArgthreadError, brief
from ...io.column_names import fold
from .table import Table

Choices = Mapping[str, list[str]]

KINDS: tuple[str, ...] = (
    "text",
    "category",
    "side",
    "time",
    "id",
    "contact",
    "author",
    "parent",
    "thread",
)
KINDS += ("title", "replies", "other", "ignore")


def check_choices(columns: Mapping[str, str | int | Sequence[str | int] | None]) -> Choices:
    choices = {}
    for kind, given in columns.items():
        if kind not in KINDS:
            raise ArgthreadError(f"a column can hold {', '.join(KINDS)}, not {brief(kind)}")
        names = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
        choices[kind] = list(dict.fromkeys(str(name) for name in names if name))
        if kind in ("parent", "thread", "title", "replies") and len(choices[kind]) > 1:
            raise ArgthreadError(f"two columns are named for {kind}, which takes one")
    if choices.get("text") == []:
        raise ArgthreadError("the text needs a column, as in text=Comment")
    if len(choices.get("text", ())) > 1 and (choices.get("parent") or choices.get("thread")):
        raise ArgthreadError("several columns of text are a thread each: give no parent or thread")
    return choices


def find_column(table: Table, name: str) -> str:
    """By its name, its question's words or its position."""
    columns = list(table.sample)
    for matches in (
        [column for column in columns if column == name.strip()],
        [column for column in columns if fold(column) == fold(name)],
        [column for column, label in table.labels.items() if fold(label) == fold(name)],
        columns[int(name) - 1 : int(name)] if name.isdecimal() else [],
    ):
        if matches:
            return matches[0]
    raise ArgthreadError(f"has no column {brief(name)}. {listing(table)}")


def listing(table: Table) -> str:
    names = [brief(name, 60) for name in table.sample]
    more = f" and {len(names) - 40:,} more" if len(names) > 40 else ""
    return f"The columns are {', '.join(names[:40])}{more}" if names else "It has no columns"
