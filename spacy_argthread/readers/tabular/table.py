"""Records with named fields, whether they come from a sheet or from JSON."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...io.column_names import fold
from ..run import Run

SAMPLE_SIZE = 200


@dataclass(eq=False)
class Item:
    """One record. In nested JSON, `above` is the record that holds it.

    A record that `opens` holds a thread's comments; `about` is what a mere wrapper says of them.
    """

    values: dict[str, Any]
    place: str
    above: Item | None = None
    opens: bool = False
    thread: str | None = None
    about: dict[str, Any] = field(default_factory=dict)
    is_comment: bool = False
    id: str = ""

    @cached_property
    def folded(self) -> dict[str, Any]:
        """The values by folded name, so that `author/name` and `Author Name` are one."""
        return {fold(name): value for name, value in self.values.items()}


@dataclass
class Table:
    """`sample` has the first values of each column that are not empty.

    For headers of several rows, `top` has the first rows as they are written, and
    `under(header, n)` is the table of the rows after the first `n`. `labels` then holds the
    columns' longer names. A survey's `tool` may also tell in which columns people `can_type`, which
    hold a post's `fields`, and what it writes for a `blank`.
    """

    sheet: str | None
    sample: dict[str, list[Any]]
    items: Callable[[Run], Iterator[Item]]
    n_title_rows: int = 0
    top: list[list[str]] = field(default_factory=list)
    under: Callable[[list[str], int], Table] | None = None
    labels: dict[str, str] = field(default_factory=dict)
    tool: str | None = None
    can_type: dict[str, bool] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    blank: str = ""

    def are_alternatives(self, names: list[str]) -> bool:
        """Whether no record has two of the fields, as a post's `body` and its replies' `text`."""
        quiet = Run().quiet()
        with quiet.guard(""):
            if any(sum(name in item.values for name in names) > 1 for item in self.items(quiet)):
                return False
        return True

    @property
    def folded_names(self) -> set[str]:
        return set(map(fold, self.sample))
