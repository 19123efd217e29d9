"""Consul: comments and their proposals or debates, from its exports, its API or dumps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...io.column_names import fold
from ...io.json_stream import records, sample
from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..markup import html_to_text
from ..run import Run
from ..tabular.table import Item, Table
from ..values import as_dict, dig, is_true, paragraphs, present, required_id, to_id, to_int, to_text
from .civic import items, other_columns, read_rows

_USED = {"id", "parentid", "ancestry", "proposalid", "commentableid", "commentabletype", "userid"}
_USED |= {"authorid", "date", "time", "createdat", "text", "body", "title", "summary"}
_USED |= {"description", "column1", "unnamed0"}  # the last two: a data frame's row numbers
_USED |= {"publiccreatedat", "publicauthor", "author", "username"}
_SIGNS = {"public_created_at", "public_author", "cached_votes_up", "commentable_id", "ancestry"}
_KINDS = ("investment", "debate", "proposal")
_FULL_NAMES = {"investment": "budget::investment"}
# The admin pages' CSV files, in English and Spanish
_HEADINGS = {"proposal": "title", "propuesta": "title", "debate": "title", "autor": "author"}
_HEADINGS |= {"resumen": "summary"}


def matches_table(table: Table) -> bool:
    names = table.folded_names
    if "id" not in names:
        return False
    if {_HEADINGS.get(name, name) for name in names} == {"id", "title", "author", "summary"}:
        return "title" not in names
    if "title" in names:
        is_export = names == {"id", "title", "summary", "description"}
        return is_export or bool(names & {"numsupports", "cachedvotesup", "cachedvotestotal"})
    if "commentableid" in names:
        signs = {"commentabletype", "ancestry", "parentid", "cachedvotestotal"}
        return "body" in names and bool(names & signs)
    return {"parentid", "proposalid"} <= names and bool(names & {"text", "body"})


def matches_json(value: Any) -> bool:
    """An answer of the GraphQL API."""
    data = as_dict(as_dict(value).get("data"))
    return any(node.keys() & _SIGNS for node, _, _ in islice(_nodes(data), 20))


def matches_text(source: Source) -> bool:
    """The export of investments, which has too few fields to be told by them."""
    return source.stem == "budget_investments" and _is_beside_comments(source)


def is_companion(source: Source) -> bool:
    """The summaries and tags that Consul's own models write into the export's folder."""
    return source.stem.startswith("ml_") and _is_beside_comments(source)


def _is_beside_comments(source: Source) -> bool:
    return source.suffix == ".json" and source.path.with_name("comments.json").exists()


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return read_rows(sources, run, _draft, _rows)


def _rows(source: Source, run: Run) -> Iterator[Item]:
    """An opener's `thread` is its kind, where the file's name or the query says it."""
    if source.suffix == ".json":
        source.container = "json"
    if source.container == "json" and any(map(matches_json, sample(source, 1))):
        for record in records(source, run.refuse):
            for node, key, opener in _nodes(as_dict(record.value).get("data")):
                row = {k: v for k, v in node.items() if not isinstance(v, dict | list)}
                row["author"] = dig(node, "public_author", "username")
                yield Item(opener | row, record.place, thread=_kind(key))
        return
    for item in items(source, run):
        names = [fold(name) for name in item.values]
        item.thread = "proposal" if "propuesta" in names else _kind(source.stem)
        if not {"title", "commentableid", "parentid"}.intersection(names):
            item.values = {_HEADINGS.get(fold(k), k): v for k, v in item.values.items()}
        yield item


def _nodes(data: Any) -> Iterator[tuple[dict[str, Any], str, dict[str, Any]]]:
    """Each post, the field that it came under, and what a comment's place says it is on."""
    pending: list[tuple[Any, str, dict[str, Any]]] = [(data, "", {})]
    while pending:
        value, key, opener = pending.pop()
        if isinstance(value, list):
            pending += [(inner, key, opener) for inner in reversed(value)]
        elif isinstance(value, dict):
            if "id" in value and ("body" in value or ("title" in value and _kind(key))):
                yield value, key, opener if "body" in value else {}
                if "title" in value:
                    opener = {"commentable_id": value["id"], "commentable_type": _kind(key)}
            pending += [
                (inner, key if name in ("edges", "node", "nodes") else name, opener)
                for name, inner in reversed(value.items())
            ]


def _kind(name: str) -> str | None:
    return next((kind for kind in _KINDS if kind in name.lower()), None)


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
        time=dates.note(
            row.get("createdat") or row.get("publiccreatedat") or row.get("date"), row.get("time")
        ),
        meta=other_columns(item, _USED),
    )
    # Proposals, debates and comments are numbered apart, so an opener's id says its kind.
    if "title" in row:
        kind = "proposal" if row.keys() & {"summary", "numsupports"} else item.thread or "debate"
        title, summary = to_text(row["title"]), _plain(row.get("summary"))
        draft.id = draft.thread = draft.root = f"{_FULL_NAMES.get(kind, kind)}-{id}"
        draft.text = paragraphs(title, "" if summary in draft.text else summary, draft.text)
        draft.thread_meta = present(title=title)
        draft.declared = 1 + (to_int(row.get("numcomments") or row.get("commentscount")) or 0)
        return draft
    kind = to_text(row.get("commentabletype")).lower() or "proposal"
    if target := to_id(row.get("proposalid") or row.get("commentableid")):
        draft.thread = draft.root = f"{_FULL_NAMES.get(kind, kind)}-{target}"
    parent = to_id(row.get("parentid")) or to_id(str(row.get("ancestry")).rpartition("/")[2])
    draft.parent = draft.root if parent in (None, "-1", "0") else parent
    if is_true(row.get("hiddenat")):
        draft.meta["deleted"] = True
    return draft


def _plain(value: Any) -> str:
    text = to_text(value)
    return html_to_text(text) if re.search(r"</p>|<br ?/?>", text) else text
