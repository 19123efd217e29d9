"""How the rows of a table answer one another, and which of them opens a thread."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ...io.column_names import NAMES, fold
from ..drafts import Draft
from ..scales import place
from ..values import as_dict, to_id
from .cells import is_sentence
from .kinds import Column

NO_PARENT = ("0", "-1", "root", "なし", "false")

_PATH_STEP = re.compile(r"[./]")
_PARENT_HINT = re.compile(r"parent|repl|respon|answer|refer|antwort|répon|respue|padre|返信|親")
_COUNT_HINT = re.compile(r"count|total|^n(um)?repl|^(replies|responses|answers)$|respondent|数")
_MAX_DEPTH = 4


def id_column(columns: list[Column], parents: Column) -> dict[str, str]:
    """The column of distinct values that the parents refer to."""
    named = _ids(parents)
    found = (c for c in columns if c.is_unique and 2 * len(named & _ids(c)) > len(named))
    return next(({"id": column.name} for column in found), {})


def path_column(columns: list[Column], id: Column) -> dict[str, str]:
    """The column of paths from the top to each post, such as `0.12.34`."""
    ids = _ids(id)
    for column in (column for column in columns if fold(column.name).endswith("path")):
        paths = [_PATH_STEP.split(value.strip("/")) for value in column.counts]
        if all(p[-1] in ids for p in paths) and any(len(p) > 1 and p[-2] in ids for p in paths):
            return {"path": column.name}
    return {}


def parent_in(path: Any) -> str | None:
    above = _PATH_STEP.split(str(path or "").strip("/"))[:-1]
    return above[-1] if above else None


def holds_parents(column: Column, id: Column) -> bool:
    """Small numbers are in any list of ids, so for them the column's name has to hint at it."""
    named, ids = _ids(column) - {"0", "-1"}, _ids(id)
    if not named or named == ids or _COUNT_HINT.search(fold(column.name)):
        return False
    if _PARENT_HINT.search(fold(column.name)):
        return 2 * len(named & ids) >= len(named)
    return named <= ids and not any(id.isdecimal() and len(id) < 4 for id in named)


def holds_posts(values: list[Any]) -> bool:
    """Whether a list in one of the cells has records with sentences in them."""
    level = [inner for value in values[:50] if isinstance(value, list) for inner in value[:20]]
    for _ in range(_MAX_DEPTH):
        fields = [pair for record in level for pair in as_dict(record).items()]
        texts = (v for key, v in fields if isinstance(v, str) and fold(key) in NAMES["text"])
        if any(is_sentence(text) or text.endswith((".", "!", "?", "。")) for text in texts):
            return True
        level = [value for _, value in fields]
    return False


def resolve_parents(drafts: list[Draft]) -> None:
    ids = {draft.id for draft in drafts}
    loosely = {_loose(draft.id): draft.id for draft in drafts}
    for draft in drafts:
        if draft.parent is not None and draft.parent not in ids:
            loose = _loose(draft.parent)
            is_top = draft.parent.lower() in NO_PARENT or loose == _loose(draft.thread or "-")
            draft.parent = loosely.get(loose, None if is_top else draft.parent)


def names_comments(columns: Iterable[str]) -> bool:
    """Whether the headings of the text or the thread say that the subject is outside the table."""
    words = r"comm?ent|kommentar|意見|コメント|opinion|feedback|proposal|article|video|story"
    return any(re.search(words, fold(name)) for name in columns)


def takes_a_side(text: str) -> bool:
    """An opening post sets a subject. One that starts "I oppose" answers one."""
    words = text[:100].split()
    starts = (" ".join(words[:n]) for n in (2, 3, 4))
    return words[:1] != ["For"] and any(place(start) in ("for", "against") for start in starts)


def _loose(id: str) -> str:
    """An id without what a reference to it may add: `>>7`, `#7`, `t1_7`, `007`."""
    return re.sub(r"^(?:[>＞#]+|t[13]_|post-|No\.)?0*(?=.)", "", id).casefold()


def _ids(column: Column) -> set[str]:
    return {id for value in column.counts if (id := to_id(value))}
