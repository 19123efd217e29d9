"""Consul: comments and their proposals or debates, from its own CSV files or from dumps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..markup import html_to_text
from ..run import Run
from ..tabular.table import Item
from ..values import is_true, paragraphs, present, required_id, to_id, to_int, to_text
from .civic import other_columns, read_rows

_USED = {"id", "parentid", "ancestry", "proposalid", "commentableid", "commentabletype", "userid"}
_USED |= {"authorid", "date", "time", "createdat", "text", "body", "title", "summary"}
_USED |= {"description", "column1", "unnamed0"}  # the last two: a data frame's row numbers


def matches(names: set[str]) -> bool:
    if "id" not in names:
        return False
    if "title" in names:
        return bool(names & {"numsupports", "cachedvotesup", "cachedvotestotal"})
    if "commentableid" in names:
        return "body" in names and bool(names & {"ancestry", "parentid", "cachedvotestotal"})
    return {"parentid", "proposalid"} <= names and bool(names & {"text", "body"})


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return read_rows(sources, run, _draft)


def _draft(item: Item, dates: DateColumn) -> Draft:
    row = item.folded
    id = required_id(row.get("id"))
    author = row.get("userid") or row.get("authorid") or row.get("username") or row.get("author")
    draft = Draft(
        item.place,
        None,
        id,
        _plain(row.get("text") or row.get("body") or row.get("description")),
        author=to_id(author, "author"),
        time=dates.note(row.get("createdat") or row.get("date"), row.get("time")),
        meta=other_columns(item, _USED),
    )
    # Proposals, debates and comments are numbered apart, so an opener's id says its kind.
    if "title" in row:
        kind = "proposal" if row.keys() & {"summary", "numsupports"} else "debate"
        title, summary = to_text(row["title"]), _plain(row.get("summary"))
        draft.id = draft.thread = draft.root = f"{kind}-{id}"
        draft.text = paragraphs(title, "" if summary in draft.text else summary, draft.text)
        draft.thread_meta = present(title=title)
        draft.declared = 1 + (to_int(row.get("numcomments") or row.get("commentscount")) or 0)
        return draft
    kind = to_text(row.get("commentabletype")).lower() or "proposal"
    if target := to_id(row.get("proposalid") or row.get("commentableid")):
        draft.thread = draft.root = f"{kind}-{target}"
    parent = to_id(row.get("parentid")) or to_id(str(row.get("ancestry")).rpartition("/")[2])
    draft.parent = draft.root if parent in (None, "-1", "0") else parent
    if is_true(row.get("hiddenat")):
        draft.meta["deleted"] = True
    return draft


def _plain(value: Any) -> str:
    text = to_text(value)
    return html_to_text(text) if re.search(r"</p>|<br ?/?>", text) else text
