"""Hacker News: Algolia items and search results, and items of the official API."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..markup import html_to_text
from ..pool import join
from ..run import Run
from ..values import as_dict, as_list, paragraphs, present, required_id, to_id, to_int, to_text

_TYPES = ("story", "comment", "poll", "pollopt", "job")
_OFFICIAL_KEYS = {"id", "type", "time", "parent", "kids", "deleted", "dead", "text", "title", "url"}
_OFFICIAL_KEYS |= {"score", "descendants", "poll", "parts"}
_GONE = ("", "[deleted]", "[dead]", "[flagged]", "[delayed]")


def matches_json(value: Any) -> bool:
    item = as_dict(value)
    item = as_dict(next(iter(as_list(item.get("hits"))), item))
    if "objectID" in item:
        return "created_at_i" in item or "comment_text" in item
    keys = item.keys()
    if keys <= _OFFICIAL_KEYS and {"id", "time"} <= keys and item.get("deleted") is True:
        return True
    return item.get("type") in _TYPES and (
        "created_at_i" in keys
        or {"children", "points"} <= keys
        or {"by", "time"} <= keys
        or ({"id", "time"} <= keys and bool(keys & {"dead", "kids"}))
        or ({"id", "time", "deleted"} <= keys and "text" not in keys)
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect)


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    for record in records(source, run.refuse):
        if record.value is None:  # how the official API answers for an unknown item
            continue
        items = as_list(as_dict(record.value).get("hits", [record.value]))
        pending: list[tuple[Any, Draft | None]] = [(item, None) for item in reversed(items)]
        while pending:
            item, above = pending.pop()
            draft = above
            with run.guard(record.place, 1, as_dict(item).get("objectID", as_dict(item).get("id"))):
                yield (draft := _draft(as_dict(item), record.place, above))
            replies = as_list(as_dict(item).get("children"))
            pending += [(reply, draft) for reply in reversed(replies) if isinstance(reply, dict)]


def _draft(item: dict[str, Any], place: str, above: Draft | None) -> Draft:
    id = required_id(item.get("objectID") or item.get("id"))
    parent = (
        above.id
        if above
        else to_id(item.get("parent_id") or item.get("parent") or item.get("poll"))
    )
    story = above.thread if above else to_id(item.get("story_id")) if parent else id
    title = to_text(item.get("title"))
    html = to_text(
        item.get("comment_text") or (not parent and item.get("story_text")) or item.get("text")
    )
    text = paragraphs(title, html_to_text(html))
    n_replies = to_int(item.get("num_comments") or item.get("descendants"))
    kids = as_list(item.get("kids") or item.get("children"))
    return Draft(
        place,
        story or (parent if above is None and "children" in item else None),
        id,
        text,
        parent,
        item.get("author") or item.get("by"),
        to_time(item.get("created_at_i") or item.get("created_at") or item.get("time")),
        present(
            score=item.get("points", item.get("score")),
            deleted=bool(item.get("deleted")) or text in _GONE,
            dead=item.get("dead"),
        ),
        root=story,
        thread_meta=present(
            title=title or item.get("story_title"), url=item.get("url") or item.get("story_url")
        ),
        declared=n_replies + 1 if n_replies and not parent else None,
        stubs=[str(kid) for kid in kids if isinstance(kid, int)],
    )
